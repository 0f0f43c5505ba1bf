#include "geometry/terrain.hpp"

#include <fmt/core.h>

#include <array>

namespace trundle {
namespace {

// A whole number of parts to each cell, because a spline's curvature peaks at its knots.
std::size_t survey_cells(std::size_t cells) {
  constexpr std::size_t kLeastCells = 256;
  return cells * ((kLeastCells + cells - 1) / cells);
}

// A point of the ground.
struct Foot {
  Vec3 point;
  Relief relief;
};

Foot foot_at(const Terrain& terrain, const Vec3& place) {
  const Vec3 inside = terrain.extent().clamp(place);
  const Relief relief = terrain.relief(inside);
  return {{inside.x, inside.y, relief.height}, relief};
}

// Newton's step in x and y toward the least distance from `point`. It does not push against an edge.
Vec3 step_toward(const Extent& extent, const Foot& foot, const Vec3& point) {
  const Relief& h = foot.relief;
  const Vec3 to = point - foot.point, pull{to.x + to.z * h.x, to.y + to.z * h.y, 0};
  const auto hessian = [&](double bent) {
    return std::array{1 + h.x * h.x - bent * h.xx, h.x * h.y - bent * h.xy, 1 + h.y * h.y - bent * h.yy};
  };
  auto m = hessian(to.z);
  // Beyond a hollow's centre of curvature the step would climb; without the curvature it never does.
  if (m[0] <= 0 || m[0] * m[2] - m[1] * m[1] < 1e-6) m = hessian(0);
  const auto is_blocked = [&](std::size_t axis) {
    return foot.point[axis] == (pull[axis] < 0 ? extent.low : extent.high)[axis];
  };
  if (is_blocked(0) || is_blocked(1))
    return {is_blocked(0) ? 0 : pull.x / m[0], is_blocked(1) ? 0 : pull.y / m[2], 0};
  return Vec3{m[2] * pull.x - m[1] * pull.y, m[0] * pull.y - m[1] * pull.x, 0} / (m[0] * m[2] - m[1] * m[1]);
}

Foot nearest_foot(const Terrain& terrain, Foot foot, const Vec3& point) {
  const double scale = length(point) + length(point - foot.point);
  for (int round = 0; round < 50; ++round) {
    Vec3 step = step_toward(terrain.extent(), foot, point);
    if (!(length(step) > 1e-14 * scale)) break;
    const double before = length_squared(point - foot.point);
    Foot next = foot_at(terrain, foot.point + step);
    // Near the minimum, rounding hides what a step gains.
    while (length_squared(point - next.point) > before && length_squared(step) > 1e-10 * before) {
      step = 0.5 * step;
      next = foot_at(terrain, foot.point + step);
    }
    foot = next;
  }
  return foot;
}

}  // namespace

Terrain::Terrain(ReliefFunction relief, const Extent& extent, std::size_t cells_x, std::size_t cells_y)
    : relief_(std::move(relief)),
      extent_(extent),
      survey_(survey_terrain(relief_, extent, survey_cells(cells_x), survey_cells(cells_y))) {}

Nearest Terrain::nearest(const Vec3& point) const {
  const auto outside = [&](const Vec3& nearest) {
    return Nearest{nearest, normalized(point - nearest), length(point - nearest)};
  };
  const Foot below = foot_at(*this, point);
  const bool is_above = point.z > below.point.z;
  if (!is_above && !extent_.covers(point)) return outside({below.point.x, below.point.y, point.z});
  const Foot foot = nearest_foot(*this, below, point);
  const Vec3& at = foot.point;
  if (is_above && extent_.borders(at)) return outside(at);
  const Vec3 normal = foot.relief.normal();
  return {at, normal, dot(point - at, normal)};
}

double Terrain::least_distance(const Vec3& point) const {
  const Vec3 below = foot_at(*this, point).point;
  // Between the survey's samples the ground may be a little steeper.
  const double slope = 1.5 * survey_.steepest_slope, above = point.z - below.z;
  if (above < 0 && extent_.covers(point)) return above;
  return length(Vec3{point.x - below.x, point.y - below.y, max(0.0, above) / sqrt(1 + slope * slope)});
}

std::string place_text(const Vec3& place) {
  const auto rounded = [](double value) { return std::round(1e6 * value) / 1e6 + 0.0; };  // Never -0.
  return fmt::format("x = {:.4g} m, y = {:.4g} m", rounded(place.x), rounded(place.y));
}

}  // namespace trundle
