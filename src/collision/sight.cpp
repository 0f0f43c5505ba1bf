#include "collision/sight.hpp"

#include <algorithm>

namespace trundle {
namespace {

// A convex face lies behind its tangent plane, so the line is clear at least up to where it meets that plane.
bool face_hides(const Shape& shape, std::uint32_t face, Vec3 from, const Vec3& to) {
  constexpr int kMostRounds = 16;
  const double touching = 1e-9 * length(to - from);
  for (int round = 0; round < kMostRounds; ++round) {
    const Nearest nearest = nearest_on(shape, face, from);
    if (nearest.distance <= touching) return true;
    const double approach = dot(from - to, nearest.normal);
    if (approach <= nearest.distance) return false;
    from += (nearest.distance / approach) * (to - from);
  }
  return true;  // It grazes.
}

}  // namespace

bool hides(const Shape& shape, const Vec3& from, const Vec3& to) {
  if (std::holds_alternative<TerrainShape>(shape)) return false;
  // The inside of a container and the open side of a plane are convex.
  thread_local std::vector<std::uint32_t> faces;
  faces.clear();
  if (is_endless(shape)) {
    find_faces_near(shape, to, 0, faces);
    return !faces.empty();
  }
  // Short pieces keep a long line from meeting all of a mesh's triangles.
  const int pieces = std::holds_alternative<MeshShape>(shape) ? 8 : 1;
  const Vec3 piece = (to - from) / static_cast<double>(pieces);
  for (int k = 0; k < pieces; ++k)
    find_faces_near(shape, from + (k + 0.5) * piece, 0.5 * length(piece), faces);
  return std::ranges::any_of(faces, [&](std::uint32_t face) { return face_hides(shape, face, from, to); });
}

}  // namespace trundle
