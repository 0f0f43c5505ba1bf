#include "state/rigid_body.hpp"

#include "collision/convex/convex.hpp"

#include "core/math/free_rotation.hpp"

namespace trundle {
namespace {

// Across its rail a body feels infinitely heavy. The dashpots need a mass, and take at most this many times
// its own.
constexpr double kHeaviestFeel = 100;

double resistance_factor(const Body& body) {
  if (body.radius == 0) return 0;
  return laws::rolling_friction_from_resistance(
      1, body.solid
             ? body.solid->rolling_inertia_ratio(body.inertia, body.mass).value_or(laws::kSolidInertiaRatio)
             : trace(body.inertia) / 3 / (body.mass * square(body.radius)));
}

}  // namespace

RigidBody::RigidBody(const Body& body)
    : shape_(placed(body)),
      inverse_mass_(body.fixed ? 0 : 1 / body.mass),
      resistance_factor_(resistance_factor(body)) {
  if (body.rail) rail_axis_ = body.rail->axis;
  if (!body.fixed && !body.rail) {
    inverse_inertia_ = own_inverse_inertia_ = inverse(body.inertia);
    most_inverse_inertia_ = 1 / eigenvalues(body.inertia)[0];
    tumbles_ = body.inertia != diagonal(body.inertia.x.x);
  }
  turn_to(body);
}

RigidBody::RigidBody(double inverse_mass, const Matrix3& inverse_inertia)
    : inverse_mass_(inverse_mass), tumbles_(true), inverse_inertia_(inverse_inertia) {}

void RigidBody::place_shape(const Body& body) {
  shape_.pose.rotation = body.rotation;
  if (body.centre_of_mass != Vec3{}) centre_of_mass_ = rotate(body.rotation, body.centre_of_mass);
}

void RigidBody::turn_to(const Body& body) {
  place_shape(body);
  if (tumbles_) inverse_inertia_ = rotate(body.rotation, own_inverse_inertia_);
}

double RigidBody::rolling_friction(const PairLaw& pair) const {
  if (!pair.keys.rolling) return 0;
  return pair.keys.rolling->value * (pair.keys.rolling->is_resistance ? resistance_factor_ : 1);
}

double RigidBody::mobility_to(const Vec3& force, const Vec3& torque) const {
  if (rail_axis_)
    return inverse_mass_ * max(square(dot(force, *rail_axis_)), length_squared(force) / kHeaviestFeel);
  return inverse_mass_ * length_squared(force) +
         inverse_inertia_about(torque - cross(centre_of_mass_, force));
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

Motion RigidBody::kicked(const Body& body, Load& load, const Vec3& gravity, const Clock& clock) const {
  if (body.fixed) return {};
  if (body.rail) {
    const auto& [axis, rest, stiffness, damping] = *body.rail;
    load.elastic -= (stiffness * dot(body.position - rest, axis)) * axis;
    // The dashpot acts on the velocity of this instant, which it helps to make.
    const Vec3 undamped =
        body.velocity + clock.lag() * (inverse_mass_ * (load.elastic + load.lossy) + gravity);
    load.lossy -= (damping * dot(undamped, axis) / (1 + clock.lag() * inverse_mass_ * damping)) * axis;
  }
  const double kick = clock.kick();
  const Motion change = response(load.elastic + load.lossy, load.torque + elastic_torque_);
  const Vec3 fall = body.rail ? dot(gravity, body.rail->axis) * body.rail->axis : gravity;
  return {body.velocity + kick * (change.velocity + fall), body.spin + kick * change.spin};
}

[[gnu::flatten]] Vec3 RigidBody::drift(Body& body, double step) {
  elastic_torque_ = {};
  if (body.spin == Vec3{}) {
    body.position += step * body.velocity;
    return body.velocity;
  }
  const Vec3 before = centre_of_mass_, velocity = body.velocity + cross(body.spin, before);
  if (tumbles_) {
    const FreeRotation<double> turned =
        rotate_freely(body.inertia, own_inverse_inertia_, body.rotation, body.spin, step);
    body.rotation = turned.rotation;
    body.spin = turned.spin;
    inverse_inertia_ = turned.inverse_inertia;
  } else {
    body.rotation = renormalized(rotation_by(step * body.spin) * body.rotation);
  }
  place_shape(body);
  const Vec3 stride = step * velocity - (centre_of_mass_ - before);
  body.position += stride;
  body.velocity = velocity - cross(body.spin, centre_of_mass_);
  return (1 / step) * stride;
}

void RigidBody::add_totals(const World& world, const Body& body, Sphere whole, const Motion& now,
                           Totals& totals) const {
  whole.inverse_inertia = 0;
  add_sphere(world, whole, {now.velocity + cross(now.spin, centre_of_mass_), {}}, totals);
  if (body.fixed) return;
  const Vec3 spin = rotate(inverse(body.rotation), now.spin);
  totals.kinetic += 0.5 * dot(spin, body.inertia * spin);
  totals.potential -= body.mass * dot(world.gravity, centre_of_mass_);
  if (body.rail)
    totals.elastic +=
        0.5 * body.rail->stiffness * square(dot(body.position - body.rail->rest, body.rail->axis));
}

}  // namespace trundle
