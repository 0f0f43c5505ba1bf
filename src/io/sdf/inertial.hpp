#pragma once

#include "io/sdf/collision.hpp"

namespace trundle::sdf {

struct Frame;

/// In the link's frame. The inertia is about the centre of mass.
struct Inertial {
  Element element;
  double mass = 0;
  Vec3 centre{};
  Matrix3 inertia;

  /// Adds one that is given in a frame at `place`.
  void add(const Inertial& other, const Pose& place);
};

Inertial inertial_as_written(const Frame& link);

/// Summed from solid collisions, with the densities and the mass that `element` gives.
Inertial inertial_of_collisions(const Element& element, const std::vector<Collision>& collisions);

}  // namespace trundle::sdf
