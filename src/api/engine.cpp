#include "api/engine.hpp"

#include <algorithm>

#include "scene/choose_step.hpp"
#include "scene/overlaps.hpp"
#include "scene/setup.hpp"

namespace trundle {

Simulation::Engine::Engine(Setup setup, unsigned threads) : model_(std::move(setup.model)) {
  constexpr unsigned kMostThreads = 1024;
  if (threads > kMostThreads) refuse({}, "threads: at most " + std::to_string(kMostThreads) + " can be used");
  last_id_ = setup.start.last_id;
  solver_ = make_solver(model_, std::move(setup.start), threads);
}

Solver& Simulation::Engine::solver() {
  if (failure_) throw RunError(*failure_);
  if (editing_) take_up_changes();
  return *solver_;
}

// If a check refuses the changes they stay open, so that the caller can mend them.
void Simulation::Engine::take_up_changes() {
  const auto [balls, grains] = *editing_;
  const Census census(model_, balls, grains);
  std::vector<std::string> repeated_warnings;
  check_spheres(model_, census);
  check_overlaps(model_, solver_->time(), balls, grains, {}, repeated_warnings);
  // Only a clearly shorter step is taken up, so that small changes leave the step alone.
  const double needed = choose_step(model_, census, repeated_warnings);
  editing_.reset();
  solver_->end_edit(needed < 0.8 * solver_->step() ? needed : solver_->step());
}

bool Simulation::Engine::advance(const std::function<bool(Solver&)>& move) {
  try {
    return move(solver());
  } catch (const RunError& error) {
    failure_ = error;
    throw;
  }
}

Editable& Simulation::Engine::edit() {
  if (!editing_) editing_.emplace(solver().begin_edit());
  return *editing_;
}

std::size_t Simulation::Engine::index_of(BodyId id) const {
  const auto wanted = static_cast<std::uint64_t>(id);
  const auto found = std::ranges::lower_bound(balls(), wanted, {}, &Ball::id);
  if (found == balls().end() || found->id != wanted)
    refuse({}, "this handle is stale: its body has been removed");
  return static_cast<std::size_t>(found - balls().begin());
}

}  // namespace trundle
