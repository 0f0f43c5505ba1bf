#include "systems/walkers/outline.hpp"

#include "collision/tessellate.hpp"

namespace trundle::walking {
namespace {

// Each side of a round wall costs nodes of the roadmap, so it gets no more than keep it within 4 mm of the
// circle.
int sides_of(const Shape& shape) {
  constexpr double kMostError = 0.004;  // m.
  const auto* cylinder = std::get_if<CylinderShape>(&shape);
  if (cylinder == nullptr) return kMostSegments;
  const double sides = kPi * sqrt(cylinder->radius / (2 * kMostError));
  return 4 * static_cast<int>(std::clamp(std::ceil(sides / 4), 2.0, kMostSegments / 4.0));
}

constexpr double kSteepestFloor = 0.7;  // The height of its normal.

std::array<double, 7> numbers_of_pose(const Vec3& at, const Quaternion& q) {
  return {at.x, at.y, at.z, q.w, q.v.x, q.v.y, q.v.z};
}

// Cuts shapes between two heights. A sphere on the floor hardly touches what lies outside them.
class Slicer {
 public:
  Slicer(double radius, const PeriodicCell& cell)
      : radius_(radius), low_(0.25 * radius), high_(1.75 * radius), cell_(cell) {}

  void add(const Shape& shape, const Pose& pose) {
    if (const auto* plane = std::get_if<PlaneShape>(&shape))
      return add_plane(pose.position, pose.direction_to_world(plane->normal));
    const Bounds bounds = bounds_of(shape, pose);
    if (bounds.high.z <= low_ || bounds.low.z >= high_) return;
    const std::size_t first = outline.segments.size();
    if (const auto* ball = std::get_if<SphereShape>(&shape); ball != nullptr && !ball->inside) {
      add_ball(pose.position, ball->radius);
    } else {
      for (const auto& [a, b, c] : tessellate(shape, {}, 0, sides_of(shape)))
        add_triangle({pose.to_world(a), pose.to_world(b), pose.to_world(c)});
    }
    if (cell_.repeats()) add_images({shape, pose, cell_}, first);
  }

  Outline outline;

 private:
  void add_plane(const Vec3& point, const Vec3& normal) {
    const double level = length(flat(normal));
    if (level < 0.01) return;
    // Of a slope, the line along which it is in the way first.
    const Vec3 lifted = point - Vec3{0, 0, normal.z > 0 ? low_ : high_};
    outline.half_planes.push_back({flat(normal) / level, dot(lifted, normal) / level});
  }

  void add_ball(const Vec3& centre, double radius) {
    constexpr int kSides = 16;
    const double widest = sqrt(square(radius) - square(centre.z - std::clamp(centre.z, low_, high_)));
    const auto corner = [&](int k) {
      const double angle = 2 * kPi * (k % kSides) / kSides;
      return flat(centre) + widest * Vec3{std::cos(angle), std::sin(angle), 0};
    };
    for (int k = 0; k < kSides; ++k) outline.segments.push_back({corner(k), corner(k + 1)});
  }

  static std::vector<Vec3> clipped(const std::vector<Vec3>& polygon, double height, double side) {
    std::vector<Vec3> kept;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      const Vec3 &a = polygon[k], &b = polygon[(k + 1) % polygon.size()];
      const bool has_a = side * (a.z - height) >= 0, has_b = side * (b.z - height) >= 0;
      if (has_a) kept.push_back(a);
      if (has_a == has_b) continue;
      kept.push_back(a + ((height - a.z) / (b.z - a.z)) * (b - a));
      kept.back().z = height;
    }
    return kept;
  }

  void add_triangle(const Triangle& t) {
    if (max(t[0].z, max(t[1].z, t[2].z)) <= low_ || min(t[0].z, min(t[1].z, t[2].z)) >= high_) return;
    const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
    const bool is_gentle = abs(normal.z) > kSteepestFloor * length(normal);
    const std::vector<Vec3> part = clipped(clipped({t.begin(), t.end()}, low_, 1), high_, -1);
    for (std::size_t k = 0; k < part.size(); ++k) {
      const Vec3 &a = part[k], &b = part[(k + 1) % part.size()];
      if (is_gentle && (a.z != b.z || (a.z != low_ && a.z != high_))) continue;
      if (length(flat(b - a)) > 1e-6 * radius_) outline.segments.push_back({flat(a), flat(b)});
    }
  }

  void add_images(const PeriodicImages& images, std::size_t first) {
    const std::vector<Segment> own(outline.segments.begin() + static_cast<std::ptrdiff_t>(first),
                                   outline.segments.end());
    outline.segments.resize(first);
    images.for_each_near(cell_.low + 0.5 * cell_.period, max(cell_.period.x, cell_.period.y),
                         [&](const Vec3& shift) {
                           if (shift.z != 0) return;
                           for (const auto& [from, to] : own)
                             outline.segments.push_back({from - shift, to - shift});
                         });
  }

  double radius_, low_, high_;
  const PeriodicCell& cell_;
};

// Joins those that overlap on one line, so that a wall is one segment however it was cut into triangles.
std::vector<Segment> joined(const std::vector<Segment>& segments, double tolerance) {
  struct OnLine {
    std::pair<std::int64_t, std::int64_t> line;
    double start, end;
    Segment segment;
  };
  std::vector<OnLine> all;
  for (Segment segment : segments) {
    Vec3 along = normalized(segment.to - segment.from);
    // The cut is at an angle at which no one builds walls.
    if (along.x + 0.1234 * along.y < 0) {
      along = -along;
      std::swap(segment.from, segment.to);
    }
    all.push_back({{std::llround(1e6 * std::atan2(along.y, along.x)),
                    std::llround(turn(along, segment.from) / tolerance)},
                   dot(along, segment.from),
                   dot(along, segment.to),
                   segment});
  }
  std::ranges::stable_sort(all, {}, [](const OnLine& each) { return std::pair(each.line, each.start); });
  std::vector<Segment> whole;
  for (std::size_t k = 0; k < all.size();) {
    OnLine own = all[k];
    for (++k; k < all.size() && all[k].line == own.line && all[k].start <= own.end + tolerance; ++k) {
      if (all[k].end <= own.end) continue;
      own.end = all[k].end;
      own.segment.to = all[k].segment.to;
    }
    whole.push_back(own.segment);
  }
  return whole;
}

}  // namespace

std::vector<Landmark> find_landmarks(const Model& model, const Surfaces& surfaces,
                                     std::span<const Body> bodies) {
  std::vector<Landmark> found;
  for (std::size_t k = 0; k < surfaces.placed.size(); ++k) {
    const auto& [position, rotation] = surfaces.placed[k].pose;
    const bool lasts = !surfaces.bodies[k].moves && model.surfaces[k].period.until == kInfinity;
    if (surfaces.placed[k].exists) found.push_back({false, k, lasts, numbers_of_pose(position, rotation)});
  }
  for (const Body& body : bodies) {
    if (body.fixed && body.radius > 0)
      found.push_back({true, body.id, true, numbers_of_pose(body.position, body.rotation)});
  }
  return found;
}

Outline outline_of(const Model& model, std::span<const Body> bodies, std::span<const Landmark> landmarks,
                   double radius) {
  Slicer slicer(radius, model.world.cell);
  for (const auto& [is_body, which, lasts, at] : landmarks) {
    const Pose pose{{at[0], at[1], at[2]}, {at[3], {at[4], at[5], at[6]}}};
    if (!is_body) {
      slicer.add(model.surfaces[which].shape, pose);
      continue;
    }
    const Body& body = *std::ranges::lower_bound(bodies, which, {}, &Body::id);
    if (!is_of_spheres(body.solid.get())) {
      for (const BodyPart& part : body.solid->parts()) slicer.add(part.shape, part.placed(pose));
      continue;
    }
    for_each_sphere({body.solid.get(), body.radius, pose},
                    [&](const Vec3& centre, double size) { slicer.add(SphereShape{size, false}, {centre}); });
  }
  return {joined(slicer.outline.segments, 5e-4 * radius), std::move(slicer.outline.half_planes)};
}

}  // namespace trundle::walking
