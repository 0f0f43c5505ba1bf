// The near points of a mesh that is part of a body.
#pragma once

#include <span>

#include "collision/body_part.hpp"
#include "collision/convex/lowest_points.hpp"

namespace trundle {

/// As the index of a face, it stands for all of a mesh's triangles.
inline constexpr std::uint32_t kWholeMesh = ~0U;

/// Appends at least those triangles of `mesh` that come within `margin` of a convex solid or of terrain.
void list_triangles_near(const StandingFace& mesh, const StandingFace& other, double margin,
                         std::vector<StandingFace>& triangles);

/// Appends the points, with a gap under `margin`, of a part that is a mesh and stands at `pose`.
void add_mesh_on_faces(const BodyPart& part, const Pose& pose, std::span<const StandingFace> faces,
                       double margin, NearPoints& points);

}  // namespace trundle
