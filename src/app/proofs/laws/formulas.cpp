// Forces that a scene gives as formulas.
#include "app/proofs/cloud.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

// With m = 2 kg, x = sin(3 t) solves m x'' = -50 x - 4 x' + 32 sin(3 t) + 12 cos(3 t).
Reading driven(const Lab& lab, double step, double time) {
  const char* force =
      "-50 N/m * position - 4 kg/s * velocity + vec(32 N * sin(3 s^-1 * t) + 12 N * cos(3 s^-1 * t), 0, 0)";
  Simulation simulation =
      lab.simulate(point("a", 2, {}, {3, 0, 0}) + Keys{{"world.step", step}, {"force.a.force", force}});
  return {ball_at(simulation, time).position[0], std::sin(3 * time)};
}

Evidence follows_the_drive(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 2, 21), {"position", "m"}, 1e-6,
               [&](double time) { return driven(lab, 2e-4, time); });
}

Evidence drive_converges(Lab& lab) {
  return converges(2, 1e-2, {"error of the position", "m"},
                   [&](double step) { return driven(lab, step, 1.6).error(); });
}

Evidence central_force_exerts_no_torque(Lab& lab) {
  return equal(cases(20), {"change of angular momentum", "kg m^2/s"}, 1e-11, [&](double) {
    const Vec3 position = lab.direction(), velocity = lab.direction();
    const Keys keys{{"world.step", 1e-3},
                    {"constants.k", lab.uniform(1, 20)},
                    {"force.a.force", "-k * 1 N/m^3 * dot(position, position) * position"}};
    Simulation simulation = lab.simulate(point("a", 1, position, velocity) + keys);
    const BodyState end = ball_at(simulation, 1);
    return Reading{length(cross(vec(end.position), vec(end.velocity)) - cross(position, velocity)), 0};
  });
}

Evidence brief_push(Lab& lab) {
  return equal(
      geometrically({"length of the push", "steps"}, 1e-3, 30, 6), {"impulse over force times time"}, 1e-9,
      [&](double steps) {
        constexpr double kStep = 0.01, kFrom = 0.1234;
        const Keys push{{"force", "vec(1 N, 0, 0)"}, {"from", kFrom}, {"until", kFrom + steps * kStep}};
        Simulation simulation =
            lab.simulate(point("a", 1, {}, {}) + Keys{{"world.step", kStep}} + within("force.a", push));
        return Reading{ball_at(simulation, 1).velocity[0] / (steps * kStep), 1};
      });
}

Keys gravitation() { return {{"pair_force.a.force", "-1 N*m^2/kg^2 * mass1 * mass2 / distance^2"}}; }

// Masses of 1 and 3 kg, 1 m apart, circle their centre of mass at 2 rad/s.
Reading orbit(const Lab& lab, double step, double time) {
  Simulation simulation =
      lab.simulate(point("a", 1, {0.75, 0, 0}, {0, 1.5, 0}) + point("b", 3, {-0.25, 0, 0}, {0, -0.5, 0}) +
                   gravitation() + Keys{{"world.step", step}});
  return {ball_at(simulation, time).position[1], 0.75 * std::sin(2 * time)};
}

Evidence orbits(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 3, 21), {"position", "m"}, 1e-6,
               [&](double time) { return orbit(lab, 2e-4, time); });
}

Evidence orbit_converges(Lab& lab) {
  return converges(2, 1e-2, {"error of the position", "m"},
                   [&](double step) { return orbit(lab, step, 1.6).error(); });
}

Evidence keeps_momenta(Lab& lab) {
  return equal(cases(20), {"change of momentum and angular momentum, in SI"}, 1e-10, [&](double) {
    const Keys force{{"pair_force.a.force", "10 N/kg * mass1 * cos(distance / 0.5 m)"},
                     {"pair_force.a.cutoff", 1.5}};
    return Reading{change_of_momenta(lab.simulate(random_cloud(lab) + force)), 0};
  });
}

Evidence cuts_off(Lab& lab) {
  const Sweep sweep{{"distance over the cutoff"}, {0, 0.999, 1.001, 1e6}};
  return equal(sweep, {"acceleration", "m/s^2"}, 1e-9, [&](double distance) {
    const Keys keys{{"world.step", 1e-6}, {"pair_force.a.cutoff", 1}};
    Simulation simulation =
        lab.simulate(point("a", 1, {}, {}) + point("b", 3, {distance, 0, 0}, {}) + gravitation() + keys);
    return Reading{ball_at(simulation, 1e-6).velocity[0] / 1e-6,
                   distance > 0 && distance < 1 ? 3 / square(distance) : 0};
  });
}

}  // namespace

std::vector<Law> formula_laws() {
  return {
      {"formula-force",
       {"a formula in position, velocity and time drives an oscillator along sin(w t)", follows_the_drive},
       {"the position is second order in the step, though the force depends on velocity", drive_converges},
       {"a central force keeps the angular momentum of any throw", central_force_exerts_no_torque},
       {"a push gives the right impulse even if it is far shorter than a step", brief_push}},
      {"formula-pair",
       {"two masses under an inverse-square force keep Kepler's circular orbit", orbits},
       {"the position is second order in the step", orbit_converges},
       {"any cloud keeps its momentum and angular momentum", keeps_momenta},
       {"it acts just inside the cutoff, but neither just outside nor at no distance", cuts_off}}};
}

}  // namespace trundle::proofs
