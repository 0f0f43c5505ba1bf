// The links and joints of a world, and the passes that complete them, in the order in which they run.
#pragma once

#include <list>

#include "io/sdf/joint.hpp"

namespace trundle::sdf {

struct Links {
  std::list<Link> all;  ///< As they were written.
  std::vector<Joint> joints;
  std::map<const Frame*, Link*> by_frame;

  /// Null for the world, and for a link that has been merged or whose model was rejected.
  [[nodiscard]] Link* of(const Frame* frame) const {
    const auto found = by_frame.find(frame);
    return found == by_frame.end() ? nullptr : found->second;
  }

  template <class Predicate>
  void remove_if(const Predicate& goes) {
    std::erase_if(by_frame, [&](const auto& entry) { return goes(*entry.second); });
    all.remove_if(goes);
  }
};

/// Reads the joints as they were drawn, and makes static whatever is fixed to the world.
void read_joints(const Frame& world, Links& links, Report& report);

/// Makes one link of those that URDF's fixed joints join, and of a fixed pair of which one has no mass.
void merge_fixed_links(Links& links);

/// Takes the poses and velocities of the world's <state>.
void apply_state(Frame& world, Links& links, Report& report);

/// Takes initial velocities and the motors of drives, and rejects other plugins that might move something.
void apply_plugins(const Frame& world, Links& links, Report& report);

/// Sets the links' poses and the joints' positions at the start, which are within the limits.
void pose_joints(Links& links, Report& report);

/// Makes two hinges, with a massless cross between them, of each joint that the scene's universal cannot be.
void split_universals(Links& links);

/// Gives every moving link a mass and an inertia that can be simulated, or rejects it.
void complete_inertials(Links& links, Report& report);

/// Lifts models that start in the ground. Removes the ground that was added to a lone model that hangs below
/// it.
void stand_on_ground(const Frame& world, Links& links, Resources& resources, Report& report);

/// Gives a group to collisions that never touch, by `self_collide`, joints and bitmasks, and rejects the
/// models for which groups cannot say it.
void assign_groups(Links& links, Report& report);

}  // namespace trundle::sdf
