// The viscous force against slip, on a ball with no other friction.
#include "app/proofs/ball_on_ground.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

using Ball = BallOnGround;

// From a slip of 1 m/s.
Reading slip_after(const Lab& lab, double damping, double step, double time) {
  const Ball ball{.contact = {{"slip_damping", damping}},
                  .velocity = {2, 0, 0},
                  .spin = {0, 1 / Ball::kArm, 0},
                  .step = step};
  const BodyState now = ball.after(lab, time);
  return {now.velocity[0] - Ball::kArm * now.spin[1],
          std::exp(-(1 + 1 / Ball::kTurning) * damping * Ball::kGravity * time)};
}

Evidence decays(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 1, 11), {"slip", "m/s"}, 2e-4,
               [&](double time) { return slip_after(lab, 0.1, 1e-4, time); });
}

Evidence decay_converges(Lab& lab) {
  return converges(1, 5e-3, {"error of the slip", "m/s"},
                   [&](double step) { return slip_after(lab, 0.1, step, 0.5).error(); });
}

Evidence ends_rolling(Lab& lab) {
  return equal(cases(20), {"error of the last velocity", "m/s"}, 1e-10, [&](double) {
    const Ball ball{.contact = {{"slip_damping", lab.uniform(1, 5)}},
                    .velocity = 2.0 * lab.direction_across(Ball::kUp),
                    .spin = 30.0 * lab.direction()};
    return Reading{length(vec(ball.after(lab, 1).velocity) - ball.rolling_velocity()), 0};
  });
}

Evidence none_and_strong(Lab& lab) {
  return equal({{"slip_damping", "s/m"}, {0, 100}}, {"slip after 0.1 s", "m/s"}, 1e-12,
               [&](double damping) { return slip_after(lab, damping, 1e-4, 0.1); });
}

}  // namespace

std::vector<Law> slip_damping_laws() {
  return {{"slip-damping",
           {"slip decays as exp(-(7/2) s g t)", decays},
           {"the slip is first order in the step, as the force sees it half a step late", decay_converges},
           {"any throw ends rolling with the angular momentum about the contact that it had", ends_rolling},
           {"a coefficient of 0 changes nothing, and a strong one leaves no slip", none_and_strong}}};
}

}  // namespace trundle::proofs
