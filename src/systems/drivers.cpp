#include "systems/drivers.hpp"

namespace trundle {

namespace {

void drive_surface(const Model& model, const Clock& clock, std::size_t index, Surfaces& surfaces) {
  const SurfaceMotion& motion = model.surfaces[index].motion;
  const auto velocity_at = [&](double time) {
    return SurfaceVelocity<double>{motion.position_at(time), motion.velocity_at(time), motion.spin,
                                   motion.belt};
  };
  const double now = clock.time();
  SurfaceBody& body = surfaces.bodies[index];
  body.before = velocity_at(now - clock.lag());
  body.now = velocity_at(now);
  body.after = velocity_at(now + 0.5 * clock.step());
  PlacedSurface& placed = surfaces.placed[index];
  placed.pose = motion.pose_at(now);
  placed.images = {model.surfaces[index].shape, placed.pose, model.world.cell};
}

}  // namespace

Surfaces make_surfaces(const Model& model) {
  Surfaces surfaces;
  std::vector<Shape> shapes;
  std::vector<Bounds> boxes;
  for (const Surface& surface : model.surfaces) {
    const SurfaceMotion& motion = surface.motion;
    surfaces.bodies.push_back({surface.material, motion.moves() || motion.belt != Vec3{}});
    PlacedSurface& placed = surfaces.placed.emplace_back();
    placed.exists = surface.period.holds(0);
    drive_surface(model, Clock(1), shapes.size(), surfaces);
    shapes.push_back(surface.shape);
    boxes.push_back(solid_bounds(surface.shape, placed.pose));
    double reach = 0;
    if (const auto* plane = std::get_if<PlaneShape>(&surface.shape)) {
      // A plane that tilts is as fast as one likes, far enough out.
      const Vec3 tilt = cross(motion.spin, motion.start.direction_to_world(plane->normal));
      placed.always_near = length(tilt) > 1e-12 * length(motion.spin);
    } else {
      const Bounds bounds = bounds_of(surface.shape);
      reach = 0.5 * (length(bounds.low + bounds.high) + length(bounds.size()));
    }
    surfaces.top_speed = max(surfaces.top_speed, motion.top_speed(reach));
    surfaces.next_change = min(surfaces.next_change, surface.period.next_change(0));
  }
  surfaces.shapes = std::make_shared<const std::vector<Shape>>(std::move(shapes));
  surfaces.tree = {boxes, model.world.cell};
  return surfaces;
}

void drive_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces) {
  bool any_moves = false;
  for (std::size_t index = 0; index < surfaces.bodies.size(); ++index) {
    if (!surfaces.bodies[index].moves) continue;
    drive_surface(model, clock, index, surfaces);
    any_moves = true;
  }
  if (!any_moves) return;
  surfaces.tree.refit([&](std::uint32_t k, Bounds& box) {
    if (surfaces.bodies[k].moves) box = solid_bounds(model.surfaces[k].shape, surfaces.placed[k].pose);
  });
}

void switch_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces) {
  const double time = clock.time() + 0.5 * clock.tick();
  surfaces.next_change = kInfinity;
  for (std::uint32_t index = 0; index < surfaces.placed.size(); ++index) {
    const TimeWindow& period = model.surfaces[index].period;
    if (period.holds(time) && !surfaces.placed[index].exists) surfaces.appeared.push_back(index);
    surfaces.placed[index].exists = period.holds(time);
    surfaces.next_change = min(surfaces.next_change, period.next_change(time));
  }
}

}  // namespace trundle
