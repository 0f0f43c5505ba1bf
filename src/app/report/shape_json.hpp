#pragma once

#include "app/page/data.hpp"
#include "collision/shape.hpp"
#include "state/body.hpp"

namespace trundle::report {

inline page::Json vector_json(const Vec3& a) { return {a.x, a.y, a.z}; }

/// A mesh or terrain is drawn with at most `most_triangles`; a mesh that had more is marked as `simplified`.
page::Json shape_json(const Shape& shape, std::size_t most_triangles);
page::Json shape_json(const Body& ball, std::size_t most_triangles);

}  // namespace trundle::report
