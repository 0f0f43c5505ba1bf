// Springs between bodies.
#include "app/proofs/cloud.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

constexpr double kMass = 1, kStiffness = 100, kLength = 1;

// A point on the x axis, tied to a fixed one at the origin.
Simulation tethered(const Lab& lab, double step, double x, double speed, const Keys& spring) {
  return lab.simulate(
      Keys{{"world.step", step}} + point("a", kMass, {x, 0, 0}, {speed, 0, 0}) + point("b", kMass, {}, {}) +
      Keys{{"ball.b.fixed", true}} +
      within("spring.0",
             Keys{{"between", {"a", "b"}}, {"stiffness", kStiffness}, {"length", kLength}} + spring));
}

Reading stretch(const Lab& lab, double step, double time) {
  constexpr double kDamping = 2, kStretch = 0.1, kDecay = kDamping / (2 * kMass);
  const double rate = std::sqrt(kStiffness / kMass - square(kDecay));
  Simulation simulation = tethered(lab, step, kLength + kStretch, 0, {{"damping", kDamping}});
  return {
      ball_at(simulation, time).position[0] - kLength,
      kStretch * std::exp(-kDecay * time) * (std::cos(rate * time) + kDecay / rate * std::sin(rate * time))};
}

Evidence swings(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 2, 41), {"stretch", "m"}, 1e-7,
               [&](double time) { return stretch(lab, 1e-4, time); });
}

Evidence swing_converges(Lab& lab) {
  return converges(2, 5e-3, {"error of the stretch", "m"},
                   [&](double step) { return stretch(lab, step, 0.8).error(); });
}

Evidence keeps_momenta(Lab& lab) {
  return equal(cases(20), {"change of momentum and angular momentum, in SI"}, 1e-10, [&](double) {
    Keys keys = random_cloud(lab);
    for (int i = 0; i < kCloudSize; ++i) {
      keys = keys + within("spring." + cloud_name(i), {{"between", {cloud_name(i), cloud_name(i + 1)}},
                                                       {"stiffness", lab.uniform(10, 100)},
                                                       {"length", lab.uniform(0.5, 2)},
                                                       {"damping", lab.uniform(0, 2)}});
    }
    return Reading{change_of_momenta(lab.simulate(keys)), 0};
  });
}

// Thrown from its rest length at 1 m/s, the point comes back at that speed, or keeps what the spring has not
// taken.
Evidence breaks(Lab& lab) {
  const double peak = std::sqrt(kStiffness * kMass), half_period = kPi * std::sqrt(kMass / kStiffness);
  const Sweep sweep{{"breaks_at over the peak tension"}, {1e-9, 0.5, 0.999, 1.001, 1e9}};
  return equal(sweep, {"velocity after half a swing", "m/s"}, 1e-4, [&](double share) {
    Simulation simulation = tethered(lab, 1e-5, kLength, 1, {{"breaks_at", share * peak}});
    return Reading{ball_at(simulation, half_period).velocity[0],
                   share > 1 ? -1 : std::sqrt(1 - square(share))};
  });
}

}  // namespace

std::vector<Law> spring_laws() {
  return {{"spring",
           {"a stretched spring swings as a damped oscillator", swings},
           {"the stretch is second order in the step, with damping too", swing_converges},
           {"any ring of damped springs keeps its momentum and angular momentum", keeps_momenta},
           {"it holds just below breaks_at, and lets go just above", breaks}}};
}

}  // namespace trundle::proofs
