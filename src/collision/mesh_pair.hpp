#pragma once

#include "collision/mesh.hpp"
#include "collision/near_point.hpp"
#include "collision/pose.hpp"

namespace trundle {

/// Appends the places, with a gap under `margin`, where a tip of one mesh faces a triangle of the other or
/// their ridges cross. A point's `face` is the second mesh's triangle. Tolerances are shares of `size`.
void add_points_of_meshes(const Mesh& a, const Pose& pose_of_a, const Mesh& b, const Pose& pose_of_b,
                          double size, double margin, NearPoints& points);

}  // namespace trundle
