#include "solvers/steps/lengthening.hpp"

#include "contact/surface_force.hpp"
#include "solvers/steps/choose_step.hpp"

namespace trundle {
namespace {

// Of a contact's swing, in radians a step. The first two make 200 steps of a Hertz impact and 400 of a linear
// one, twice what the scene's quickest impact gets.
constexpr double kHertzAngle = 0.02, kLinearAngle = 0.008, kQuietAngle = 0.2;
// A contact is quiet if it swings by less than this share of its depth. In a bounce it is 2/3 or more.
constexpr double kQuietSwing = 0.3;
// A ball that rolls steadily on a plane has no swing to follow, and its step need only be stable, as it is
// to 2.
constexpr double kSteadySwing = 1e-3, kSteadyAngle = 0.8;
constexpr double kRollingSlip =
    0.02;  // Of its speed. It is not 0, since a ball that sinks in has a shorter lever.
constexpr double kStrideInRadii = 0.1;
// One tick is always safe, so an impact is not looked at in every one of its steps.
constexpr std::uint32_t kHeldSteps = 7;

// Two things that touch, or may. Speed and acceleration are those of the depth, which is below 0 for a gap.
struct Approach {
  const PairLaw& pair;
  double radius, inverse_mass;
  double depth, speed, acceleration;

  [[nodiscard]] double rate_at(double at) const {
    return sqrt(pair.spring(radius, at).stiffness * inverse_mass);
  }
  [[nodiscard]] double damping() const {
    return pair.damping_ratio * max(1.0, pair.keys.tangential_damping.value_or(1));
  }
  // Hunt and Crossley's dashpot grows with the load that it carries, here as an acceleration.
  [[nodiscard]] double step_for_load(double load) const {
    return pair.features.hunt_crossley ? 0.5 * laws::kLeastApproachSpeed / (load * pair.law.damping)
                                       : kInfinity;
  }
};

// The step for an impact that will store `energy`, or be pressed in by the acceleration.
double impact_step(const Approach& approach, double energy) {
  const PairLaw& pair = approach.pair;
  if (pair.features.linear) return kLinearAngle / (approach.rate_at(1) * max(1.0, 0.5 * approach.damping()));
  const double at_one_metre = pair.spring(approach.radius, 1).force;
  const double pressed = 2.5 * max(0.0, approach.acceleration) / approach.inverse_mass;
  const double peak =
      max(std::pow(2.5 * energy / at_one_metre, 0.4), std::cbrt(square(pressed / at_one_metre)));
  return kHertzAngle / (approach.rate_at(peak) * max(1.0, 0.5 * approach.damping()));
}

// Half of the time until they touch, if the push toward each other were twice what it is.
double step_for_gap(const Approach& approach, double lag, double most) {
  const double gap = -approach.depth, push = 2 * max(0.0, approach.acceleration);
  const double speed = approach.speed + push * lag;
  if (2 * most * (speed + push * most) <= gap) return most;
  const double arrival = sqrt(speed * speed + 2 * push * gap);
  const double wait = speed > 0 ? 2 * gap / (speed + arrival) : (arrival - speed) / push;
  return min(most, max(0.5 * wait, impact_step(approach, 0.5 * square(arrival) / approach.inverse_mass)));
}

double step_for_contact(const Approach& approach, double gravity, double most, bool only_rolls = false) {
  const auto& [pair, radius, inverse_mass, depth, speed, acceleration] = approach;
  const laws::NormalSpring<double> spring = pair.spring(radius, depth);
  const double rate_squared = spring.stiffness * inverse_mass;
  const double swing = square(speed) * rate_squared + square(acceleration),
               load = square(depth * rate_squared);
  if (swing < square(kQuietSwing) * load) {
    const double angle = only_rolls && swing < square(kSteadySwing) * load ? kSteadyAngle : kQuietAngle;
    return min(min(most, approach.step_for_load(spring.force * inverse_mass)),
               angle / (sqrt(rate_squared) * max(1.0, 2 * approach.damping())));
  }
  const double energy = laws::spring_energy(pair.law, spring, depth) + 0.5 * square(speed) / inverse_mass;
  return min(min(most, approach.step_for_load(gravity)), impact_step(approach, energy));
}

// Exact if it slows evenly. Steps shorten toward a stop, so that its time is known to a tick.
double time_to_stop(const Motion& motion, const Motion& acceleration, double radius) {
  const auto weighed = [&](const Motion& other) {
    return dot(motion.velocity, other.velocity) + square(radius) * dot(motion.spin, other.spin);
  };
  const double size = weighed(motion), slowing = -weighed(acceleration);
  return slowing > 0 && size > square(kStill) ? size / slowing : kInfinity;
}

}  // namespace

void Lengthening::restart(const Clock& clock, bool keeps_ticks) {
  own_.longest = keeps_ticks ? 0 : longest_step(model_, clock.time(), clock.tick(), bodies_.all);
  double least_radius = kInfinity;
  for (const Body& ball : bodies_.all) {
    if (ball.radius > 0) least_radius = min(least_radius, ball.radius);
  }
  own_.foresight = own_.longest >= 2 * clock.tick() ? kStrideInRadii * least_radius : 0;
  own_.held_for = kHeldSteps;
}

bool Lengthening::looks_after(const Clock& clock) {
  if (own_.held_for > 0) {
    --own_.held_for;
    return false;
  }
  const double per_kick = 1 / clock.kick();
  accelerations_.resize(bodies_.size());
  for (std::size_t i = 0; i < bodies_.size(); ++i)
    accelerations_[i] = {per_kick * (bodies_.next(i).velocity - bodies_.all[i].velocity),
                         per_kick * (bodies_.next(i).spin - bodies_.all[i].spin)};
  return true;
}

double Lengthening::allowed_by_surfaces(const StepContext& context, std::size_t ball, double most) const {
  const BodyDynamics& own = bodies_.dynamics[ball];
  const Sphere sphere = bodies_.sphere(ball);
  const auto approach = [&](const SurfacePlace& place) {
    const Surface& surface = model_.surfaces[place.surface];
    return Approach{model_.materials.pair(sphere.material, surface.material),
                    sphere.radius,
                    sphere.inverse_mass,
                    place.depth,
                    -parting_speed(context.surfaces.bodies[place.surface], context.clock, sphere, place),
                    -dot(accelerations_[ball].velocity, place.normal)};
  };
  for (const SurfaceContact& contact : own.contacts) {
    Motion along = relative_motion(context.surfaces.bodies[contact.surface], context.clock, sphere, contact);
    along.velocity = tangential(along.velocity, contact.normal);
    most = min(most, 0.5 * (time_to_stop(along, accelerations_[ball], sphere.radius) - context.clock.lag()));
    const Vec3 slip = along.velocity - sphere.radius * cross(along.spin, contact.normal);
    const bool only_rolls = own.contacts.size() == 1 && !context.surfaces.bodies[contact.surface].moves &&
                            std::holds_alternative<PlaneShape>(model_.surfaces[contact.surface].shape) &&
                            length_squared(slip) < square(kRollingSlip) * length_squared(along.velocity);
    most = step_for_contact(approach(contact), length(model_.world.gravity), most, only_rolls);
  }
  if (own.faces.size() == own.contacts.size()) return most;
  for (std::uint32_t k = 0; k < own.faces.size(); ++k) {
    const Face& face = own.faces[k];
    const ContactPoint near = context.surfaces.set_of(own.faces).nearest(k, sphere.position, sphere.radius);
    if (near.depth > 0) continue;
    Approach coming =
        approach({.normal = near.normal, .depth = near.depth, .shift = face.shift, .surface = face.surface});
    const Surface& surface = model_.surfaces[face.surface];
    coming.acceleration += square(surface.motion.shake_rate) * length(surface.motion.shake_amplitude);
    // A hollow or a surface that turns may curve up to meet the ball.
    if (!std::holds_alternative<PlaneShape>(surface.shape) || surface.motion.moves()) {
      const Vec3 ground = context.surfaces.bodies[face.surface].now.at(near.point + face.shift, near.normal);
      coming.acceleration += length_squared(sphere.motion.velocity - ground) / sphere.radius;
    }
    most = step_for_gap(coming, context.clock.lag(), most);
  }
  return most;
}

double Lengthening::allowed_by_pair(const Clock& clock, std::size_t i, std::size_t j, double most) const {
  const Sphere a = bodies_.sphere(i), b = bodies_.sphere(j);
  const Vec3 offset = model_.world.cell.shortest(a.position - b.position);
  const double distance = length(offset), depth = a.radius + b.radius - distance;
  if (depth < -2 * own_.foresight) return most;
  const Approach approach{model_.materials.pair(a.material, b.material),
                          laws::reduced_radius(a.radius, b.radius),
                          a.inverse_mass + b.inverse_mass,
                          depth,
                          dot(b.motion.velocity - a.motion.velocity, offset) / distance,
                          dot(accelerations_[j].velocity - accelerations_[i].velocity, offset) / distance};
  return depth > 0 ? step_for_contact(approach, length(model_.world.gravity), most)
                   : step_for_gap(approach, clock.lag(), most);
}

[[gnu::flatten]] std::uint64_t Lengthening::choose(const StepContext& context, double top_speed,
                                                   double stop) {
  const Clock& clock = context.clock;
  double top_acceleration = 0;
  for (const Motion& acceleration : accelerations_)
    top_acceleration = max(top_acceleration, length_squared(acceleration.velocity));
  const double speed = top_speed + 2 * sqrt(own_.foresight * sqrt(top_acceleration));
  double most = min(min(own_.longest, own_.foresight / speed), stop - clock.time() + 0.5 * clock.tick());

  for (const BodyPair& pair : bodies_.pairs) most = allowed_by_pair(clock, pair.body, pair.other, most);
  for (std::size_t i = 0; i < bodies_.size() && most >= 2 * clock.tick(); ++i)
    most = allowed_by_surfaces(context, i, most);
  if (most >= 2 * clock.tick()) return static_cast<std::uint64_t>(most / clock.tick());
  own_.held_for = kHeldSteps;
  return 1;
}

}  // namespace trundle
