#pragma once

#include <vector>

#include "collision/body_shape.hpp"

namespace trundle {

template <class T>
struct Inertia {
  BasicMatrix3<T> tensor, inverse;
};

/// The shape that the clumps of one table share, at the size that just fits in a sphere of radius 1. Vectors
/// and tensors are in its own frame.
struct ClumpShape {
  explicit ClumpShape(const BodyShape& clump);

  std::vector<Quad<double>> spheres;  ///< Centres, from the centre of mass, and radii.
  Vec3 centre{};                      ///< Of the sphere that holds it, from the centre of mass.
  double volume = 0;
  Inertia<double> inertia;  ///< About the centre of mass, for a mass of 1.
  double least_radius = 0;
  double most_mobility = 0;  ///< The most that any sphere's centre gives way to a push, against the whole.
};

}  // namespace trundle
