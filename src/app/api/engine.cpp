#include "app/api/engine.hpp"

#include <algorithm>
#include <utility>

#include "app/api/shared_run.hpp"
#include "app/results/run.hpp"
#include "setup/setup.hpp"

namespace trundle {

Simulation::Engine::Engine(const Document& document, Hardware hardware)
    : Engine(set_up_shared_run ? set_up_shared_run(document, hardware) : read_setup(document), document,
             hardware) {}

Simulation::Engine::Engine(Setup setup, const Document& document, const Hardware& hardware)
    : model_(std::move(setup.model)), fingerprint_(fingerprint_of(document, model_.input_files)) {
  constexpr unsigned kMostThreads = 1024;
  if (hardware.threads > kMostThreads)
    refuse({}, "threads: at most " + std::to_string(kMostThreads) + " can be used");
  if (!document.file.empty()) scene_file_ = std::filesystem::absolute(document.file);
  last_id_ = setup.start.last_id;
  solver_ = make_solver(model_, std::move(setup.start), hardware);
}

Solver& Simulation::Engine::solver() {
  if (failure_) throw RunError(*failure_);
  if (editing_) take_up_changes();
  return *solver_;
}

// If a check refuses the changes they stay open, so that the caller can mend them.
void Simulation::Engine::take_up_changes() {
  const auto [balls, grains] = *editing_;
  springs();
  const double needed = check_changes(model_, time(), balls, grains);
  editing_.reset();
  // Only a clearly shorter step is taken up, so that small changes leave the step alone.
  guarded([&] {
    solver_->end_edit(needed < 0.8 * solver_->step() ? needed : solver_->step());
    return true;
  });
}

bool Simulation::Engine::advance(const std::function<bool(Solver&)>& move) {
  Solver& settled = solver();
  return guarded([&] { return move(settled); });
}

bool Simulation::Engine::run(const std::filesystem::path& folder, bool resumes, EarlierResults earlier,
                             const ProgressCallback& on_progress) {
  std::error_code unusable;  // The run will say why.
  const auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(folder), unusable) / "";
  if (!resumes && earlier == EarlierResults::kKeep && run_folders_.contains(place)) {
    refuse({folder.string()},
           "holds this simulation's results so far, which another run would replace. Call resume to add to "
           "them, or name another folder");
  }
  if (failure_) throw RunError(*failure_);
  RunOrder order{folder, fingerprint_, resumes, earlier, scene_file_};
  try {
    solver();
  } catch (...) {
    if (!failure_) throw;  // The changes were refused, and can be mended.
    order.failure = std::current_exception();
  }
  const bool finished = guarded([&] { return run_to_folder(model_, *solver_, order, on_progress); });
  run_folders_.insert(place);
  return finished;
}

bool Simulation::Engine::guarded(const std::function<bool()>& work) {
  try {
    return work();
  } catch (const RunError& error) {
    failure_ = error;
    throw;
  }
}

Forces& Simulation::Engine::edit_forces() {
  edit();
  return model_.forces;
}

const std::vector<Spring>& Simulation::Engine::springs() {
  const std::pair bodies(balls().size(), balls().empty() ? 0 : balls().back().id);
  if (std::exchange(bodies_of_springs_, bodies) != bodies) {
    const auto is_gone = [&](std::uint64_t id) {
      return !std::ranges::binary_search(balls(), id, {}, &Body::id);
    };
    std::erase_if(model_.forces.springs,
                  [&](const Spring& spring) { return std::ranges::any_of(spring.ends, is_gone); });
  }
  return model_.forces.springs;
}

void Simulation::Engine::add_function(ForceFunction function) {
  edit_forces().functions.emplace_back([this, function = std::move(function)](auto... arguments) {
    // Whatever is thrown leaves the step half done; and so does the step look to a function that calls back
    // in.
    failure_ = RunError("the simulation cannot be used inside a force function, nor after one has failed");
    function(arguments...);
    failure_.reset();
  });
  note("a force function");
}

Editable& Simulation::Engine::edit() {
  if (failure_) throw RunError(*failure_);
  if (!editing_) editing_.emplace(solver().begin_edit());
  return *editing_;
}

BodyId Simulation::Engine::add(Body ball) {
  ball.id = new_id();
  return BodyId{edit().balls.emplace_back(std::move(ball)).id};
}

std::size_t Simulation::Engine::index_of(BodyId id) const {
  const auto wanted = static_cast<std::uint64_t>(id);
  const auto found = std::ranges::lower_bound(balls(), wanted, {}, &Body::id);
  if (found == balls().end() || found->id != wanted)
    refuse({}, "this handle is stale: its body has been removed");
  return static_cast<std::size_t>(found - balls().begin());
}

}  // namespace trundle
