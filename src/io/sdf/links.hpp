// The links of a world, and the passes that complete them.
#pragma once

#include "io/sdf/link.hpp"

namespace trundle::sdf {

struct Links {
  std::vector<Link> all;  ///< As they were written.
  std::map<const Frame*, std::size_t> places;

  /// Null for the world, and for a link of a model that was rejected before its links were read.
  Link* of(const Frame* frame) {
    const auto found = places.find(frame);
    return found == places.end() ? nullptr : &all[found->second];
  }
};

/// Takes the velocities of InitialVelocityPlugin, and rejects other plugins that might move something.
void apply_plugins(const Frame& world, Links& links, Report& report);

/// Takes the poses and velocities of the world's <state>.
void apply_state(Frame& world, Links& links, Report& report);

/// Makes links static or puts them on rails, and rejects other joints.
void apply_joints(const Frame& world, Links& links, Report& report);

/// Gives a group to collisions that never touch, by `self_collide`, joints and bitmasks, and rejects the
/// models for which groups cannot say it.
void assign_groups(std::vector<Link>& links, Report& report);

}  // namespace trundle::sdf
