#include "solvers/steps/rigid_body.hpp"

#include "collision/convex/convex.hpp"

namespace trundle {
namespace {

// Across its rail a body feels infinitely heavy. The dashpots need a mass, and take at most this many times
// its own.
constexpr double kHeaviestFeel = 100;

double resistance_factor(const Body& ball) {
  const auto factor = [&](double inertia, double radius) {
    return laws::rolling_friction_from_resistance(1, inertia / (ball.mass * square(radius))) * radius /
           ball.contact_radius();
  };
  if (!ball.solid) return ball.radius > 0 ? factor(trace(ball.inertia) / 3, ball.radius) : 0;
  if (ball.solid->is_clump()) return laws::rolling_friction_from_resistance(1, laws::kSolidInertiaRatio);
  const auto* cylinder = std::get_if<CylinderShape>(&ball.solid->shape());
  return cylinder != nullptr ? factor(ball.inertia.z.z, cylinder->radius) : 0;
}

}  // namespace

RigidBody::RigidBody(const Body& ball)
    : shape_(placed(ball)),
      inverse_mass_(ball.fixed ? 0 : 1 / ball.mass),
      resistance_factor_(resistance_factor(ball)) {
  if (ball.rail) rail_axis_ = ball.rail->axis;
  if (!ball.fixed && !ball.rail) {
    inverse_inertia_ = own_inverse_inertia_ = inverse(ball.inertia);
    most_inverse_inertia_ = 1 / eigenvalues(ball.inertia)[0];
    tumbles_ = ball.inertia != diagonal(ball.inertia.x.x);
  }
  turn_to(ball);
}

void RigidBody::turn_to(const Body& ball) {
  shape_.pose.rotation = ball.rotation;
  if (ball.centre_of_mass != Vec3{}) centre_of_mass_ = rotate(ball.rotation, ball.centre_of_mass);
  if (tumbles_) inverse_inertia_ = rotate(ball.rotation, own_inverse_inertia_);
}

double RigidBody::rolling_friction(const PairLaw& pair) const {
  if (!pair.keys.rolling || resistance_factor_ == 0) return 0;
  return pair.keys.rolling->value * (pair.keys.rolling->is_resistance ? resistance_factor_ : 1);
}

double RigidBody::inverse_mass_along(const Vec3& direction, const Vec3& lever) const {
  if (rail_axis_) return inverse_mass_ * max(square(dot(direction, *rail_axis_)), 1 / kHeaviestFeel);
  return inverse_mass_ + inverse_inertia_about(cross(lever - centre_of_mass_, direction));
}

laws::Mobility RigidBody::slip_mobility(const Vec3& lever, const Vec3& normal) const {
  const Vec3 u = any_perpendicular(normal), v = cross(normal, u);
  if (rail_axis_) {
    const double along_u = dot(u, *rail_axis_), along_v = dot(v, *rail_axis_);
    return {u, v, inverse_mass_ * square(along_u), inverse_mass_ * along_u * along_v,
            inverse_mass_ * square(along_v)};
  }
  const Vec3 about_u = cross(lever - centre_of_mass_, u), about_v = cross(lever - centre_of_mass_, v);
  const Vec3 from_u = turning(about_u);
  return {u, v, inverse_mass_ + dot(about_u, from_u), dot(about_v, from_u),
          inverse_mass_ + inverse_inertia_about(about_v)};
}

// With equal moments of inertia, a point gives way most across the line to the centre of mass.
double RigidBody::most_slip_mobility(const Vec3& lever, const Vec3& normal) const {
  if (rail_axis_) return inverse_mass_ * length_squared(tangential(*rail_axis_, normal));
  if (tumbles_) return slip_mobility(lever, normal).most();
  return inverse_mass_ + most_inverse_inertia_ * length_squared(lever - centre_of_mass_);
}

laws::Mobility RigidBody::rolling_mobility(const Vec3& normal) const {
  const Vec3 u = any_perpendicular(normal), v = cross(normal, u);
  return {u, v, inverse_inertia_about(u), dot(u, inverse_inertia_ * v), inverse_inertia_about(v)};
}

[[gnu::flatten]] Sphere RigidBody::proxy_sphere(const Sphere& whole, const Vec3& offset, double radius,
                                                const Vec3& normal) const {
  const Vec3 lever = offset - radius * normal;
  const double pressed = inverse_mass_along(normal, lever);
  const double rubbed = most_slip_mobility(lever, normal);
  return {whole.position + offset,
          {whole.motion.velocity + cross(whole.motion.spin, offset), whole.motion.spin},
          radius,
          pressed,
          max((rubbed - pressed) / square(radius), most_inverse_inertia_),
          whole.material};
}

Motion RigidBody::kicked(const Body& ball, Load& load, const Vec3& gravity, const Clock& clock) const {
  if (ball.fixed) return {};
  if (ball.rail) {
    const auto& [axis, rest, stiffness, damping] = *ball.rail;
    load.elastic -= (stiffness * dot(ball.position - rest, axis)) * axis;
    // The dashpot acts on the velocity of this instant, which it helps to make.
    const Vec3 undamped =
        ball.velocity + clock.lag() * (inverse_mass_ * (load.elastic + load.lossy) + gravity);
    load.lossy -= (damping * dot(undamped, axis) / (1 + clock.lag() * inverse_mass_ * damping)) * axis;
  }
  const double kick = clock.kick();
  const Motion change = response(load.elastic + load.lossy, load.torque + elastic_torque_);
  const Vec3 fall = ball.rail ? dot(gravity, ball.rail->axis) * ball.rail->axis : gravity;
  return {ball.velocity + kick * (change.velocity + fall), ball.spin + kick * change.spin};
}

[[gnu::flatten]] Vec3 RigidBody::drift(Body& ball, double step) {
  elastic_torque_ = {};
  if (ball.spin == Vec3{}) {
    ball.position += step * ball.velocity;
    return ball.velocity;
  }
  const Vec3 before = centre_of_mass_, velocity = ball.velocity + cross(ball.spin, before);
  if (tumbles_) {
    // Euler's equations by the midpoint rule, which keeps the energy; the angular momentum is kept as it is.
    Vec3 spin = rotate(inverse(ball.rotation), ball.spin);
    const Vec3 at_start = ball.inertia * spin, momentum = rotate(ball.rotation, at_start);
    Vec3 midway = at_start;
    for (int round = 0; round < 3; ++round) {
      midway = at_start - (0.5 * step) * cross(spin, midway);
      spin = own_inverse_inertia_ * midway;
    }
    ball.rotation = renormalized(ball.rotation * rotation_by(step * spin));
    turn_to(ball);
    ball.spin = inverse_inertia_ * momentum;
  } else {
    ball.rotation = renormalized(rotation_by(step * ball.spin) * ball.rotation);
    turn_to(ball);
  }
  const Vec3 stride = step * velocity - (centre_of_mass_ - before);
  ball.position += stride;
  ball.velocity = velocity - cross(ball.spin, centre_of_mass_);
  return (1 / step) * stride;
}

void RigidBody::add_totals(const World& world, const Body& ball, Sphere whole, const Motion& now,
                           Totals& totals) const {
  whole.inverse_inertia = 0;
  add_sphere(world, whole, {now.velocity + cross(now.spin, centre_of_mass_), {}}, totals);
  if (ball.fixed) return;
  const Vec3 spin = rotate(inverse(ball.rotation), now.spin);
  totals.kinetic += 0.5 * dot(spin, ball.inertia * spin);
  totals.potential -= ball.mass * dot(world.gravity, centre_of_mass_);
  if (ball.rail)
    totals.elastic +=
        0.5 * ball.rail->stiffness * square(dot(ball.position - ball.rail->rest, ball.rail->axis));
}

}  // namespace trundle
