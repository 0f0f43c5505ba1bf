#include "solvers/precise/mover.hpp"

#include "solvers/precise/held_ball.hpp"

namespace trundle::precise {

void place_ball(const Body& ball, const Model& model, const Coordinates& at, FrictionMode mode,
                Mover& mover) {
  const bool is_balanced = ball.is_balanced();
  mover.place = mover.centre = at.place;
  mover.velocity = mover.place_rate = at.velocity;
  mover.spin = at.spin;
  mover.rotation = normalized(at.rotation);
  mover.lever = is_balanced ? Vec3{} : rotate(mover.rotation, ball.centre_of_mass);
  mover.inertia = is_balanced ? ball.inertia : rotate(mover.rotation, ball.inertia);
  mover.force = mover.torque = mover.surface_force = mover.acceleration = mover.spin_rate = {};
  if (const Surface* surface = holder_of(ball, model)) return place_held_ball(ball, *surface, mode, mover);
  mover.hold.reset();
  mover.mobility = ball.fixed || ball.radius == 0 ? Matrix3{} : inverse(mover.inertia);
}

void accelerate(const Body& ball, const Model& model, FrictionMode mode, Mover& mover) {
  if (ball.fixed) return;
  if (mover.hold) return accelerate_held_ball(ball, model, mode, mover);
  const Vec3 &spin = mover.spin, &lever = mover.lever;
  mover.spin_rate =
      mover.mobility * (mover.torque - cross(lever, mover.force) - cross(spin, mover.inertia * spin));
  mover.acceleration = model.world.gravity + mover.force / ball.mass - cross(mover.spin_rate, lever) -
                       cross(spin, cross(spin, lever));
}

Coordinates coordinates_of(const Body& ball, const Model& model) {
  Coordinates at{ball.position, ball.rotation, ball.velocity, ball.spin};
  const Surface* surface = holder_of(ball, model);
  if (surface == nullptr) return at;
  at.place = nearest_on(surface->shape, 0, surface->motion.start.to_local(ball.position)).point;
  Mover mover{};
  place_ball(ball, model, at, {}, mover);
  // An impulse at the point of contact keeps the angular momentum about that point.
  const Vec3 arm = mover.centre + mover.lever - mover.hold->point;
  at.spin += mover.mobility * (ball.mass * cross(arm, ball.velocity - mover.velocity));
  return at;
}

double felt_inverse_mass(const Body& ball, const Mover& mover, const Vec3& push) {
  if (ball.fixed) return 0;
  const Vec3 point = cross(mover.hold ? ball.radius * mover.hold->normal : mover.lever, push);
  const double from_turning = dot(point, mover.mobility * point);
  // Pushed straight into its surface a held ball does not give at all, but dashpots need a finite mass.
  return mover.hold ? max(from_turning, 1e-3 / ball.mass) : 1 / ball.mass + from_turning;
}

double kinetic_energy(const Body& ball, const Mover& mover) {
  return 0.5 * (ball.mass * length_squared(mover.velocity + cross(mover.spin, mover.lever)) +
                dot(mover.spin, mover.inertia * mover.spin));
}

}  // namespace trundle::precise
