#include "scene/fill.hpp"

#include <algorithm>

#include "geometry/periodic_images.hpp"
#include "geometry/sphere_grid.hpp"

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

// What the scene held before.
class Obstacles {
 public:
  Obstacles(const Model& model, const Start& present) : model_(model), spheres_(present.grains.position) {
    for (const Ball& ball : present.balls) spheres_.push_back({ball.position, ball.radius});
    grid_.build(spheres_, 0, model.world.cell, Workers(1));
    for (const Surface& surface : model.surfaces)
      images_.emplace_back(surface.shape, surface.motion.start, model.world.cell);
  }

  bool touch(const Vec3& centre, double radius) {
    faces_.clear();
    for (std::size_t index = 0; index < images_.size(); ++index) {
      const Surface& surface = model_.surfaces[index];
      images_[index].for_each_near(centre, radius, [&](const Vec3& shift) {
        find_faces_near(surface.shape, surface.motion.start.to_local(centre + shift), radius, faces_);
      });
    }
    bool found = !faces_.empty();
    grid_.for_each_near(centre, radius, [&](std::uint32_t place) {
      const auto& [other, other_radius] = spheres_[grid_.order()[place]];
      found = found || length(model_.world.cell.shortest(centre - other)) <= radius + other_radius;
    });
    return found;
  }

 private:
  const Model& model_;
  std::vector<Quad<double>> spheres_;
  SphereGrid grid_;
  std::vector<PeriodicImages> images_;  // For each surface.
  std::vector<std::uint32_t> faces_;
};

Bounds room_for_centre(const Bounds& region, const PeriodicCell& cell, double radius) {
  Bounds room = region;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cell.period[axis] > 0 && region.size()[axis] >= cell.period[axis] * (1 - 1e-9)) continue;
    room.low[axis] += radius;
    room.high[axis] -= radius;
  }
  return room;
}

}  // namespace

std::vector<Vec3> fill_region(const Bounds& region, std::span<const double> radii, const Model& model,
                              const Start& present, Random& random) {
  std::vector<Vec3> centres;
  if (radii.empty()) return centres;
  const PeriodicCell& cell = model.world.cell;
  Placed placed(region, cell, radii[0], radii.size());
  Obstacles obstacles(model, present);
  for (const double radius : radii) {
    const auto [low, high] = room_for_centre(region, cell, radius);
    if (low.x > high.x || low.y > high.y || low.z > high.z) return centres;
    Vec3 centre{};
    int tries = 0;
    do {
      if (++tries > kTries) return centres;
      centre = cell.wrap(
          {random.between(low.x, high.x), random.between(low.y, high.y), random.between(low.z, high.z)});
    } while (placed.touches(centre, radius) || obstacles.touch(centre, radius));
    placed.add(centre, radius);
    centres.push_back(centre);
  }
  return centres;
}

}  // namespace trundle
