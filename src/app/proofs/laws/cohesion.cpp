// Cohesion by Johnson, Kendall and Roberts, in the form of their paper: all follows from the patch radius.
#include "app/proofs/collision.hpp"
#include "app/proofs/law.hpp"
#include "core/math/bisect.hpp"

namespace trundle::proofs {
namespace {

constexpr double kModulus = Collision::kYoung / (2 * (1 - Collision::kPoisson * Collision::kPoisson));

struct Bond {
  Collision collision;
  double work = 1;  // Of adhesion.

  [[nodiscard]] double radius() const { return 1 / (1 / collision.radius + 1 / collision.other_radius); }
  [[nodiscard]] double pull_off() const { return 1.5 * kPi * work * radius(); }
  [[nodiscard]] double breaking_patch() const {
    return std::cbrt(kPi * work * square(radius()) / (8 * kModulus));
  }
  [[nodiscard]] double approach(double a) const {
    return a * a / radius() - std::sqrt(2 * kPi * work * a / kModulus);
  }
  [[nodiscard]] double force(double a) const {
    return 4 * kModulus * a * a * a / (3 * radius()) - std::sqrt(8 * kPi * work * kModulus * a * a * a);
  }
  // The integral of the force over the approach.
  [[nodiscard]] double energy(double a) const {
    return 8 * kModulus * std::pow(a, 5) / (15 * square(radius())) -
           4 * std::sqrt(2 * kPi * work * kModulus * std::pow(a, 7)) / (3 * radius()) + kPi * work * a * a;
  }
  // The spheres overlap by nothing where the bond breaks.
  [[nodiscard]] double stretch() const { return -approach(breaking_patch()); }
  [[nodiscard]] double patch_at(double depth) const {
    return bisect(breaking_patch(), radius(), [&](double a) { return approach(a) + stretch() > depth; });
  }
  [[nodiscard]] double loss() const { return energy(breaking_patch()) - energy(patch_at(stretch())); }
  [[nodiscard]] double sticking_speed() const { return std::sqrt(2 * loss() / collision.reduced_mass()); }

  [[nodiscard]] Collision at_speed(double speed) const {
    Collision moving = collision;
    moving.contact = {{"cohesion", work}};
    moving.speed = speed;
    return moving;
  }

  void hold_at(double depth, Simulation& simulation) const {
    std::vector<SphereState> spheres = simulation.spheres();
    spheres[0].position = {collision.radius - depth, 0, 0};
    spheres[1].position = {-collision.other_radius, 0, 0};
    spheres[0].velocity = spheres[1].velocity = {};
    simulation.set_spheres(spheres);
  }

  // The spheres are first pressed together, and then let go at `depth` for one short step.
  [[nodiscard]] double measured_force(const Lab& lab, double depth) const {
    const Collision slow = at_speed(1e-3);
    const double step = 1e-6 * slow.duration();
    Simulation simulation = slow.start(lab, step);
    for (const double place : {2 * stretch(), depth}) {
      hold_at(place, simulation);
      simulation.step();
    }
    const SphereState sphere = simulation.spheres()[0];
    return sphere.mass * sphere.velocity[0] / step;
  }
};

Evidence force_curve(Lab& lab) {
  const Bond bond{{.grains = true}};
  return equal(evenly({"depth", "nm"}, 0.05, 20, 40), {"force", "mN"}, 1e-4, [&](double depth) {
    return Reading{1e3 * bond.measured_force(lab, 1e-9 * depth),
                   1e3 * bond.force(bond.patch_at(1e-9 * depth))};
  });
}

Evidence swing_converges(Lab& lab) {
  const Bond bond{{}, 100};
  const Collision collision = bond.at_speed(bond.sticking_speed());
  const double time = collision.duration() / 4, first = 1.1 * bond.stretch();
  return converges(2, time / 20, {"error of the energy, over that of the bond"}, [&](double step) {
    Simulation simulation = collision.start(lab, step);
    bond.hold_at(first, simulation);
    simulation.advance_to(time);
    const double released =
        bond.energy(bond.patch_at(first)) - bond.energy(bond.patch_at(collision.depth(simulation)));
    return (simulation.totals().kinetic - released) / bond.loss();
  });
}

Evidence same_loss(Lab& lab) {
  return equal(cases(20), {"energy lost, over its closed form"}, 0.01, [&](double) {
    const Bond bond{Collision::random(lab, Spring::kHertz, {}), lab.log_uniform(0.1, 100)};
    const Collision collision = bond.at_speed(lab.uniform(1.5, 4) * bond.sticking_speed());
    const double brought = 0.5 * collision.reduced_mass() * square(collision.speed);
    return Reading{brought * (1 - collision.energy_kept(lab, collision.duration() / 2000)) / bond.loss(), 1};
  });
}

Evidence limits(Lab& lab) {
  const Bond bond;
  const auto parts_at = [&](double share) {
    const Collision collision = bond.at_speed(share * bond.sticking_speed());
    Simulation simulation = collision.start(lab, collision.duration() / 2000);
    simulation.advance_to(4 * collision.duration());
    return collision.depth(simulation) < 0 ? 1.0 : 0.0;
  };
  const double weakest_patch = std::cbrt(9 * kPi * bond.work * square(bond.radius()) / (8 * kModulus));
  const Collision faint = Bond{{}, 1e-12}.at_speed(1);
  const std::vector<Reading> readings{
      {-bond.measured_force(lab, bond.approach(weakest_patch) + bond.stretch()) / bond.pull_off(), 1},
      {parts_at(0.98), 0},
      {parts_at(1.02), 1},
      {faint.restitution(lab, faint.duration() / 1000), 1}};
  return equal(cases(readings.size()), {"pull-off, parting and restitution"}, 1e-5,
               [&](double index) { return readings[static_cast<std::size_t>(index)]; });
}

}  // namespace

std::vector<Law> cohesion_laws() {
  return {
      {"cohesion",
       {"the force follows the JKR curve, down to where the bond breaks", force_curve},
       {"the energy of a swinging bond is second order in the step", swing_converges},
       {"balls and grains of any size and speed lose 7.09 (w^5 R^4 / E^2)^(1/3) in a collision", same_loss},
       {"the pull-off force is (3/2) pi w R, slower spheres stick and faster ones part, and w = 0 is Hertz's "
        "law",
        limits}}};
}

}  // namespace trundle::proofs
