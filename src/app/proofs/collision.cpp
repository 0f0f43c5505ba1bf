#include "app/proofs/collision.hpp"

namespace trundle::proofs {
namespace {

double mass_of(double radius) { return Collision::kDensity * 4 / 3 * kPi * radius * radius * radius; }

Keys sphere_keys(const std::string& name, double radius, const Vec3& near, bool is_grain) {
  const Keys keys{{"material", "ball"}, {"radius", radius}};
  if (!is_grain) return within("ball." + name, keys + Keys{{"position", value(near)}});
  const Vec3 reach{2 * radius, 2 * radius, 2 * radius};
  return within(
      "grains." + name,
      keys + Keys{{"count", 1}, {"region.min", value(near - reach)}, {"region.max", value(near + reach)}});
}

void place(SphereState& sphere, const Vec3& position, const Vec3& velocity, const Vec3& spin) {
  sphere.position = {position.x, position.y, position.z};
  sphere.velocity = {velocity.x, velocity.y, velocity.z};
  sphere.spin = {spin.x, spin.y, spin.z};
}

}  // namespace

Collision Collision::random(Lab& lab, Spring spring, Keys contact) {
  return {.spring = spring,
          .contact = std::move(contact),
          .speed = lab.log_uniform(0.02, 5),
          .radius = lab.log_uniform(0.002, 0.05),
          .other_radius = lab.log_uniform(0.002, 0.05),
          .normal = lab.direction(),
          .delay = lab.uniform(0, 1),
          .grains = lab.uniform(0, 1) < 0.5};
}

double Collision::reduced_mass() const { return 1 / (1 / mass_of(radius) + 1 / mass_of(other_radius)); }

// Where the spring holds all of the kinetic energy.
double Collision::peak_depth() const {
  if (spring == Spring::kLinear) return speed * std::sqrt(reduced_mass() / kStiffness);
  const double modulus = kYoung / (2 * (1 - square(kPoisson)));
  if (spring == Spring::kQuadratic) return std::cbrt(1.5 * reduced_mass() * square(speed) / modulus);
  const double curvature = 1 / radius + 1 / other_radius;
  return std::pow(15 * reduced_mass() * square(speed) * std::sqrt(curvature) / (16 * modulus), 0.4);
}

double Collision::duration() const {
  const double power = spring == Spring::kLinear  ? 2
                       : spring == Spring::kHertz ? 2.5
                                                  : 3;  // Of depth in the energy.
  return 2 / power * std::beta(1 / power, 0.5) * peak_depth() / speed;
}

Simulation Collision::start(const Lab& lab, double step) const {
  Keys material{
      {"density", kDensity}, {"young", kYoung}, {"poisson", kPoisson}, {"restitution", 1}, {"friction", 0}};
  if (spring == Spring::kLinear) material = material + Keys{{"normal", "linear"}, {"stiffness", kStiffness}};
  if (spring == Spring::kQuadratic) material.emplace_back("normal_force", "modulus * depth^2");
  // Grains can only be scattered in a region, so the spheres are made well apart and then put in place.
  const Vec3 apart{5 * (radius + other_radius), 0, 0};
  Simulation simulation =
      lab.simulate(Keys{{"world.step", step}} + within("material.ball", material + contact) +
                   sphere_keys("a", radius, {}, grains) + sphere_keys("b", other_radius, apart, grains));
  const Vec3 approach = sideways - speed * normal, early = (delay * step) * approach;
  const double share = reduced_mass() / mass_of(radius);
  std::vector<SphereState> spheres = simulation.spheres();
  place(spheres[0], radius * normal - early, share * approach, spin);
  place(spheres[1], -other_radius * normal, (share - 1) * approach, other_spin);
  simulation.set_spheres(spheres);
  return simulation;
}

double Collision::depth(const Simulation& simulation) const {
  const std::vector<SphereState> spheres = simulation.spheres();
  return radius + other_radius - length(vec(spheres[0].position) - vec(spheres[1].position));
}

void Collision::finish(Simulation& simulation) const {
  constexpr int kLongestWait = 1000;
  for (int wait = 1; wait <= kLongestWait; ++wait) {
    simulation.advance_to(wait * 1.1 * duration());
    if (depth(simulation) < 0) return;
  }
  throw RunError("the spheres never parted");
}

double Collision::restitution(const Lab& lab, double step) const {
  Simulation simulation = start(lab, step);
  finish(simulation);
  const std::vector<SphereState> spheres = simulation.spheres();
  return dot(vec(spheres[0].velocity) - vec(spheres[1].velocity), normal) / speed;
}

double Collision::energy_kept(const Lab& lab, double step) const {
  Simulation simulation = start(lab, step);
  const double before = simulation.totals().kinetic;
  finish(simulation);
  return simulation.totals().kinetic / before;
}

}  // namespace trundle::proofs
