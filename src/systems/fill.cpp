#include "systems/fill.hpp"

#include <algorithm>
#include <deque>

#include "collision/mesh_topology.hpp"
#include "collision/periodic_images.hpp"
#include "collision/sphere_grid.hpp"
#include "collision/surface_tree.hpp"
#include "systems/closed_meshes.hpp"

namespace trundle {
namespace {

constexpr int kTries = 2000;

// The spheres placed so far, in a grid that can grow. Its cells wrap round, so their number stays in bounds.
class Placed {
 public:
  Placed(const Bounds& region, const PeriodicCell& cell, double largest_radius, std::size_t count)
      : cell_(cell) {
    const double width = 2.001 * largest_radius;
    Vec3 period{};
    for (std::size_t k = 0; k < 3; ++k)
      period[k] = cell.period[k] > 0 ? cell.period[k] : region.size()[k] + width;
    const auto cells_in = [&](double length) { return max(1.0, std::floor(length / width)); };
    while (cells_in(period.x) * cells_in(period.y) * cells_in(period.z) > 8.0 * static_cast<double>(count)) {
      period[period.x >= max(period.y, period.z) ? 0 : period.y >= period.z ? 1 : 2] /= 2;
    }
    for (std::size_t k = 0; k < 3; ++k)
      axes_[k] = {k, region.low[k], period[k], static_cast<std::uint32_t>(cells_in(period[k]))};
    last_in_cell_.assign(std::size_t{axes_[0].cells} * axes_[1].cells * axes_[2].cells, kNone);
  }

  [[nodiscard]] bool touches(const Vec3& centre, double radius) const {
    // Its own cell first, where an overlap is likeliest.
    constexpr std::array kSteps{0, 1, -1};
    const std::array<std::uint32_t, 3> own = cell_of(centre);
    for (std::size_t n = 0; n < 27; ++n) {
      const std::size_t cell = index(own, {kSteps[n / 9], kSteps[n / 3 % 3], kSteps[n % 3]});
      for (std::uint32_t i = last_in_cell_[cell]; i != kNone; i = earlier_[i]) {
        if (length_squared(cell_.shortest(centre - spheres_[i].xyz)) <= square(radius + spheres_[i].w))
          return true;
      }
    }
    return false;
  }

  void add(const Vec3& centre, double radius) {
    std::uint32_t& last = last_in_cell_[index(cell_of(centre), {})];
    earlier_.push_back(last);
    last = static_cast<std::uint32_t>(spheres_.size());
    spheres_.push_back({centre, radius});
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  [[nodiscard]] std::array<std::uint32_t, 3> cell_of(const Vec3& point) const {
    return {axes_[0].cell(axes_[0].phase(point)), axes_[1].cell(axes_[1].phase(point)),
            axes_[2].cell(axes_[2].phase(point))};
  }

  [[nodiscard]] std::size_t index(const std::array<std::uint32_t, 3>& cell,
                                  const std::array<int, 3>& step) const {
    std::size_t index = 0;
    for (std::size_t k = 0; k < 3; ++k)
      index = index * axes_[k].cells + (cell[k] + axes_[k].cells + step[k]) % axes_[k].cells;
    return index;
  }

  const PeriodicCell& cell_;
  std::array<GridAxis, 3> axes_;
  std::vector<Quad<double>> spheres_;
  std::vector<std::uint32_t> last_in_cell_, earlier_;
};

// Spheres come by descending size, and each halving of it gets a grid of its own.
class PlacedBySize {
 public:
  PlacedBySize(const Bounds& region, const PeriodicCell& cell) : region_(region), cell_(cell) {}

  /// Call before each sphere, with its radius and all that follow.
  void prepare(std::span<const double> radii) {
    if (radii[0] > least_in_last_) return;
    least_in_last_ = 0.5 * radii[0];
    const auto end = std::ranges::lower_bound(radii, least_in_last_, std::greater<>());
    grids_.emplace_back(region_, cell_, radii[0], static_cast<std::size_t>(end - radii.begin()));
  }
  [[nodiscard]] bool touches(const Vec3& centre, double radius) const {
    return std::ranges::any_of(grids_, [&](const Placed& grid) { return grid.touches(centre, radius); });
  }
  void add(const Vec3& centre, double radius) { grids_.back().add(centre, radius); }

 private:
  const Bounds& region_;
  const PeriodicCell& cell_;
  std::vector<Placed> grids_;
  double least_in_last_ = kInfinity;
};

// What the scene held before.
class Obstacles {
 public:
  Obstacles(const Model& model, const Present& present, const Bounds& region,
            std::span<const ClosedMesh> closed_meshes, double largest_radius)
      : cell_(model.world.cell) {
    const Vec3 middle = 0.5 * (region.low + region.high), half = 0.5 * region.size();
    const auto keep_if_near = [&](const Quad<double>& sphere) {
      const Vec3 offset = cell_.shortest(sphere.xyz - middle);
      if (length_squared(offset - Bounds{-half, half}.clamp(offset)) <= square(sphere.w + largest_radius))
        spheres_.push_back(sphere);
    };
    std::ranges::for_each(present.grains.position, keep_if_near);
    std::ranges::for_each(present.others, keep_if_near);
    std::vector<Bounds> boxes;
    for (const Body& body : present.bodies) {
      if (body.solid && !body.solid->is_clump()) {
        add_parts(body, boxes);
      } else {
        keep_if_near({body.position, body.radius});
      }
    }
    grid_.build(spheres_, 0, cell_, Workers(1));
    for (const Surface& surface : model.surfaces) {
      if (!surface.period.holds(present.time)) continue;
      const auto index = &surface - model.surfaces.data();
      const Pose pose =
          (present.motions.empty() ? surface.motion : present.motions[index]).pose_at(present.time);
      const Bounds box = solid_bounds(surface.shape, pose);
      if (!box.empty() && !may_meet(box, region, cell_, largest_radius)) continue;
      const auto closed = std::ranges::equal_range(closed_meshes, index, {}, &ClosedMesh::surface);
      walls_.push_back(
          {&surface.shape, pose, {surface.shape, pose, cell_}, closed.empty() ? nullptr : &closed[0]});
      // A container also rules out what is far from it.
      const bool contains = !closed.empty() && closed[0].side == Mesh::Side::kInside;
      boxes.push_back(contains ? Bounds{} : box);
    }
    tree_ = {boxes, cell_};
  }

  bool touch(const Vec3& centre, double radius) {
    bool found = false;
    grid_.for_each_near(centre, radius, [&](std::uint32_t place) {
      const auto& [other, other_radius] = spheres_[grid_.order()[place]];
      found = found || length(cell_.shortest(centre - other)) <= radius + other_radius;
    });
    if (found) return true;
    faces_.clear();
    for (const std::uint32_t k : tree_.near(centre, radius)) {
      const Wall& wall = walls_[k];
      wall.images.for_each_near(centre, radius, [&](const Vec3& shift) {
        find_faces_near(*wall.shape, wall.pose.to_local(centre + shift), radius, faces_);
      });
      if (!faces_.empty()) return true;
      if (wall.closed != nullptr &&
          side_of(*wall.closed->mesh, wall.pose, wall.images, centre) != wall.closed->side)
        return true;
    }
    return false;
  }

 private:
  struct Wall {
    const Shape* shape;
    Pose pose;
    PeriodicImages images;
    const ClosedMesh* closed;
  };

  // Grains may fill the hollows of a body, and the room between its parts.
  void add_parts(const Body& body, std::vector<Bounds>& boxes) {
    for (const BodyPart& part : body.solid->parts()) {
      const Pose pose = part.placed({cell_.wrap(body.position), body.rotation});
      const auto* shape = std::get_if<MeshShape>(&part.shape);
      const bool is_closed = shape != nullptr && shape->mesh->topology().is_closed;
      if (is_closed) meshes_of_bodies_.push_back({0, shape->mesh, Mesh::Side::kOutside});
      walls_.push_back(
          {&part.shape, pose, {part.shape, pose, cell_}, is_closed ? &meshes_of_bodies_.back() : nullptr});
      boxes.push_back(solid_bounds(part.shape, pose));
    }
  }

  const PeriodicCell& cell_;
  std::deque<ClosedMesh> meshes_of_bodies_;
  std::vector<Quad<double>> spheres_;
  SphereGrid grid_;
  std::vector<Wall> walls_;
  SurfaceTree tree_;
  std::vector<std::uint32_t> faces_;
};

}  // namespace

std::optional<Bounds> room_for_centre(const Bounds& box, const PeriodicCell& cell, double radius) {
  Bounds room = box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cell.period[axis] > 0 && box.size()[axis] >= cell.period[axis] * (1 - 1e-9)) continue;
    room.low[axis] += radius;
    room.high[axis] -= radius;
    if (room.low[axis] > room.high[axis]) return std::nullopt;
  }
  return room;
}

std::vector<Vec3> fill_region(const Region& region, std::span<const double> radii, const Model& model,
                              const Present& present, Random& random) {
  return fill_region(region, find_closed_meshes(model, region, present.time), radii, model, present, random);
}

std::vector<Vec3> fill_region(const Region& region, std::span<const ClosedMesh> closed_meshes,
                              std::span<const double> radii, const Model& model, const Present& present,
                              Random& random) {
  std::vector<Vec3> centres;
  if (radii.empty()) return centres;
  const PeriodicCell& cell = model.world.cell;
  const Bounds& box = region.bounds();
  PlacedBySize placed(box, cell);
  Obstacles obstacles(model, present, box, closed_meshes, radii[0]);
  const double most_tries = kTries * box.volume() / region.volume();
  for (const double radius : radii) {
    const std::optional<Bounds> room = room_for_centre(box, cell, radius);
    if (!room) return centres;
    const auto [low, high] = *room;
    placed.prepare(radii.subspan(centres.size()));
    Vec3 drawn{}, centre{};
    int tries = 0;
    do {
      if (++tries > most_tries) return centres;
      drawn = {random.between(low.x, high.x), random.between(low.y, high.y), random.between(low.z, high.z)};
      centre = cell.wrap(drawn);
    } while (placed.touches(centre, radius) || obstacles.touch(centre, radius) ||
             !region.shape_holds(drawn, radius));
    placed.add(centre, radius);
    centres.push_back(centre);
  }
  return centres;
}

}  // namespace trundle
