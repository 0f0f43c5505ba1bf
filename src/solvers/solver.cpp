#include "solvers/solver.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/math/random.hpp"
#include "solvers/precise/precise_solver.hpp"
#include "solvers/steps/stepper.hpp"

namespace trundle {
namespace {

std::uint64_t mix(std::uint64_t hash, std::uint64_t bits) {
  return Random::mixed((hash ^ bits) + Random::kStride);
}

std::uint64_t mix(std::uint64_t hash, std::span<const double> values) {
  for (const double value : values) hash = mix(hash, std::bit_cast<std::uint64_t>(value));
  return hash;
}

}  // namespace

std::unique_ptr<Solver> make_solver(const Model& model, Start start, const Hardware& hardware) {
  if (model.world.is_precise) return std::make_unique<precise::PreciseSolver>(model, std::move(start));
  return std::make_unique<Stepper>(model, std::move(start), hardware);
}

std::vector<ContactReport> Solver::contacts() const {
  const ContactList list = contact_list();
  std::vector<ContactReport> all(list.size);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = list.at(i);
  return all;
}

std::string state_hash(const Solver& solver) {
  // A sum, so that the order in which the solver keeps its spheres does not matter.
  std::uint64_t sum = mix(0, std::bit_cast<std::uint64_t>(solver.time()));
  for (std::size_t i = 0; i < solver.sphere_count(); ++i) {
    const SphereReport sphere = solver.sphere(i);
    sum += mix(mix(mix(sphere.id, sphere.position), sphere.velocity), sphere.spin);
  }
  for (std::size_t i = 0; i < solver.balls().size(); ++i) sum += mix(i, solver.body(i).rotation);
  return fmt::format("{:016x}", sum);
}

}  // namespace trundle
