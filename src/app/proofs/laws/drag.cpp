// Drag and lift, on a bead in water.
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

constexpr double kRadius = 1e-3, kMass = 1e-5, kViscosity = 1e-3, kDensity = 1000;
constexpr double kThrow = 0.1;  // m/s, where the Reynolds number is 200.
constexpr double kViscous = 6 * kPi * kViscosity * kRadius;
constexpr double kInertial = 0.44 * kDensity * kPi * kRadius * kRadius / 2;

Simulation bead(const Lab& lab, const Keys& fluid, double step, const Vec3& velocity, const Keys& more = {}) {
  return lab.simulate(
      Keys{{"world.step", step}} + within("drag.fluid", fluid) +
      within("ball.a", {{"radius", kRadius}, {"mass", kMass}, {"velocity", value(velocity)}}) + more);
}

struct Drag {
  Keys fluid;
  double (*force)(double speed);
  double (*coasting)(double time);  // The speed, from kThrow.
};

double reynolds(double speed) { return 2 * kRadius * kDensity * speed / kViscosity; }
double wake(double speed) { return 0.15 * std::pow(reynolds(speed), 0.687); }

Drag stokes() {
  return {{{"law", "stokes"}, {"viscosity", kViscosity}},
          [](double speed) { return kViscous * speed; },
          [](double time) { return kThrow * std::exp(-kViscous * time / kMass); }};
}

Drag newton() {
  return {{{"law", "newton"}, {"density", kDensity}, {"coefficient", 0.44}},
          [](double speed) { return kInertial * square(speed); },
          [](double time) { return kThrow / (1 + kInertial * kThrow * time / kMass); }};
}

// Coasting under this law is a Bernoulli equation.
Drag schiller_naumann() {
  return {{{"law", "schiller-naumann"}, {"viscosity", kViscosity}, {"density", kDensity}},
          [](double speed) {
            return reynolds(speed) > 1000 ? kInertial * square(speed) : kViscous * speed * (1 + wake(speed));
          },
          [](double time) {
            const double growth = std::exp(0.687 * kViscous * time / kMass);
            return kThrow * std::pow((1 + wake(kThrow)) * growth - wake(kThrow), -1 / 0.687);
          }};
}

Reading coast(const Lab& lab, const Drag& drag, double step, double time) {
  Simulation simulation = bead(lab, drag.fluid, step, {kThrow, 0, 0});
  return {ball_at(simulation, time).velocity[0], drag.coasting(time)};
}

Evidence coasts(Lab& lab, const Drag& drag) {
  return equal(evenly({"time", "s"}, 0, 1, 21), {"speed", "m/s"}, 1e-7,
               [&](double time) { return coast(lab, drag, 1e-4, time); });
}

Evidence coasting_converges(Lab& lab, const Drag& drag) {
  return converges(2, 1e-3, {"error of the speed", "m/s"},
                   [&](double step) { return coast(lab, drag, step, 0.2).error(); });
}

Evidence never_reverses(Lab& lab, const Drag& drag) {
  return at_most(cases(30), {"speed gained or reversed", "m/s"}, 1e-13, [&](double) {
    const Vec3 wind = lab.direction(), heading = lab.direction();
    double speed = lab.log_uniform(1e-3, 10), worst = -speed;
    Simulation simulation = bead(lab, drag.fluid + Keys{{"wind", value(wind)}}, lab.log_uniform(1e-4, 100),
                                 wind + speed * heading);
    for (int i = 1; i <= 50; ++i) {
      const double now = dot(vec(ball_at(simulation, i * simulation.step_size()).velocity) - wind, heading);
      worst = max(worst, max(now - speed, -now));
      speed = now;
    }
    return Reading{worst, 0};
  });
}

Evidence terminal_speed(Lab& lab, const Drag& drag) {
  const Sweep sweep = geometrically({"gravity", "m/s^2"}, 1e-4, 1e4, 5);
  return equal(sweep, {"drag over weight"}, 1e-5, [&](double gravity) {
    Simulation simulation = bead(lab, drag.fluid, 10, {}, {{"world.gravity", Vector{gravity, 0, 0}}});
    return Reading{drag.force(ball_at(simulation, 2000).velocity[0]) / (kMass * gravity), 1};
  });
}

Law drag_law(const std::string& name, const Drag& drag, std::string closed_form) {
  return {
      "drag-" + name, shared(std::move(closed_form), coasts, drag),
      shared("the speed is second order in the step", coasting_converges, drag),
      shared("at any step and in any wind, it never speeds a ball up or turns it back", never_reverses, drag),
      shared("the terminal speed is right with a step of 10 s, for any weight", terminal_speed, drag)};
}

constexpr double kLift = 0.8, kSpin = 50;
constexpr double kLiftPerSpin = kLift * kDensity * kPi * kRadius * kRadius * kRadius / (2 * kMass);

Vec3 lifted(const Lab& lab, const Vec3& velocity, const Vec3& spin, double step, double time) {
  Simulation simulation = bead(lab, {{"magnitude", 0}, {"density", kDensity}, {"lift", kLift}}, step,
                               velocity, {{"ball.a.spin", value(spin)}});
  return vec(ball_at(simulation, time).velocity);
}

Reading swerve(const Lab& lab, double step, double time) {
  return {lifted(lab, {1, 0, 0}, {0, 0, kSpin}, step, time).y, std::sin(kLiftPerSpin * kSpin * time)};
}

Evidence circles(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 1, 21), {"sideways velocity", "m/s"}, 1e-5,
               [&](double time) { return swerve(lab, 1e-4, time); });
}

Evidence circle_converges(Lab& lab) {
  return converges(2, 4e-3, {"error of the velocity", "m/s"},
                   [&](double step) { return swerve(lab, step, 0.48).error(); });
}

Evidence does_no_work(Lab& lab) {
  return equal(cases(20), {"speed after 1 s", "m/s"}, 1e-6, [&](double) {
    const Vec3 velocity = lab.direction(), spin = kSpin * lab.direction();
    return Reading{length(lifted(lab, velocity, spin, 1e-4, 1)), 1};
  });
}

Evidence flies_straight(Lab& lab) {
  const Sweep sweep{{"spin along the flight", "rad/s"}, {-1000, 0, 1000}};
  return equal(sweep, {"change of velocity", "m/s"}, 0, [&](double spin) {
    return Reading{length(lifted(lab, {1, 0, 0}, {spin, 0, 0}, 1e-4, 0.1) - Vec3{1, 0, 0}), 0};
  });
}

}  // namespace

std::vector<Law> drag_laws() {
  return {drag_law("stokes", stokes(), "a coasting ball slows as exp(-6 pi eta r t / m)"),
          drag_law("newton", newton(), "a coasting ball slows as 1 / (1 + c v0 t / m)"),
          drag_law("schiller-naumann", schiller_naumann(),
                   "a coasting ball slows as the Bernoulli equation for 1 + 0.15 Re^0.687 says"),
          {"magnus-lift",
           {"a spinning ball flies in a circle, at the rate lift rho pi r^3 w / (2 m)", circles},
           {"the velocity is second order in the step", circle_converges},
           {"lift does no work, for any spin and heading", does_no_work},
           {"with no spin, or one along the flight, the ball flies straight", flies_straight}}};
}

}  // namespace trundle::proofs
