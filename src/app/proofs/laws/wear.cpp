// Archard's law, on the ground under a ball that skids.
#include "app/proofs/ball_on_ground.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

constexpr double kWearCoefficient = 1e-9;  // m^2/N.

// The volume over the coefficient and the ball's weight, which is the distance that its skin has slid.
double slid_by_wear(const Lab& lab, BallOnGround ball, double time) {
  ball.ground = {{"wear", kWearCoefficient}};
  Simulation simulation = ball.start(lab);
  simulation.advance_to(time);
  return simulation.surface_loads()[0].worn /
         (kWearCoefficient * BallOnGround::kMass * BallOnGround::kGravity);
}

double slip_slowing(double friction) {
  return friction * BallOnGround::kGravity * (1 + 1 / BallOnGround::kTurning);
}

Evidence wears_while_it_skids(Lab& lab) {
  const BallOnGround ball{.contact = {{"friction", 0.2}}, .velocity = {3, 0, 0}};
  return equal(evenly({"time", "s"}, 0, 0.8, 17), {"volume over k N", "m"}, 1e-5, [&](double time) {
    const double skid = min(time, 3 / slip_slowing(0.2));
    return Reading{slid_by_wear(lab, ball, time), 3 * skid - slip_slowing(0.2) * square(skid) / 2};
  });
}

// Only the step in which the skid ends has an error. It depends on where in that step, so the worst is taken.
Evidence wear_converges(Lab& lab) {
  return converges(2, 8e-3, {"error of the volume over k N", "m"}, [&](double step) {
    double worst = 0;
    for (int eighth = 0; eighth < 8; ++eighth) {
      const double time = 0.4 + step * eighth / 8, speed = slip_slowing(0.2) * time;
      const BallOnGround ball{.contact = {{"friction", 0.2}}, .velocity = {speed, 0, 0}, .step = step};
      worst = max(worst, abs(slid_by_wear(lab, ball, 0.48) - speed * time / 2));
    }
    return worst;
  });
}

Evidence follows_the_heat(Lab& lab) {
  return equal(cases(20), {"volume times mu / k, against the energy lost", "J"}, 1e-3, [&](double) {
    const double friction = lab.uniform(0.3, 1);
    const BallOnGround ball{.contact = {{"friction", friction}},
                            .velocity = 2.0 * lab.direction_across(BallOnGround::kUp),
                            .spin = 30.0 * lab.direction()};
    const Vec3 slip = ball.velocity + BallOnGround::kArm * cross(BallOnGround::kUp, ball.spin);
    return Reading{friction * BallOnGround::kMass * BallOnGround::kGravity * slid_by_wear(lab, ball, 1),
                   0.5 * BallOnGround::kMass * length_squared(slip) / (1 + 1 / BallOnGround::kTurning)};
  });
}

Evidence rolling_and_gliding(Lab& lab) {
  return equal({{"share of the speed that is slip"}, {0, 1e-6, 1}}, {"volume over k N after 1 s", "m"}, 1e-10,
               [&](double share) {
                 BallOnGround ball = BallOnGround::rolling({}, {1 - share, 0, 0});
                 ball.velocity.x = 1;
                 return Reading{slid_by_wear(lab, ball, 1), share};
               });
}

}  // namespace

std::vector<Law> wear_laws() {
  return {{"wear",
           {"a skidding ball wears off k N times the distance that its skin slides", wears_while_it_skids},
           {"the volume is second order in the step", wear_converges},
           {"any throw wears off k / mu times the energy that friction takes", follows_the_heat},
           {"rolling wears nothing, and gliding without friction as much as any slip", rolling_and_gliding}}};
}

}  // namespace trundle::proofs
