#include "setup/overlaps.hpp"

#include <fmt/format.h>

#include "collision/periodic_images.hpp"
#include "collision/sphere_grid.hpp"
#include "collision/surface_tree.hpp"
#include "setup/pressing.hpp"

namespace trundle {
namespace {

// As shares of the smaller radius.
constexpr double kRefusedOverlap = 0.5;
constexpr double kWarnedOverlap = 0.15;
// For each sphere, once the scene is sure to be refused.
constexpr std::size_t kMostComparisons = 100;

// All spheres under one index, grains first.
struct Spheres {
  const Model& model;
  std::span<const Body> bodies;
  const Particles& grains;
  std::span<const std::uint32_t> lines;

  [[nodiscard]] const Body* ball(std::size_t i) const {
    return i < grains.size() ? nullptr : &bodies[i - grains.size()];
  }
  [[nodiscard]] bool is_fixed(std::size_t i) const {
    return ball(i) != nullptr ? ball(i)->fixed : grains.is_fixed(i);
  }
  [[nodiscard]] bool is_body(std::size_t i) const { return ball(i) != nullptr && ball(i)->solid; }
  [[nodiscard]] bool can_touch(std::size_t i, std::size_t j) const {
    if (i < grains.size() && j < grains.size() && grain_id(grains.id[i]) == grain_id(grains.id[j]) &&
        is_part(grains.id[i]))
      return false;
    return !(is_fixed(i) && is_fixed(j)) &&
           (ball(i) == nullptr || ball(j) == nullptr ||
            (ball(i)->can_touch(*ball(j)) &&
             !model.joints.join(ball(i)->id, {JointSide::kBody, ball(j)->id})));
  }
  [[nodiscard]] Collider placed_at(std::size_t i, const Vec3& centre) const {
    return ball(i) != nullptr ? placed(*ball(i), centre) : Collider{nullptr, grains.radius(i), {centre}};
  }
  [[nodiscard]] bool has_line(std::size_t i) const { return i < lines.size() && lines[i] > 0; }

  [[nodiscard]] Origin origin(std::size_t i) const {
    if (ball(i) != nullptr) return {ball(i)->origin.where, ball(i)->origin.key + ".position"};
    const GrainSet& set = model.set_of_grain(grains.id[i]);
    return has_line(i) ? Origin{{set.file, lines[i]}, set.origin.key} : set.origin;
  }

  [[nodiscard]] std::string name(std::size_t i) const {
    if (ball(i) != nullptr) return ball(i)->title();
    if (!has_line(i)) return "grain " + quoted_text(model.grain_name(grains.id[i]));
    return fmt::format("the grain on line {} of {}", lines[i], origin(i).where.file);
  }
};

struct Overlap {
  double share = 0, depth = 0;
  std::size_t sphere = 0, other = 0;
  const Surface* surface = nullptr;
};

// Keeps the deepest of a body's contacts, if it is deeper than `deepest`. `who` says what touches.
void compare_points(const auto& points, Overlap who, Overlap& deepest) {
  for (const ContactPoint& point : points) {
    who.depth = point.depth;
    who.share = point.depth / (who.surface != nullptr ? point.radius : min(point.radius, point.other_radius));
    if (who.share > deepest.share) deepest = who;
  }
}

Overlap deepest_between(const Spheres& spheres, std::span<const Quad<double>> shapes) {
  const PeriodicCell& cell = spheres.model.world.cell;
  SphereGrid grid;
  grid.build(shapes, 0, cell, Workers(1));
  Overlap deepest;
  Manifold points;
  std::size_t compared = 0;
  // In the grid's order, which the cache likes; each sphere looks among those of its own size and smaller.
  for (auto level = grid.levels().begin(); level != grid.levels().end(); ++level) {
    for (std::uint32_t place = level->begin; place < level->end; ++place) {
      const std::size_t i = grid.order()[place];
      const auto compare = [&](std::uint32_t other_place) {
        if (other_place <= place) return;
        ++compared;
        const std::size_t j = grid.order()[other_place];
        const Vec3 offset = cell.shortest(shapes[i].xyz - shapes[j].xyz);
        const double depth = shapes[i].w + shapes[j].w - length(offset),
                     smaller = min(shapes[i].w, shapes[j].w);
        if (depth <= 0 || !spheres.can_touch(i, j)) return;
        if (spheres.is_body(i) || spheres.is_body(j)) {
          collide(spheres.placed_at(i, offset), spheres.placed_at(j, {}), points);
          compare_points(points, {0, 0, std::max(i, j), std::min(i, j)}, deepest);
        } else if (depth > deepest.share * smaller) {
          deepest = {depth / smaller, depth, std::max(i, j), std::min(i, j)};
        }
      };
      for (auto lower = level; lower != grid.levels().end(); ++lower) {
        grid.for_each_near(*lower, shapes[i].xyz, shapes[i].w, compare);
      }
      // In the wrong unit each sphere overlaps all others, and any of those overlaps tells the story.
      if (deepest.share > kRefusedOverlap && compared > kMostComparisons * shapes.size()) return deepest;
    }
  }
  return deepest;
}

Overlap deepest_in_surfaces(const Spheres& spheres, double time, std::span<const Quad<double>> shapes) {
  const PeriodicCell& cell = spheres.model.world.cell;
  std::vector<std::pair<const Surface*, PlacedSurface>> present;
  std::vector<Bounds> boxes;
  for (const Surface& surface : spheres.model.surfaces) {
    // One that appears later lets pass whatever it cuts.
    if (surface.period.from > 0 || !surface.period.holds(time)) continue;
    const Pose pose = surface.motion.pose_at(time);
    present.emplace_back(&surface, PlacedSurface{pose, {surface.shape, pose, cell}});
    boxes.push_back(solid_bounds(surface.shape, pose));
  }
  const SurfaceTree tree(boxes, cell);
  Overlap deepest;
  const auto compare = [&](std::size_t i, const Vec3& at, const Surface& surface, const Pose& pose) {
    if (spheres.is_body(i)) {
      return compare_points(contacts_at(*spheres.ball(i), at, surface.shape, pose), {0, 0, i, 0, &surface},
                            deepest);
    }
    const double radius = shapes[i].w;
    const Vec3 centre = pose.to_local(at);
    for_each_face_near(surface.shape, centre, radius, [&](std::uint32_t face) {
      const double depth = radius - nearest_on(surface.shape, face, centre).distance;
      if (depth > deepest.share * radius) deepest = {depth / radius, depth, i, 0, &surface};
    });
  };
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].w == 0 || spheres.is_fixed(i)) continue;
    const Vec3 wrapped = cell.wrap(shapes[i].xyz);
    for (const std::uint32_t k : tree.near(wrapped, shapes[i].w)) {
      const PlacedSurface& placed = present[k].second;
      const auto index = static_cast<std::uint64_t>(present[k].first - spheres.model.surfaces.data());
      if (spheres.ball(i) != nullptr &&
          spheres.model.joints.join(spheres.ball(i)->id, {JointSide::kSurface, index}))
        continue;
      placed.images.for_each_near(wrapped, shapes[i].w, [&](const Vec3& shift) {
        compare(i, wrapped + shift, *present[k].first, placed.pose);
      });
    }
  }
  return deepest;
}

void report(const Spheres& spheres, const Overlap& overlap, std::vector<std::string>& warnings) {
  if (overlap.share <= kWarnedOverlap) return;
  const bool is_ball = spheres.ball(overlap.sphere) != nullptr;
  const bool is_body = spheres.is_body(overlap.sphere);
  const std::string fact =
      fmt::format("this {} overlaps {} by {}, {:.0f} % of {} {}",
                  !is_ball  ? "grain"
                  : is_body ? "body"
                            : "ball",
                  overlap.surface != nullptr ? "surface " + quoted_text(overlap.surface->name)
                                             : spheres.name(overlap.other),
                  si_text(overlap.depth, dim::kLength), 100 * overlap.share,
                  overlap.surface != nullptr ? "its" : "the smaller", is_body ? "half-thickness" : "radius");
  const Origin origin = spheres.origin(overlap.sphere);
  if (overlap.share <= kRefusedOverlap)
    return warnings.push_back(origin.message(fact + ", and may be thrown off"));
  const char* advice = !is_ball ? "Check the file's unit, and that it holds radii and not diameters"
                       : overlap.surface != nullptr ? "Move it clear, or seat it with 'on'"
                                                    : "Move them apart";
  origin.refuse(fmt::format("{}; the limit is {:.0f} %. {}", fact, 100 * kRefusedOverlap, advice));
}

}  // namespace

void check_overlaps(const Model& model, double time, std::span<const Body> bodies, const Particles& grains,
                    std::span<const std::uint32_t> lines, std::vector<std::string>& warnings,
                    const std::function<bool(double)>& is_deepest) {
  const Spheres spheres{model, bodies, grains, lines};
  std::vector<Quad<double>> shapes;
  shapes.reserve(grains.size() + bodies.size());
  shapes.assign(grains.position.begin(), grains.position.end());
  for (const Body& ball : bodies) shapes.push_back({ball.position, ball.radius});
  for (const Overlap& overlap :
       {deepest_between(spheres, shapes), deepest_in_surfaces(spheres, time, shapes)}) {
    if (!is_deepest || is_deepest(overlap.share)) report(spheres, overlap, warnings);
  }
}

}  // namespace trundle
