// The normal springs, in collisions without loss.
#include "app/proofs/collision.hpp"
#include "app/proofs/law.hpp"

namespace trundle::proofs {
namespace {

// Half-way through the contact, as a share of the closed form's peak.
double depth_share(const Lab& lab, const Collision& collision, double step) {
  Simulation simulation = collision.start(lab, step);
  simulation.advance_to(collision.duration() / 2);
  return collision.depth(simulation) / collision.peak_depth();
}

Evidence peak_depth(Lab& lab, const Spring& spring) {
  return equal(evenly({"impact speed", "m/s"}, 0.1, 5, 15), {"peak depth", "um"}, 1e-3, [&](double speed) {
    const Collision collision{.spring = spring, .speed = speed};
    const double expected = 1e6 * collision.peak_depth();
    return Reading{expected * depth_share(lab, collision, collision.duration() / 1000), expected};
  });
}

Evidence depth_converges(Lab& lab, const Spring& spring) {
  const Collision collision{.spring = spring};
  return converges(2, collision.duration() / 100, {"relative error of the peak depth"},
                   [&](double step) { return depth_share(lab, collision, step) - 1; });
}

Evidence keeps_energy(Lab& lab, const Spring& spring) {
  return equal(cases(30), {"share of the energy kept"}, 1e-5, [&](double) {
    const Collision collision = Collision::random(lab, spring, {});
    return Reading{collision.energy_kept(lab, collision.duration() / 400), 1};
  });
}

Evidence extremes(Lab& lab, const Spring& spring) {
  const std::vector<Collision> edges{{.spring = spring, .speed = 1e-6},
                                     {.spring = spring, .speed = 100},
                                     {.spring = spring, .other_radius = 100},
                                     {.spring = spring, .radius = 1e-6, .other_radius = 1e-6},
                                     {.spring = spring, .radius = 1, .other_radius = 1}};
  return equal(cases(edges.size()), {"peak depth over its closed form"}, 1e-5, [&](double index) {
    const Collision& collision = edges[static_cast<std::size_t>(index)];
    return Reading{depth_share(lab, collision, collision.duration() / 1000), 1};
  });
}

Law elastic_law(std::string name, Spring spring, std::string closed_form) {
  return {
      std::move(name), shared(std::move(closed_form), peak_depth, spring),
      shared("the peak depth is second order in the step", depth_converges, spring),
      shared("balls and grains of any size and speed part with the energy that they brought", keeps_energy,
             spring),
      shared("the depth is right at 1 um/s and 100 m/s, and for radii from 1 um to 100 m", extremes, spring)};
}

}  // namespace

std::vector<Law> elastic_laws() {
  return {elastic_law("hertz", Spring::kHertz, "the peak depth is (15 m v^2 / (16 E sqrt(R)))^(2/5)"),
          elastic_law("linear", Spring::kLinear, "the peak depth is v sqrt(m / k)"),
          elastic_law("formula-normal", Spring::kQuadratic,
                      "under the formula E d^2 the peak depth is (3 m v^2 / (2 E))^(1/3)")};
}

}  // namespace trundle::proofs
