// Joints, with their springs, dashpots and dry friction.
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

constexpr double kBobArm = 0.5, kBobRadius = 0.05,
                 kBobInertia = kBobArm * kBobArm + 0.4 * kBobRadius * kBobRadius;

// A ball of 1 kg on a level arm, which turns about y.
Simulation hinged(const Lab& lab, const Keys& world, const Keys& joint) {
  const Keys ball{{"radius", kBobRadius}, {"mass", 1}, {"position", Vector{kBobArm, 0, 0}}};
  const Keys hinge{
      {"type", "hinge"}, {"between", {"world", "a"}}, {"anchor", Vector{}}, {"axis", Vector{0, 1, 0}}};
  return lab.simulate(within("world", Keys{{"solver", "rigid"}} + world) + within("ball.a", ball) +
                      within("joint.1", hinge + joint));
}

double arm_angle(Simulation& simulation, double time) {
  const Vector at = ball_at(simulation, time).position;
  return std::atan2(-at[2], at[0]);
}

Evidence hinge_swings(Lab& lab) {
  constexpr double kSpring = 9, kDashpot = 0.4, kRest = 0.5, kDecay = kDashpot / (2 * kBobInertia);
  const double rate = std::sqrt(kSpring / kBobInertia - square(kDecay));
  Simulation simulation =
      hinged(lab, {{"step", 1e-3}}, {{"stiffness", kSpring}, {"damping", kDashpot}, {"rest", kRest}});
  return equal(evenly({"time", "s"}, 0, 2, 41), {"angle", "rad"}, 1e-5, [&](double time) {
    const double left =
        std::exp(-kDecay * time) * (std::cos(rate * time) + kDecay / rate * std::sin(rate * time));
    return Reading{arm_angle(simulation, time), kRest * (1 - left)};
  });
}

// From the level it reaches the bottom in K / w, with the complete elliptic integral K of the parameter 1/2.
Evidence fall_converges(Lab& lab) {
  constexpr double kFallTime = 0.4, kEllipticK = 1.8540746773013719;
  const double gravity = square(kEllipticK / kFallTime) * kBobInertia / kBobArm;
  return converges(2, 8e-3, {"error of the angle", "rad"}, [&](double step) {
    Simulation simulation = hinged(lab, {{"step", step}, {"gravity", Vector{0, 0, -gravity}}}, {});
    return arm_angle(simulation, kFallTime) - kPi / 2;
  });
}

Evidence mechanisms_keep_momenta(Lab& lab) {
  constexpr std::array kTypes{"hinge", "slider", "ball", "universal", "fixed"};
  return equal(cases(10), {"change of momentum and angular momentum, in SI"}, 1e-6, [&](double) {
    Keys keys{{"world.solver", "rigid"}};
    for (std::size_t i = 0; i <= kTypes.size(); ++i) {
      const std::string name = std::to_string(i);
      keys = keys + within("ball." + name, {{"radius", 0.3},
                                            {"mass", lab.log_uniform(0.1, 10)},
                                            {"group", "all"},
                                            {"position", value(lab.direction())},
                                            {"velocity", value(lab.direction())}});
      if (i == 0) continue;
      const std::string type = kTypes[i - 1];
      const Vec3 axis = lab.direction();
      Keys joint{
          {"type", type}, {"between", {std::to_string(i - 1), name}}, {"anchor", value(lab.direction())}};
      if (type != "fixed")
        joint = joint + Keys{{"friction", lab.uniform(0, 0.1)}, {"damping", lab.uniform(0, 0.1)}};
      if (type != "fixed" && type != "ball")
        joint = joint + Keys{{"axis", value(axis)}, {"motor.effort", lab.uniform(-0.3, 0.3)}};
      if (type == "universal") joint = joint + Keys{{"second_axis", value(lab.direction_across(axis))}};
      keys = keys + within("joint." + name, joint);
    }
    Simulation simulation = lab.simulate(keys);
    Vec3 linear{}, angular{};
    for (const double sign : {-1.0, 1.0}) {
      for (const SphereState& ball : simulation.spheres()) {
        linear += (sign * ball.mass) * vec(ball.velocity);
        angular += (sign * ball.mass) * (cross(vec(ball.position), vec(ball.velocity)) +
                                         0.4 * square(ball.radius) * vec(ball.spin));
      }
      simulation.advance_to(1);
    }
    return Reading{length(linear) + length(angular), 0};
  });
}

Evidence friction_holds(Lab& lab) {
  constexpr double kTorque = 2, kTime = 0.2;
  const Sweep sweep{{"friction over the torque"}, {0, 0.5, 0.999999, 1.000001, 1e9}};
  return equal(sweep, {"angle", "rad"}, 1e-5, [&](double share) {
    Simulation simulation = hinged(lab, {}, {{"friction", share * kTorque}, {"motor.effort", kTorque}});
    return Reading{arm_angle(simulation, kTime),
                   max(0.0, 1 - share) * kTorque / kBobInertia * square(kTime) / 2};
  });
}

}  // namespace

std::vector<Law> joint_laws() {
  return {{"joint",
           {"a hinge with a spring swings as a damped oscillator", hinge_swings},
           {"a pendulum's fall is second order in the step", fall_converges},
           {"any free mechanism keeps its momentum and angular momentum", mechanisms_keep_momenta},
           {"dry friction holds a torque just below it, and gives way just above", friction_holds}}};
}

}  // namespace trundle::proofs
