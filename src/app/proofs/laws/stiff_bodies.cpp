// The laws of the rigid solver: friction that sliding and twisting share, and impacts.
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

constexpr double kStiffRadius = 0.03, kStiffPatch = 0.005, kStiffFriction = 0.2, kStiffGravity = 9.8;

struct Rubbed {
  double slip, spin;
};

Rubbed rubbed_for(const Lab& lab, const Rubbed& start, double step, double time,
                  const Vec3& heading = {1, 0, 0}) {
  const Keys world{{"solver", "rigid"}, {"step", step}, {"gravity", Vector{0, 0, -kStiffGravity}}};
  const Keys material{{"young", 1e11}, {"friction", kStiffFriction}, {"patch_radius", kStiffPatch}};
  const Keys ball{{"material", "ball"},
                  {"radius", kStiffRadius},
                  {"position", Vector{0, 0, kStiffRadius}},
                  {"velocity", value(start.slip * heading)},
                  {"spin", Vector{0, 0, start.spin}}};
  Simulation simulation = lab.simulate(within("world", world) + within("material.ball", material) +
                                       within("ball.a", ball) + Keys{{"surface.ground.shape", "plane"}});
  const BodyState now = ball_at(simulation, time);
  return {dot(vec(now.velocity) + cross(vec(now.spin), Vec3{0, 0, -kStiffRadius}), heading), now.spin[2]};
}

// The rates of slip and spin, by Coulomb's law summed over Hertz's pressure.
Rubbed summed_rates(const Rubbed& now) {
  constexpr int kRings = 40, kSectors = 24;
  double load = 0, force = 0, torque = 0;
  for (int i = 0; i < kRings; ++i) {
    const double angle = 0.5 * kPi * (i + 0.5) / kRings, r = kStiffPatch * std::sin(angle);
    const double weight = r * square(std::cos(angle));
    for (int k = 0; k < kSectors; ++k) {
      const double x = r * std::cos(2 * kPi * (k + 0.5) / kSectors),
                   y = r * std::sin(2 * kPi * (k + 0.5) / kSectors);
      const double u = now.slip - now.spin * y, v = now.spin * x, speed = sqrt(u * u + v * v);
      load += weight;
      force += weight * u / speed;
      torque += weight * (x * v - y * u) / speed;
    }
  }
  const double grip = kStiffFriction * kStiffGravity / load;
  return {-3.5 * grip * force, -grip * torque / (0.4 * square(kStiffRadius))};
}

Evidence slip_follows_the_sum(Lab& lab) {
  constexpr double kStep = 1e-3;
  const Rubbed start{0.5, 60};
  Rubbed now = start;
  double reached = 0;
  return equal(evenly({"time", "s"}, 0, 0.15, 11), {"slip", "m/s"}, 3e-4, [&](double time) {
    for (; reached < time - 0.5 * kStep; reached += kStep) {
      const Rubbed first = summed_rates(now);
      const Rubbed middle =
          summed_rates({now.slip + 0.5 * kStep * first.slip, now.spin + 0.5 * kStep * first.spin});
      now = {now.slip + kStep * middle.slip, now.spin + kStep * middle.spin};
    }
    return Reading{rubbed_for(lab, start, kStep, time).slip, now.slip};
  });
}

Evidence shared_slip_converges(Lab& lab) {
  const double fine = rubbed_for(lab, {0.3, 100}, 2e-5, 0.08).slip;
  return converges(2, 4e-3, {"error of the slip", "m/s"},
                   [&](double step) { return rubbed_for(lab, {0.3, 100}, step, 0.08).slip - fine; });
}

Evidence no_heading_is_special(Lab& lab) {
  return equal(cases(20), {"slip after 50 ms", "m/s"}, 1e-6, [&](double) {
    const Rubbed start{lab.uniform(0.1, 1), lab.uniform(-100, 100)};
    return Reading{rubbed_for(lab, start, 2e-3, 0.05, lab.direction_across({0, 0, 1})).slip,
                   rubbed_for(lab, {start.slip, -start.spin}, 2e-3, 0.05).slip};
  });
}

Evidence each_alone_keeps_its_limit(Lab& lab) {
  constexpr double kTime = 0.05, kGrip = kStiffFriction * kStiffGravity;
  return equal(cases(2), {"friction over its limit"}, 1e-6, [&](double twists) {
    if (twists == 0)
      return Reading{(1 - rubbed_for(lab, {1, 0}, 2e-3, kTime).slip) / (3.5 * kGrip * kTime), 1};
    const double slowing = 3 * kPi / 16 * kStiffPatch * kGrip / (0.4 * square(kStiffRadius));
    return Reading{(10 - rubbed_for(lab, {0, 10}, 2e-3, kTime).spin) / (slowing * kTime), 1};
  });
}

// A cube of 1 kg, which turns alike about every axis, meets the ground at 1 m/s.
BodyState cube_after_landing(const Lab& lab, double restitution, double step, double height,
                             const Keys& more = {}) {
  const Keys material{{"young", 1e11}, {"friction", 0}, {"restitution", restitution}};
  const Keys cube{{"material", "ball"},
                  {"shape", "box"},
                  {"size", Vector{0.1, 0.1, 0.1}},
                  {"mass", 1},
                  {"inertia", 0.002},
                  {"position", Vector{0, 0, height}},
                  {"velocity", Vector{0, 0, -1}}};
  Simulation simulation =
      lab.simulate(Keys{{"world.solver", "rigid"}, {"world.step", step}, {"surface.ground.shape", "plane"}} +
                   within("material.ball", material) + within("body.a", cube + more));
  return ball_at(simulation, 0.1);
}

Evidence rebounds_as_asked(Lab& lab) {
  return equal(evenly({"restitution"}, 0.1, 0.9, 9), {"speed of the rebound", "m/s"}, 1e-6,
               [&](double restitution) {
                 return Reading{cube_after_landing(lab, restitution, 5e-3, 0.0613).velocity[2], restitution};
               });
}

Evidence lands_on_time(Lab& lab) {
  return equal(geometrically({"step", "s", true}, 1e-3, 3e-2, 5), {"height", "m"}, 1e-7, [&](double step) {
    return Reading{cube_after_landing(lab, 0.6, step, 0.0613).position[2], 0.05 + 0.6 * (0.1 - 0.0113)};
  });
}

Evidence lossless_landings_keep_energy(Lab& lab) {
  return equal(cases(20), {"kinetic energy", "J"}, 1e-5, [&](double) {
    const Keys turned{{"rotation.axis", value(lab.direction())}, {"rotation.angle", lab.uniform(0, 3)}};
    const BodyState end = cube_after_landing(lab, 1, 5e-3, 0.09, turned);
    return Reading{0.5 * (length_squared(vec(end.velocity)) + 0.002 * length_squared(vec(end.spin))), 0.5};
  });
}

Evidence dead_and_lively(Lab& lab) {
  return equal({{"restitution"}, {0, 1}}, {"speed of the rebound", "m/s"}, 1e-6, [&](double restitution) {
    return Reading{cube_after_landing(lab, restitution, 5e-3, 0.0613).velocity[2], restitution};
  });
}

}  // namespace

std::vector<Law> stiff_body_laws() {
  return {{"patch-friction",
           {"a spinning ball's slip falls as Coulomb's law, summed over Hertz's pressure, says",
            slip_follows_the_sum},
           {"the slip is second order in the step", shared_slip_converges},
           {"neither the heading nor the sense of the spin matters", no_heading_is_special},
           {"sliding alone has the force mu N, and twisting alone the torque (3 pi / 16) a mu N",
            each_alone_keeps_its_limit}},
          {"rigid-impact",
           {"a box that lands flat rebounds with the restitution", rebounds_as_asked},
           {"the impact comes at its time, whatever the step", lands_on_time},
           {"without loss, a landing on any corner keeps the energy", lossless_landings_keep_energy},
           {"a restitution of 0 stops it, and one of 1 reverses it", dead_and_lively}}};
}

}  // namespace trundle::proofs
