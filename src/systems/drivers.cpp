#include "systems/drivers.hpp"

namespace trundle {

namespace {

void drive_surface(const Model& model, const Clock& clock, std::size_t index, Surfaces& surfaces) {
  const SurfaceMotion& motion = surfaces.motions[index];
  const auto velocity_at = [&](double time) {
    return SurfaceVelocity<double>{motion.pivot_at(time), motion.velocity_at(time), motion.spin_at(time),
                                   motion.belt_at(time)};
  };
  const double now = clock.time();
  SurfaceBody& body = surfaces.bodies[index];
  body.now = velocity_at(now);
  body.before = clock.lag() > 0 ? velocity_at(now - clock.lag()) : body.now;
  body.after = clock.step() > 0 ? velocity_at(now + 0.5 * clock.step()) : body.now;
  PlacedSurface& placed = surfaces.placed[index];
  placed.pose = motion.pose_at(now);
  placed.images = {model.surfaces[index].shape, placed.pose, model.world.cell};
}

// A plane that tilts is as fast as one likes, far enough out.
bool may_tilt(const Shape& shape, const SurfaceMotion& motion) {
  const auto* plane = std::get_if<PlaneShape>(&shape);
  if (plane == nullptr) return false;
  if (!motion.turn.rate().is_constant() || (motion.steering && motion.steering->spin)) return true;
  const Vec3 spin = motion.spin_at(0);
  return length(cross(spin, motion.start.direction_to_world(plane->normal))) > 1e-12 * length(spin);
}

double top_speed_between(const Shape& shape, const SurfaceMotion& motion, double from, double until) {
  return motion.top_speed(std::holds_alternative<PlaneShape>(shape) ? 0 : reach_from_pivot(shape, motion),
                          from, until);
}

// A kink that is all but reached counts as passed, or it would ask for a step of no length.
double just_after(double from, double until) { return from + 1e-9 * (until - from) + 1e-14 * from; }

void place_each(const Model& model, const Clock& clock, Surfaces& surfaces) {
  surfaces.varying.clear();
  surfaces.steady_speed = 0;
  for (std::uint32_t k = 0; k < surfaces.motions.size(); ++k) {
    const Shape& shape = model.surfaces[k].shape;
    const SurfaceMotion& motion = surfaces.motions[k];
    surfaces.bodies[k].moves = motion.moves() || motion.has_belt();
    surfaces.placed[k].always_near = may_tilt(shape, motion);
    drive_surface(model, clock, k, surfaces);
    if (motion.varies()) {
      surfaces.varying.push_back(k);
    } else if (motion.moves()) {
      surfaces.steady_speed = max(surfaces.steady_speed, top_speed_between(shape, motion, 0, 0));
    }
  }
  foresee_surfaces(model, clock.time(), clock.time(), surfaces);
}

}  // namespace

double reach_from_pivot(const Shape& shape, const SurfaceMotion& motion) {
  const Bounds bounds = bounds_of(shape);
  const Vec3 arm = rotate(inverse(motion.start.rotation), motion.arm);
  return 0.5 * (length(bounds.low + bounds.high + 2.0 * arm) + length(bounds.size()));
}

Surfaces make_surfaces(const Model& model) {
  Surfaces surfaces;
  std::vector<Shape> shapes;
  for (const Surface& surface : model.surfaces) {
    SurfaceMotion& motion = surfaces.motions.emplace_back(surface.motion);
    if (motion.servo) motion.steering = Steering{static_cast<std::uint32_t>(shapes.size())};
    surfaces.bodies.push_back({surface.material});
    surfaces.placed.emplace_back().exists = surface.period.holds(0);
    shapes.push_back(surface.shape);
    surfaces.next_change = min(surfaces.next_change, surface.period.next_change(0));
  }
  place_each(model, Clock(0), surfaces);
  std::vector<Bounds> boxes(shapes.size());
  for (std::size_t k = 0; k < shapes.size(); ++k) boxes[k] = solid_bounds(shapes[k], surfaces.placed[k].pose);
  surfaces.shapes = std::make_shared<const std::vector<Shape>>(std::move(shapes));
  surfaces.tree = {boxes, model.world.cell};
  return surfaces;
}

void place_surfaces(const Model& model, const Clock& clock, Surfaces& surfaces) {
  place_each(model, clock, surfaces);
  surfaces.tree.refit([&](std::uint32_t k, Bounds& box) {
    box = solid_bounds(model.surfaces[k].shape, surfaces.placed[k].pose);
  });
}

void foresee_surfaces(const Model& model, double from, double until, Surfaces& surfaces) {
  surfaces.top_speed = surfaces.steady_speed;
  for (const std::uint32_t k : surfaces.varying) {
    surfaces.top_speed =
        max(surfaces.top_speed, top_speed_between(model.surfaces[k].shape, surfaces.motions[k], from, until));
  }
  surfaces.next_kink = kInfinity;
}

double first_kink(const Surfaces& surfaces, double from, double until) {
  double kink = kInfinity;
  for (const std::uint32_t k : surfaces.varying) {
    surfaces.motions[k].for_each_schedule(
        [&](const auto& schedule) { kink = min(kink, schedule.next_kink(just_after(from, until), until)); });
  }
  return kink;
}

MotionPace pace_of_surfaces(const Surfaces& surfaces, double from, double until, double angle) {
  MotionPace pace{.kink = first_kink(surfaces, from, until)};
  for (const std::uint32_t k : surfaces.varying) {
    const SurfaceMotion& motion = surfaces.motions[k];
    pace.step = min(pace.step, angle / motion.top_spin(from, min(until, pace.kink)));
    motion.for_each_schedule([&](const auto& schedule) {
      const double calm = schedule.calm_until(from, until);
      if (calm < until) pace.step = min(pace.step, angle * (calm - from));
    });
  }
  // Ever shorter steps would never get past a place where a divisor is 0.
  pace.step = max(pace.step, 1e-7 * (until - from));
  return pace;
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
