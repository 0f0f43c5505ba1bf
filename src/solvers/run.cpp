#include "solvers/run.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "solvers/precise/precise_solver.hpp"
#include "solvers/steps/stepper.hpp"
#include "systems/drivers.hpp"
#include "systems/sources.hpp"

namespace trundle {

namespace {

State first_state(const Model& model, Start start) {
  const PairSettings settings(model, start.grains);
  return {.clock = Clock(start.plan.step),
          .surfaces = make_surfaces(model),
          .bodies = {std::move(start.bodies)},
          .particles = std::move(start.grains),
          .particle_contacts = {settings, model.world.precision == Precision::kMixed},
          .flow = {make_sources(model), std::vector<OutletTally>(model.outlets.size())},
          .last_id = start.last_id,
          .warnings = std::move(start.warnings),
          .stepping = {start.plan}};
}

}  // namespace

Run::Run(const Model& model, Start start, const Hardware& hardware)
    : Run(model, std::move(start), hardware, [](Run& run) { run.renew_solver().begin(); }) {}

Run::Run(const Model& model, Start start, const Hardware& hardware, const std::function<void(Run&)>& read)
    : model_(model), workers_(hardware.threads), state_(first_state(model, std::move(start))) {
  make_backend(hardware);
  read(*this);
}

Run::Run(const Model& model, const State& snapshot, const Hardware& hardware)
    : model_(model), workers_(hardware.threads), state_(snapshot) {
  make_backend(hardware);
  particles_->unpack(state_);
  renew_solver().resume();
}

void Run::make_backend(const Hardware& hardware) {
  particles_ = hardware.make_backend ? hardware.make_backend(model_, state_, workers_)
                                     : std::make_unique<CpuBackend>(model_, state_, workers_);
}

Solver& Run::renew_solver() {
  if (model_.world.is_precise)
    return *(solver_ = std::make_unique<precise::PreciseSolver>(model_, state_, *particles_));
  return *(solver_ = std::make_unique<Stepper>(model_, state_, *particles_, workers_));
}

Editable Run::begin_edit() {
  solver_->begin_edit();
  return {state_.bodies.all, particles_->edit()};
}

void Run::end_edit(const StepPlan& plan) {
  state_.stepping.plan = plan;
  solver_->end_edit();
}

State Run::snapshot() const {
  State copy = state_;
  particles_->pack(copy);
  return copy;
}

void Run::restore(const State& snapshot) {
  state_ = snapshot;
  particles_->unpack(state_);
  renew_solver().resume();
}

void Run::serialise(bool replaces, const std::function<void(State&, ParticleBackend&)>& access) {
  access(state_, *particles_);
  if (replaces) renew_solver().resume();
}

}  // namespace trundle
