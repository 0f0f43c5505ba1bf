#pragma once

#include "geometry/shape.hpp"
#include "page/data.hpp"
#include "scene/ball.hpp"

namespace trundle::report {

inline page::Json vector_json(const Vec3& a) { return {a.x, a.y, a.z}; }

/// A mesh or terrain is drawn with at most `most_triangles`; a mesh that had more is marked as `simplified`.
page::Json shape_json(const Shape& shape, std::size_t most_triangles);
page::Json shape_json(const Ball& ball);

}  // namespace trundle::report
