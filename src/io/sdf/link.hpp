// A link with all that bears on its motion, in SI.
#pragma once

#include "io/sdf/contact.hpp"
#include "io/sdf/frame.hpp"
#include "io/sdf/resources.hpp"

namespace trundle::sdf {

struct Collision {
  Element element;
  Element geometry;  ///< The <box>, <sphere>, <cylinder>, <plane> or <mesh>.
  Pose pose;         ///< In the link's frame.
  Vec3 size{};       ///< A box's sides, or a plane's normal.
  double radius = 0, length = 0;
  std::filesystem::path mesh_file;
  std::string mesh_unit;
  SurfaceParameters surface;
  std::string group;  ///< Members of one group pass through each other.

  [[nodiscard]] bool is(std::string_view shape) const { return geometry.tag() == shape; }
};

/// In the link's frame. The inertia is about the centre of mass.
struct Inertial {
  double mass = 1;
  Vec3 centre{};
  Matrix3 inertia = diagonal(1.0);
};

/// A prismatic joint to something that stays put.
struct Rail {
  Element joint;
  Vec3 axis{};  ///< In the world's frame.
  double stiffness = 0, damping = 0, offset = 0;
};

struct Link {
  const Frame* frame = nullptr;
  std::string name;  ///< In the scene.
  bool is_static = false;
  bool self_collides = false;
  std::vector<Collision> collisions;
  Inertial inertial;
  Vec3 velocity{}, spin{};  ///< Of the centre of mass, in the world's frame.
  std::optional<Rail> rail;
  std::vector<const Frame*> joined;  ///< The links to which a joint ties it.

  [[nodiscard]] bool is_ball() const { return collisions.size() == 1 && collisions[0].is("sphere"); }
  /// Marks the model that it is in as one that cannot run.
  void reject(Report& report, const Element& element, std::string_view cause) const {
    report.reject(frame->outermost().name, element, cause);
  }
};

/// All that the <link> and the models around it say; joints, plugins and saved states come later.
Link read_link(const Frame& frame, const Element& physics, const Resources& resources, Report& report);

/// From an <inertial> or, if that says `auto`, from the collisions.
Inertial read_inertial(const Link& link, Report& report);

/// Rejects a complete link that no surface, ball or body can stand for.
void check_link(const Link& link, Report& report);

}  // namespace trundle::sdf
