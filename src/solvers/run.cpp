#include "solvers/run.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "solvers/precise/precise_solver.hpp"
#include "solvers/rigid/rigid_solver.hpp"
#include "solvers/steps/stepper.hpp"
#include "systems/control.hpp"
#include "systems/drivers.hpp"
#include "systems/rest.hpp"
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
          .crowd = {.charts = std::move(start.charts)},
          .last_id = start.last_id,
          .warnings = std::move(start.warnings),
          .loads = {LoadSums::of(model, true)},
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
  resume();
}

void Run::make_backend(const Hardware& hardware) {
  particles_ = hardware.make_backend ? hardware.make_backend(model_, state_, workers_)
                                     : std::make_unique<CpuBackend>(model_, state_, workers_);
}

Solver& Run::renew_solver() {
  if (model_.world.is_precise)
    return *(solver_ = std::make_unique<precise::PreciseSolver>(model_, state_, *particles_));
  if (state_.stepping.plan.is_rigid)
    return *(solver_ = std::make_unique<rigid::RigidSolver>(model_, state_, *particles_, workers_));
  return *(solver_ = std::make_unique<Stepper>(model_, state_, *particles_, workers_));
}

void Run::resume() {
  uncut_.reset();
  const double shown_at = std::exchange(state_.shown_at, 0);
  renew_solver().resume();
  if (shown_at > 0) show(shown_at);
}

bool Run::advance(double time, std::uint64_t most_steps) {
  if (state_.control.has_orders() && most_steps > 0 && !has_reached(time)) take_up_orders();
  if (uncut_) {
    if (most_steps == 0 || has_reached(time)) return has_reached(time);
    time < kInfinity ? return_to_uncut() : keep_cut();
  }
  if (!solver_->advance(time, most_steps)) return false;
  if (solver_->cuts_steps() && !has_reached(time) && !has_ended_at_rest()) show(time);
  return true;
}

void Run::show(double time) {
  uncut_ = state_;
  uncut_->shown_at = time;
  state_.impacts.clear();
  solver_->cut_step(time);
}

void Run::return_to_uncut() {
  state_ = *std::exchange(uncut_, std::nullopt);
  state_.shown_at = 0;
  renew_solver().resume();
}

void Run::keep_cut() {
  if (!uncut_) return;
  state_.impacts.insert(state_.impacts.begin(), uncut_->impacts.begin(), uncut_->impacts.end());
  uncut_.reset();
}

void Run::order(const std::function<void(State&)>& give) {
  give(state_);
  if (uncut_) uncut_->control = state_.control;
}

void Run::take_up_orders() {
  // Between two whole steps, the soft-contact solver has planned nothing from the motors' targets.
  const bool concerns_solver = state_.stepping.plan.is_rigid || uncut_ || !state_.control.new_loads.empty();
  keep_cut();
  const auto carry_out = [&] { carry_out_orders(model_, state_); };
  concerns_solver ? solver_->steer(carry_out) : carry_out();
}

// Had it come to rest by the step that is cut, it would have ended there.
bool Run::at_rest() const {
  return !(uncut_ && model_.world.until_rest) && !state_.control.has_orders() && solver_->at_rest();
}

bool Run::has_ended_at_rest() const { return stops_at_rest(model_) && at_rest(); }

double Run::slack() const {
  return solver_->cuts_steps() ? 1e-13 * time_of(*this) : 0.5 * state_.clock.tick();
}

Editable Run::begin_edit() {
  keep_cut();
  solver_->begin_edit();
  return {state_.bodies.all, particles_->edit()};
}

void Run::end_edit(const StepPlan& plan) {
  const bool keeps_solver = plan.is_like(state_.stepping.plan);
  state_.stepping.plan = plan;
  if (keeps_solver) return solver_->end_edit();
  // Contacts mean something else to the other solver, which finds them anew.
  state_.rigid = {.joints = std::move(state_.rigid.joints)};
  state_.bodies.pairs.clear();
  for (BodyDynamics& own : state_.bodies.dynamics) own = {.id = own.id, .rest_since = own.rest_since};
  state_.clock.set_tick(plan.step);
  const std::unique_ptr<Solver> last = std::move(solver_);
  renew_solver().take_over(*last);
}

void Run::steer(std::uint32_t surface, const std::optional<Vec3>& velocity, const std::optional<Vec3>& spin,
                const std::optional<Vec3>& belt) {
  keep_cut();
  solver_->steer([&] {
    SurfaceMotion& motion = state_.surfaces.motions[surface];
    motion.steer(state_.clock.time(), velocity, spin, belt);
    motion.steering->surface = surface;
    place_surfaces(model_, state_.clock, state_.surfaces);
  });
}

State Run::snapshot() const {
  State copy = uncut_ ? *uncut_ : state_;
  particles_->pack(copy);
  return copy;
}

void Run::restore(const State& snapshot) {
  state_ = snapshot;
  particles_->unpack(state_);
  resume();
}

void Run::serialise(bool replaces, const std::function<void(State&, ParticleBackend&)>& access) {
  access(uncut_ && !replaces ? *uncut_ : state_, *particles_);
  if (replaces) resume();
}

}  // namespace trundle
