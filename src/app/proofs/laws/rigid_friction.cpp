// Friction in a lasting contact with a surface.
#include "app/proofs/ball_on_ground.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

using Ball = BallOnGround;

constexpr double kGravity = Ball::kGravity;
constexpr double kRounding = 1e-10;

Sweep steps() { return geometrically({"step", "s"}, 1e-2, 1e-4, 3); }

// The most that `part` of the motion ever grows or turns back, plus what is left of it after two seconds.
double unrest(const Lab& lab, const Ball& ball, Vector BodyState::* part) {
  Simulation simulation = ball.start(lab);
  const Vec3 first = vec(ball_at(simulation, 0).*part);
  double before = length(first), worst = 0;
  while (simulation.time() < 2) {
    const double now =
        dot(vec(ball_at(simulation, simulation.time() + ball.step).*part), first) / length(first);
    worst = max(worst, max(now - before, -now));
    before = now;
  }
  return worst + abs(before);
}

Evidence slides_then_rolls(Lab& lab) {
  const Ball ball{.contact = {{"friction", 0.2}}, .velocity = {3, 0, 0}};
  return equal(evenly({"time", "s"}, 0, 0.8, 17), {"speed", "m/s"}, kRounding, [&](double time) {
    return Reading{ball.after(lab, time).velocity[0],
                   max(3 - 0.2 * kGravity * time, ball.rolling_velocity().x)};
  });
}

Evidence slides_exactly(Lab& lab) {
  return equal(steps(), {"distance after 0.4 s", "m"}, kRounding, [&](double step) {
    const Ball ball{.contact = {{"friction", 0.2}}, .velocity = {3, 0, 0}, .step = step};
    return Reading{ball.after(lab, 0.4).position[0], 3 * 0.4 - 0.2 * kGravity * square(0.4) / 2};
  });
}

Evidence ends_rolling(Lab& lab) {
  return equal(cases(30), {"error of the last velocity", "m/s"}, kRounding, [&](double) {
    const Ball ball{.contact = {{"friction", lab.uniform(0.2, 2)}},
                    .velocity = 2.0 * lab.direction_across(Ball::kUp),
                    .spin = 30.0 * lab.direction()};
    return Reading{length(vec(ball.after(lab, 1).velocity) - ball.rolling_velocity()), 0};
  });
}

Evidence grips_a_slope(Lab& lab) {
  constexpr double kSlope = 0.5, kNeeded = kSlope * Ball::kTurning / (1 + Ball::kTurning);
  const Sweep sweep{{"friction over the least that grips"}, {0, 0.999, 1, 1.001, 10}};
  return equal(sweep, {"speed after 1 s", "m/s"}, kRounding, [&](double share) {
    const Ball ball{.contact = {{"friction", share * kNeeded}}, .slope = kSlope};
    return Reading{ball.after(lab, 1).velocity[0], kGravity * (kSlope - min(share, 1.0) * kNeeded)};
  });
}

Ball rolling(double mu, const Vec3& velocity) {
  return Ball::rolling({{"friction", 10}, {"rolling_friction", mu}}, velocity);
}

// From the torque mu r N about the contact; nearly (5/7) mu g.
double slowing(double mu) { return mu * kGravity * (Ball::kRadius / Ball::kArm) / (1 + Ball::kTurning); }

Evidence rolls_to_rest(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 2, 21), {"speed", "m/s"}, kRounding, [&](double time) {
    return Reading{rolling(0.1, {1, 0, 0}).after(lab, time).velocity[0], max(0.0, 1 - slowing(0.1) * time)};
  });
}

// Only the step in which the ball stops has an error. It depends on where in that step, so the worst is
// taken.
Evidence distance_converges(Lab& lab) {
  return converges(2, 8e-3, {"error of the distance", "m"}, [&](double step) {
    double worst = 0;
    for (int eighth = 0; eighth < 8; ++eighth) {
      const double time = 0.8 + step * eighth / 8, speed = slowing(0.1) * time;
      Ball ball = rolling(0.1, {speed, 0, 0});
      ball.step = step;
      worst = max(worst, abs(ball.after(lab, 1).position[0] - speed * time / 2));
    }
    return worst;
  });
}

Evidence never_rolls_back(Lab& lab) {
  return equal(cases(30), {"speed gained, reversed or left", "m/s"}, 0, [&](double) {
    const Vec3 heading = lab.direction_across(Ball::kUp);
    const double speed = lab.log_uniform(1e-3, 1);
    Ball ball = rolling(lab.uniform(0.1, 0.5), speed * heading);
    ball.step = lab.uniform(1e-3, 1e-2);
    return Reading{unrest(lab, ball, &BodyState::velocity), 0};
  });
}

Evidence holds_on_a_slope(Lab& lab) {
  constexpr double kSteepest = 0.1 * Ball::kRadius / Ball::kArm;
  const Sweep sweep{{"slope over the steepest that holds"}, {0, 0.5, 0.999, 1.001, 2}};
  return equal(sweep, {"distance after 1 s", "m"}, kRounding, [&](double share) {
    Ball ball = rolling(0.1, {});
    ball.slope = share * kSteepest;
    return Reading{ball.after(lab, 1).position[0], max(0.0, share - 1) * slowing(0.1) / 2};
  });
}

Ball twisting(double mu, double spin) {
  return {.contact = {{"twisting_friction", mu}}, .spin = {0, 0, spin}};
}

double twist_slowing(double mu) {
  const double patch = std::sqrt(Ball::kRadius * Ball::kDepth);
  return 3 * kPi / 16 * patch * mu * Ball::kMass * kGravity / Ball::kInertia;
}

Evidence twists_to_rest(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 2, 21), {"spin", "rad/s"}, kRounding, [&](double time) {
    return Reading{twisting(0.5, 11).after(lab, time).spin[2], max(0.0, 11 - twist_slowing(0.5) * time)};
  });
}

Evidence twists_exactly(Lab& lab) {
  return equal(steps(), {"angle after 0.4 s", "rad"}, kRounding, [&](double step) {
    Ball ball = twisting(0.5, 11);
    ball.step = step;
    const auto rotation = ball.after(lab, 0.4).rotation;
    return Reading{2 * std::atan2(rotation[3], rotation[0]), 11 * 0.4 - twist_slowing(0.5) * square(0.4) / 2};
  });
}

Evidence never_twists_back(Lab& lab) {
  return equal(cases(30), {"spin gained, reversed or left", "rad/s"}, 0, [&](double) {
    const double spin = lab.uniform(-5, 5);
    Ball ball = twisting(lab.uniform(0.3, 2), spin);
    ball.step = lab.uniform(1e-3, 1e-2);
    return Reading{unrest(lab, ball, &BodyState::spin), 0};
  });
}

Evidence free_and_locked(Lab& lab) {
  return equal(
      {{"twisting_friction"}, {0, 1e-6, 1e6}}, {"spin after 10 ms", "rad/s"}, kRounding, [&](double mu) {
        return Reading{twisting(mu, 11).after(lab, 0.01).spin[2], max(0.0, 11 - twist_slowing(mu) * 0.01)};
      });
}

}  // namespace

std::vector<Law> rigid_friction_laws() {
  return {
      {"sliding-rigid",
       {"a sliding ball slows at mu g, until it rolls at 5/7 of its speed", slides_then_rolls},
       {"the distance that it slides is exact at any step", slides_exactly},
       {"any throw ends rolling with the angular momentum about the contact that it had", ends_rolling},
       {"on a slope it slips just below mu = (2/7) tan(angle), and rolls from there on", grips_a_slope}},
      {"rolling-rigid",
       {"a rolling ball slows at (5/7) mu g, and stops", rolls_to_rest},
       {"the distance to rest is second order in the step", distance_converges},
       {"at any speed and step it never speeds up or reverses, and ends at exactly zero", never_rolls_back},
       {"it does not creep on a slope just below mu, and rolls just above", holds_on_a_slope}},
      {"twisting-rigid",
       {"a spin about the normal slows under the torque (3 pi / 16) a mu N, and stops", twists_to_rest},
       {"the angle that it turns is exact at any step", twists_exactly},
       {"at any spin and step it never speeds up or reverses, and ends at exactly zero", never_twists_back},
       {"a coefficient of 0 changes nothing, and a huge one stops it dead", free_and_locked}}};
}

}  // namespace trundle::proofs
