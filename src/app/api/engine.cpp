#include "app/api/engine.hpp"

#include <algorithm>
#include <utility>

#include "app/results/run.hpp"
#include "setup/setup.hpp"

namespace trundle {

Simulation::Engine::Engine(std::shared_ptr<const Recipe> recipe, Start start, const Hardware& hardware)
    : recipe_(std::move(recipe)), model_(recipe_->model), fingerprint_(recipe_->fingerprint) {
  run_.emplace(model_, std::move(start), hardware);
}

Simulation::Engine::Engine(const Snapshot::Content& snapshot)
    : recipe_(snapshot.recipe), model_(recipe_->model) {
  take_additions(snapshot.additions);
  run_.emplace(model_, snapshot.state, hardware_for(recipe_->threads, recipe_->device));
}

std::shared_ptr<const Snapshot::Content> Simulation::Engine::snapshot() {
  State state = settled().snapshot();
  return std::make_shared<const Snapshot::Content>(
      Snapshot::Content{recipe_, {model_.forces.springs, functions_, fingerprint_}, std::move(state)});
}

void Simulation::Engine::restore(const Snapshot::Content& snapshot) {
  if (is_busy_) refuse({}, "a simulation cannot be restored from inside its own run or force function");
  if (const std::string change = first_difference(snapshot.recipe->fingerprint, recipe_->fingerprint);
      !change.empty())
    refuse({}, "the snapshot is of another scene: " + change);
  if (snapshot.recipe->device != recipe_->device) refuse({}, "the snapshot was taken on another device");
  editing_.reset();
  failure_.reset();
  take_additions(snapshot.additions);
  run_->restore(snapshot.state);
}

void Simulation::Engine::take_additions(const Additions& additions) {
  fingerprint_ = additions.fingerprint;
  model_.forces.springs = additions.springs;
  bodies_of_springs_ = {};
  model_.forces.functions.clear();
  functions_.clear();
  for (const ForceFunction& function : additions.functions) {
    functions_.push_back(function);
    guard_last_function();
  }
}

const Model& Simulation::Engine::present_model() {
  const std::vector<Steering> steerings = run_->state().surfaces.steerings();
  if (steerings.empty()) return model_;
  present_model_.emplace(model_);
  for (const Steering& steering : steerings)
    present_model_->surfaces[steering.surface].motion.steering = steering;
  return *present_model_;
}

Run& Simulation::Engine::settled() {
  if (failure_) throw RunError(*failure_);
  if (editing_) take_up_changes();
  return *run_;
}

// If a check refuses the changes they stay open, so that the caller can mend them.
void Simulation::Engine::take_up_changes() {
  const auto [balls, grains] = *editing_;
  springs();
  StepPlan plan = check_changes(present_model(), time(), balls, grains);
  editing_.reset();
  // Only a clearly shorter step is taken up, so that small changes leave the step alone.
  if (const StepPlan& old = run_->state().stepping.plan; plan.step >= 0.8 * old.step && plan.is_like(old)) {
    plan.step = old.step;
    if (plan.is_rigid) plan.rigid_step = old.step;
  }
  guarded([&] {
    run_->end_edit(plan);
    return true;
  });
}

bool Simulation::Engine::advance(const std::function<bool(Run&)>& move) {
  Run& own = settled();
  return guarded([&] { return move(own); });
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
  RunOrder order{folder, fingerprint_, resumes, earlier, recipe_->document.file};
  try {
    settled();
  } catch (...) {
    if (!failure_) throw;  // The changes were refused, and can be mended.
    order.failure = std::current_exception();
  }
  const bool finished = guarded([&] { return run_to_folder(*run_, order, on_progress); });
  run_folders_.insert(place);
  return finished;
}

bool Simulation::Engine::guarded(const std::function<bool()>& work) {
  struct Busy {
    bool &flag, before = std::exchange(flag, true);
    ~Busy() { flag = before; }
  } const busy{is_busy_};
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
      return id != Spring::kWorld && !std::ranges::binary_search(balls(), id, {}, &Body::id);
    };
    std::erase_if(model_.forces.springs,
                  [&](const Spring& spring) { return std::ranges::any_of(spring.ends, is_gone); });
  }
  return model_.forces.springs;
}

void Simulation::Engine::add_function(ForceFunction function) {
  edit();
  functions_.push_back(std::move(function));
  guard_last_function();
  note("a force function");
}

void Simulation::Engine::guard_last_function() {
  model_.forces.functions.emplace_back([this, index = functions_.size() - 1](auto... arguments) {
    // Whatever is thrown leaves the step half done; and so does the step look to a function that calls back
    // in.
    failure_ = RunError("the simulation cannot be used inside a force function, nor after one has failed");
    functions_[index](arguments...);
    failure_.reset();
  });
}

void Simulation::Engine::order(const std::function<void(State&)>& give) {
  if (failure_) throw RunError(*failure_);
  run_->order(give);
}

Editable& Simulation::Engine::edit() {
  if (failure_) throw RunError(*failure_);
  if (!editing_) editing_.emplace(settled().begin_edit());
  return *editing_;
}

BodyId Simulation::Engine::add(Body ball) {
  ball.id = new_id();
  return BodyId{edit().bodies.emplace_back(std::move(ball)).id};
}

std::size_t Simulation::Engine::index_of(BodyId id) const {
  const auto wanted = static_cast<std::uint64_t>(id);
  const auto found = std::ranges::lower_bound(balls(), wanted, {}, &Body::id);
  if (found == balls().end() || found->id != wanted)
    refuse({}, "this handle is stale: its body has been removed");
  return static_cast<std::size_t>(found - balls().begin());
}

}  // namespace trundle
