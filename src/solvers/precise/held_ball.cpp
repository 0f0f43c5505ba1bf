#include "solvers/precise/held_ball.hpp"

#include "collision/patch.hpp"
#include "laws/elastic_friction.hpp"

namespace trundle::precise {
namespace {

using Rolling = FrictionMode::Rolling;
using Twisting = FrictionMode::Twisting;

const PairLaw& law_of_hold(const Body& ball, const Model& model) {
  return model.materials.pair(ball.material, holder_of(ball, model)->material);
}

// What is stuck is exactly still, whatever rounding has left in the coordinates.
Vec3 allowed_spin(FrictionMode mode, const Vec3& spin, const Vec3& normal) {
  const bool twists = mode.twisting != Twisting::kStuck;
  if (mode.rolling == Rolling::kStuck) return twists ? dot(spin, normal) * normal : Vec3{};
  return twists ? spin : tangential(spin, normal);
}

// The rate of the point of contact, in the patch's own tangents, that moves the centre at `velocity`. It is
// not a number where the ball does not fit.
std::array<double, 2> tangent_rates(const Patch& patch, double radius, const Vec3& velocity) {
  const Vec3 first = patch.tangents[0] + radius * patch.turns[0],
             second = patch.tangents[1] + radius * patch.turns[1];
  const double area = dot(cross(first, second), patch.normal), scale = area > 0 ? 1 / area : std::nan("");
  return {scale * dot(cross(velocity, second), patch.normal),
          scale * dot(cross(first, velocity), patch.normal)};
}

// The ball does not sink, but its patch is that of a ball which does.
double depth_under(const PairLaw& pair, double radius, double load) {
  if (pair.features.formula) return pair.depth_under(radius, load, radius);
  return std::pow(load / pair.spring(radius, 1).force, 1 / pair.law.exponent);
}

void set_limits(const Body& ball, const PairLaw& pair, double normal_force, Hold& hold) {
  laws::ContactLaw<double> law = pair.law;
  if (pair.keys.rolling && pair.keys.rolling->is_resistance) {
    const double inertia_ratio = trace(ball.inertia) / (3 * ball.mass * square(ball.radius));
    law.rolling_friction = laws::rolling_friction_from_resistance(pair.keys.rolling->value, inertia_ratio);
  }
  const double depth = pair.features.twisting ? depth_under(pair, ball.radius, abs(normal_force)) : 0;
  const auto limits = laws::friction_limits<double>(law, pair.features,
                                                    {.depth = depth, .radius = ball.radius}, normal_force);
  hold.rolling_limit = limits.rolling;
  hold.twisting_limit = limits.twisting;
}

// The couple about the normal that keeps w.n at 0, while the normal turns and `torque` acts.
double twist_holding(const Mover& mover, const Vec3& torque, double drift) {
  const Vec3& n = mover.hold->normal;
  return -(drift + dot(n, mover.mobility * torque)) / dot(n, mover.mobility * n);
}

// When friction all but balances the torque on a ball that barely rolls, the direction of rolling snaps into
// line ever faster, and steps would have to follow. This couple slows that swing, and only in that state. It
// does no work, is 0 once the direction is in line, and changes the spin by about `least_spin`.
Vec3 easing_of_creep(const Mover& mover, bool twists, double least_spin) {
  const Hold& hold = *mover.hold;
  const Vec3 across = cross(hold.normal, mover.spin);
  const double rate = length(across);
  if (rate == 0) return {};
  const Vec3 side = across / rate,
             couple = twists ? side : side + twist_holding(mover, side, 0) * hold.normal;
  const double give = dot(side, mover.mobility * couple), braking = give * hold.rolling_limit;
  const double kept =
      rate / sqrt(least_spin * braking) + 30 * length(tangential(mover.spin_rate, hold.normal)) / braking;
  return kept < 1 ? ((kept - 1) * dot(mover.spin_rate, side) / give) * couple : Vec3{};
}

// Solves J w' = torque + M for w' and M, within the hold's limits.
void resist(FrictionMode mode, const Vec3& torque, double least_spin, Mover& mover) {
  Hold& hold = *mover.hold;
  const Vec3& n = hold.normal;
  const bool twists = mode.twisting != Twisting::kStuck;
  double twisting = mode.twisting == Twisting::kLeft ? -hold.twisting_limit : hold.twisting_limit;
  Vec3 rolling{};
  if (mode.rolling == Rolling::kMoving) {
    const Vec3 roll = tangential(mover.spin, n);
    rolling = (-hold.rolling_limit / max(length(roll), laws::kTiny)) * roll;
  } else if (mode.rolling != Rolling::kUnresisted) {
    mover.spin_rate = twists ? ((dot(torque, n) + twisting) / dot(n, hold.inertia * n)) * n : Vec3{};
    hold.couple = hold.inertia * mover.spin_rate - torque;
    hold.rolling_demand = length(tangential(hold.couple, n));
    if (mode.rolling == Rolling::kStuck) return;
    rolling = laws::cap(tangential(hold.couple, n), hold.rolling_limit);
  }
  if (!twists) twisting = twist_holding(mover, torque + rolling, dot(mover.spin, hold.normal_rate));
  hold.couple = rolling + twisting * n;
  mover.spin_rate = mover.mobility * (torque + hold.couple);
  if (mode.rolling != Rolling::kMoving) return;
  const Vec3 easing = easing_of_creep(mover, twists, least_spin);
  hold.couple += easing;
  mover.spin_rate += mover.mobility * easing;
}

Rolling next_rolling(Rolling rolling, const Mover& mover, double least_spin) {
  const Hold& hold = *mover.hold;
  const double rate = length(tangential(mover.spin, hold.normal));
  if (rolling == Rolling::kMoving && rate < least_spin) return Rolling::kStuck;
  if (rolling == Rolling::kStuck && hold.rolling_demand > hold.rolling_limit) return Rolling::kStarting;
  if (rolling != Rolling::kStarting) return rolling;
  // Both ways out lie a little beyond the way in, or rounding would switch to and fro.
  if (rate > 2 * least_spin) return Rolling::kMoving;
  return hold.rolling_demand < (1 - 1e-9) * hold.rolling_limit ? Rolling::kStuck : rolling;
}

Twisting next_twisting(Twisting twisting, const Mover& mover, double least_spin) {
  const Hold& hold = *mover.hold;
  if (twisting == Twisting::kUnresisted) return twisting;
  if (twisting == Twisting::kStuck) {
    const double demand = dot(hold.couple, hold.normal);
    return abs(demand) <= hold.twisting_limit ? twisting : demand < 0 ? Twisting::kLeft : Twisting::kRight;
  }
  const double onward = dot(mover.spin, hold.normal) * (twisting == Twisting::kLeft ? 1 : -1);
  return onward < -0.01 * least_spin ? Twisting::kStuck : twisting;
}

}  // namespace

void place_held_ball(const Body& ball, const Surface& surface, FrictionMode mode, Mover& mover) {
  const Pose& pose = surface.motion.start;
  const Patch patch = patch_at(surface.shape, mover.place);
  const Vec3 point = pose.to_world(patch.point), normal = pose.direction_to_world(patch.normal);
  mover.centre = point + ball.radius * normal;
  mover.spin = allowed_spin(mode, mover.spin, normal);
  mover.velocity = mode.rolling == Rolling::kStuck ? Vec3{} : ball.radius * cross(mover.spin, normal);
  const auto [first, second] =
      tangent_rates(patch, ball.radius, rotate(inverse(pose.rotation), mover.velocity));
  mover.place_rate = first * patch.tangents[0] + second * patch.tangents[1];
  mover.hold =
      Hold{.point = point,
           .normal = normal,
           .normal_rate = pose.direction_to_world(first * patch.turns[0] + second * patch.turns[1]),
           .inertia = mover.inertia + inertia_of_point(ball.mass, ball.radius * normal + mover.lever)};
  mover.mobility = inverse(mover.hold->inertia);
}

void accelerate_held_ball(const Body& ball, const Model& model, FrictionMode mode, Mover& mover) {
  Hold& hold = *mover.hold;
  const Vec3 &spin = mover.spin, up = ball.radius * hold.normal, arm = up + mover.lever;
  const Vec3 swerve = ball.radius * cross(spin, hold.normal_rate);
  const Vec3 bias = ball.mass * (swerve + cross(spin, cross(spin, mover.lever)) - model.world.gravity);
  const Vec3 torque =
      mover.torque + cross(up, mover.force) - cross(arm, bias) - cross(spin, mover.inertia * spin);
  hold.force = bias - mover.force;
  // A load makes the normal force depend on w', and so on the friction that it limits; but only weakly.
  for (int round = 0; round < 100; ++round) {
    const double assumed = hold.normal_force();
    if (mode != FrictionMode{}) set_limits(ball, law_of_hold(ball, model), assumed, hold);
    resist(mode, torque, negligible_rate(model.world), mover);
    hold.force = ball.mass * cross(mover.spin_rate, arm) + bias - mover.force;
    if (mode == FrictionMode{} || abs(hold.normal_force() - assumed) <= 1e-14 * length(hold.force)) break;
  }
  mover.acceleration = cross(mover.spin_rate, up) + swerve;
}

FrictionMode first_friction_mode(const Body& ball, const Model& model, const Mover& mover) {
  FrictionMode mode;
  if (!mover.hold) return mode;
  const laws::Features& features = law_of_hold(ball, model).features;
  if (features.rolling) mode.rolling = Rolling::kMoving;
  if (features.twisting) {
    const double twist = dot(mover.spin, mover.hold->normal);
    mode.twisting = abs(twist) < negligible_rate(model.world) ? Twisting::kStuck
                    : twist > 0                               ? Twisting::kLeft
                                                              : Twisting::kRight;
  }
  return mode;
}

FrictionMode next_friction_mode(FrictionMode mode, const Mover& mover, double least_spin) {
  if (mode == FrictionMode{}) return mode;
  return {next_rolling(mode.rolling, mover, least_spin), next_twisting(mode.twisting, mover, least_spin)};
}

double longest_rolling_step(FrictionMode mode, const Mover& mover) {
  if (mode.rolling != Rolling::kMoving || dot(mover.velocity, mover.acceleration) >= 0) return kInfinity;
  return 0.9 * length(mover.velocity) / length(tangential(mover.acceleration, mover.hold->normal));
}

}  // namespace trundle::precise
