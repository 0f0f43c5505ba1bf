#pragma once

#include <memory>

#include "collision/collide.hpp"
#include "core/math/matrix3.hpp"
#include "model/materials.hpp"

namespace trundle {

/// Keeps a ball or body on a line, unturned.
struct Rail {
  Vec3 axis;  ///< Of length 1.
  Vec3 rest;  ///< The position at which the spring is at rest.
  double stiffness = 0, damping = 0;
};

/// A named thing that moves as one piece: a ball or, with a `solid`, any other shape. There are few
/// enough to keep everything about each in one place.
struct Body {
  std::string name;
  Origin origin;
  std::uint64_t id = 0;  ///< Unique among all spheres, and never used again.
  MaterialIndex material = Materials::kPlain;
  bool fixed = false;

  std::shared_ptr<const BodyShape> solid;  ///< A body's shape.
  double radius = 0;      ///< For a body, that of the sphere round `position` which holds it.
  double mass = 0;        ///< With its load.
  Vec3 centre_of_mass{};  ///< From the shape's centre. This and the next two are in its own frame.
  Matrix3 inertia;        ///< About the centre of mass. 0 for a point, which does not turn.
  std::optional<Vec3> load_offset;
  std::string group;  ///< Members of one group pass through each other.
  std::optional<Rail> rail;
  Vec3 position{}, velocity{};  ///< Of the shape's centre.
  Vec3 spin{};
  Quaternion rotation;
  std::optional<std::uint32_t> gait;  ///< Of a walker, among the model's.
  std::optional<std::uint32_t> seat;  ///< The surface that it starts on.

  /// Its mass lies evenly round its centre, so that how it is turned has no effect on how it moves.
  [[nodiscard]] bool is_balanced() const {
    return centre_of_mass == Vec3{} && inertia == diagonal(inertia.x.x);
  }
  /// A body of no parts. Like a point it touches nothing, but it turns.
  [[nodiscard]] bool is_shapeless() const { return radius == 0 && inertia != Matrix3{}; }
  /// A balanced sphere that is free to move, or fixed.
  [[nodiscard]] bool is_plain() const { return !solid && !rail && is_balanced(); }
  [[nodiscard]] bool can_touch(const Body& other) const { return group.empty() || group != other.group; }
  [[nodiscard]] MaterialIndex material_of(std::uint16_t part) const {
    return material_of_part(solid.get(), part, material);
  }
  [[nodiscard]] bool has_part(std::uint16_t part) const { return part < (solid ? solid->parts().size() : 1); }
  /// The radius that the contact laws see; for a clump, the least.
  [[nodiscard]] double contact_radius() const;
  /// As messages call it: "ball 'cue'".
  [[nodiscard]] std::string title() const;
};

/// With the origin at its own centre or, if that is given, with its centre at `centre`.
inline Collider placed(const Body& body, const Vec3& centre = {}) {
  return {body.solid.get(), body.radius, {centre, body.rotation}};
}

}  // namespace trundle
