// A link with all that bears on its motion, in SI.
#pragma once

#include "io/sdf/frame.hpp"
#include "io/sdf/inertial.hpp"

namespace trundle::sdf {

inline constexpr const char* kJoinedToRejected = "it is joined to a model that cannot be simulated";

struct Link {
  const Frame* frame = nullptr;
  std::string name;  ///< In the scene.
  Pose pose;         ///< In the world, at the start.
  bool is_static = false;
  bool self_collides = false;
  std::vector<Collision> collisions;
  Inertial inertial;
  Vec3 velocity{}, spin{};  ///< Of the centre of mass, in the world's frame.
  Element gravity;          ///< Its <gravity>, if that is false.
  Element decay;            ///< Its <velocity_decay>, if that takes anything off.
  bool is_jointed = false;
  /// Links that it is joined to, where the scene's joint does not keep the two from touching.
  std::vector<const Frame*> joined;

  /// Whether a [force] acts on it, which it does at the origin of the ball or body.
  [[nodiscard]] bool has_force() const { return gravity || decay; }
  /// Whether the ball or body is just its one collision, and has its origin there.
  [[nodiscard]] bool is_plain() const {
    return collisions.size() == 1 && (!has_force() || inertial.centre == collisions[0].pose.position);
  }
  [[nodiscard]] bool is_ball() const { return is_plain() && collisions[0].is("sphere"); }
  [[nodiscard]] bool is_point() const { return collisions.empty() && !is_jointed && spin == Vec3{}; }
  /// Marks the model that it is in as one that cannot run.
  void reject(Report& report, const Element& element, std::string_view cause) const {
    report.reject(frame->outermost().name, element, cause);
  }
};

/// Null stands for the world.
inline bool moves(const Link* link) { return link != nullptr && !link->is_static; }

/// All that the <link> and the models around it say; joints, plugins and saved states come later.
Link read_link(const Frame& frame, const Element& physics, Resources& resources, Report& report);

/// Rejects a complete link that no surface, ball or body can stand for.
void check_link(const Link& link, Report& report);

}  // namespace trundle::sdf
