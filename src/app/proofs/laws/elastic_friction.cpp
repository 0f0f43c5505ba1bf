// Friction in an impact: a spring behind a slider.
//
// A ball strikes a plane at the speed v, under the linear law and without damping, so the normal impulse is
// 2 m v. Sliding, rolling and twisting each have a rate u (the slip, or the radius times a spin). While the
// slider slips, u falls by 2 v mu times the element's `gain`. While it holds, u swings as a cosine.
#include "app/proofs/collision.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

// So stiff that the depth, a hundred-millionth of the radius, does not shorten the arm.
constexpr double kRadius = 1, kMass = 1, kSpeed = 0.01, kFrequency = 1e6, kPatch = 0.5;
constexpr double kDuration = kPi / kFrequency;
constexpr double kUnyielding = 1e6;

struct Element {
  const char* key;
  Vec3 velocity, spin;  // The ball's motion at a rate of 1 m/s.
  double (*rate)(const BodyState&);
  double gain;
  double stiffness;  // The square of its frequency over the normal spring's. kt is 2/7 k, and I is 2/5 m r^2.
};

// The rate at `time`, for the coefficient `mu` and the starting rate `rate`.
double strike(const Lab& lab, const Element& element, double mu, double rate, double step, double time) {
  const Keys material{{"normal", "linear"}, {"stiffness", kMass * square(kFrequency)},
                      {"restitution", 1},   {"patch_radius", kPatch},
                      {"friction", 0},      {"twisting_friction", 0},
                      {element.key, mu}};
  const Keys ball{{"material", "ball"},
                  {"radius", kRadius},
                  {"mass", kMass},
                  {"velocity", value(rate * element.velocity - Vec3{0, 0, kSpeed})},
                  {"spin", value(rate * element.spin)}};
  const Keys ground{{"shape", "plane"}, {"position", Vector{0, 0, -kRadius}}};
  Simulation simulation = lab.simulate(Keys{{"world.step", step}} + within("material.ball", material) +
                                       within("ball.a", ball) + within("surface.ground", ground));
  return element.rate(ball_at(simulation, time));
}

Evidence slips(Lab& lab, const Element& element) {
  constexpr double kRate = 10 * kSpeed;  // Enough for every element to slip from touch to release.
  return equal(evenly({element.key}, 0.1, 1, 10), {"rate afterwards", "m/s"}, 1e-6, [&](double mu) {
    return Reading{strike(lab, element, mu, kRate, kDuration / 1000, 1.1 * kDuration),
                   kRate - 2 * kSpeed * mu * element.gain};
  });
}

double swing(const Element& element, double time) {
  return kSpeed * std::cos(std::sqrt(element.stiffness) * kFrequency * time);
}

Evidence swing_converges(Lab& lab, const Element& element) {
  return converges(2, kDuration / 16, {"error of the rate", "m/s"}, [&](double step) {
    return strike(lab, element, kUnyielding, kSpeed, step, 0.75 * kDuration) -
           swing(element, 0.75 * kDuration);
  });
}

Evidence gains_no_energy(Lab& lab, const Element& element) {
  return at_most(cases(30), {"share of the energy kept"}, 1e-5, [&](double) {
    Collision collision = Collision::random(
        lab, Spring::kHertz, {{"twisting_friction", 0}, {element.key, lab.log_uniform(0.01, 10)}});
    const auto some_speed = [&] { return collision.speed * lab.log_uniform(0.03, 3); };
    const Vec3 across = lab.direction_across(collision.normal), axis = lab.direction();
    collision.sideways = some_speed() * across;
    collision.spin = (some_speed() / collision.radius) * axis;
    return Reading{collision.energy_kept(lab, collision.duration() / 400), 1};
  });
}

Evidence free_and_unyielding(Lab& lab, const Element& element) {
  return equal({{element.key}, {0, kUnyielding}}, {"rate afterwards", "m/s"}, 1e-5, [&](double mu) {
    return Reading{strike(lab, element, mu, kSpeed, kDuration / 4000, 1.1 * kDuration),
                   mu == 0 ? kSpeed : swing(element, kDuration)};
  });
}

Law element_law(std::string name, const Element& element, std::string closed_form) {
  return {std::move(name), shared(std::move(closed_form), slips, element),
          shared("while it holds, its spring swings to second order in the step", swing_converges, element),
          shared("no oblique collision of spinning balls or grains gains energy", gains_no_energy, element),
          shared("a coefficient of 0 changes nothing, and a huge one leaves a plain spring",
                 free_and_unyielding, element)};
}

double slip(const BodyState& ball) { return ball.velocity[0] - kRadius * ball.spin[1]; }
double roll(const BodyState& ball) { return kRadius * ball.spin[1]; }
double twist(const BodyState& ball) { return kRadius * ball.spin[2]; }

}  // namespace

std::vector<Law> elastic_friction_laws() {
  const double patch = kPatch / kRadius;
  const Element sliding{"friction", {1, 0, 0}, {}, slip, 3.5, 1};
  const Element rolling{"rolling_friction", {}, {0, 1 / kRadius, 0}, roll, 2.5, 5.0 / 7};
  const Element twisting{"twisting_friction",     {}, {0, 0, 1 / kRadius}, twist, 2.5 * 3 * kPi / 16 * patch,
                         5.0 / 14 * square(patch)};
  return {element_law("sliding-elastic", sliding, "a bounce at the speed v takes 7 mu v from the slip"),
          element_law("rolling-elastic", rolling, "a bounce at the speed v takes 5 mu v / r from the spin"),
          element_law("twisting-elastic", twisting,
                      "a bounce at the speed v takes (15 pi / 16) mu v a / r^2 from the twist")};
}

}  // namespace trundle::proofs
