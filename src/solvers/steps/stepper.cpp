#include "solvers/steps/stepper.hpp"

#include "core/erase_at.hpp"
#include "solvers/steps/body_motion.hpp"
#include "solvers/steps/body_surfaces.hpp"
#include "solvers/steps/following.hpp"
#include "solvers/steps/force_pace.hpp"
#include "systems/drivers.hpp"
#include "systems/forces/force_rules.hpp"
#include "systems/loads.hpp"
#include "systems/outlets.hpp"
#include "systems/rest.hpp"
#include "systems/servos.hpp"
#include "systems/sources.hpp"

namespace trundle {

namespace {

// Grains are at rest once they have been still for longer than any contact's swing.
constexpr std::uint64_t kStillGrainSteps = 256;

bool may_halve_step(const Model& model, const State& state) {
  return !state.stepping.plan.limits && !model.world.step && model.gaits.empty() &&
         state.stepping.plan.rigid_step == 0 && !state.stepping.plan.is_kept;
}

}  // namespace

Stepper::Stepper(const Model& model, State& state, ParticleBackend& particles, const Workers& workers)
    : model_(model),
      state_(state),
      particles_(particles),
      workers_(workers),
      body_pairs_(model, state, particles),
      rigid_bodies_(model, state, workers),
      lengthening_(model, state),
      forces_(model, state, workers),
      walkers_(model, state, workers),
      watchdog_(model, state, particles) {}

void Stepper::begin() {
  restart(1);
  state_.ledger.work = 0;  // Spheres that were given outside a periodic cell start from where they are in it.
  state_.baseline.totals = totals_of(view());
}

void Stepper::resume() {
  body_pairs_.resume();
  if (bodies_are_rigid()) rigid_bodies_.resume();
  walkers_.restart();
  forces_.resume(state_.clock);
}

bool Stepper::advance(double time, std::uint64_t most_steps) {
  const Clock& clock = state_.clock;
  const bool paced = time < kInfinity, cuts = paced && cuts_steps(), waits = stops_at_rest(model_);
  if (!paced && most_steps > 0) {
    const double step = state_.stepping.plan.step;
    if (clock.tick() != step || clock.step() != step) {
      begin_edit();
      end_edit();
    }
    state_.stepping.forces.until = -1;
  }
  const auto is_there = [&] {
    return cuts ? clock.time() + clock.step() > time * (1 + 1e-14) : clock.has_reached(time);
  };
  if (paced && time > clock.time() && state_.stepping.forces.until < 0 && forces_set_pace(model_))
    pace_first_step();
  for (std::uint64_t taken = 0;; ++taken) {
    if ((waits && is_still() && wait_is_over(view(), state_.resting)) || is_there()) return true;
    if (taken == most_steps) return false;
    take_step(paced);
  }
}

// Grains are too many to copy, and a program's function must not be called for steps that do not count.
bool Stepper::cuts_steps() const {
  return !model_.world.step && particles_.size() == 0 && model_.grain_sets.empty() &&
         model_.sources.empty() && model_.forces.functions.empty();
}

void Stepper::cut_step(double time) {
  Clock& clock = state_.clock;
  const double tick = clock.tick();
  begin_edit();
  clock.aim_at(time, tick);
  take_up_changes(static_cast<std::uint64_t>(std::llround((time - clock.time()) / clock.tick())));
  take_step(false);
}

void Stepper::pace_first_step() {
  Clock before = state_.clock;
  if (!follow_pace(model_, {}, state_)) return;
  // The loads were found for the old step.
  std::swap(before, state_.clock);
  const double stop = std::get<0>(before.aim()), step = min(before.tick(), state_.clock.tick());
  begin_edit();
  state_.clock.aim_at(stop, step * (1 + 1e-9));
  take_up_changes();
}

inline void Stepper::pace_step(const Speeds& speeds, double closing_speed) {
  Clock& clock = state_.clock;
  Surfaces& surfaces = state_.surfaces;
  const StepPlan& plan = state_.stepping.plan;
  const double quickest = state_.stepping.quickest;
  bool has_changed = false;
  // Without formulas, the forces' rate is a body's spin, which gets a fifth of a contact's angle.
  const double of_turning = forces_set_pace(model_) ? 0 : 25 * state_.stepping.forces.rate_squared;
  if (may_halve_step(model_, state_) && halve_if_outgrown(closing_speed, max(quickest, of_turning), state_) &&
      !forces_set_pace(model_)) {
    clock.set_tick(plan.step);
    has_changed = true;
  }
  const double for_outlets = model_.outlets.empty() || model_.world.step || plan.is_kept
                                 ? kInfinity
                                 : step_for_outlets(model_, state_, speeds.top());
  if (!plan.limits && plan.step > for_outlets) {
    while (plan.step > for_outlets) state_.stepping.plan.step /= 2;
    if (clock.tick() > plan.step) clock.set_tick(plan.step);
    has_changed = true;
  }
  if (plan.limits || forces_set_pace(model_) || surfaces_set_pace(model_, state_)) {
    double& top_speed = state_.stepping.forces.top_speed;
    top_speed = max(top_speed, speeds.top());
    const Pace pace{speeds.top_relative(), surfaces.empty() ? 0 : speeds.top() + surfaces.top_speed, quickest,
                    for_outlets};
    has_changed = follow_pace(model_, pace, state_) || has_changed;
  }
  if (model_.world.duration && !model_.world.step && !cuts_steps() &&
      fit_to_end(*model_.world.duration, clock))
    has_changed = true;
  if (has_changed) drive_surfaces(model_, clock, surfaces);
}

void Stepper::take_step(bool paced) {
  Clock& clock = state_.clock;
  Surfaces& surfaces = state_.surfaces;
  const bool lengthens = lengthening_.begin_step(clock);
  Speeds speeds = move();
  // Particles are looked for in outlets when the lists are made, so outlets count as surfaces here.
  const bool sees_places = !surfaces.empty() || (!model_.outlets.empty() && particles_.size() > 0);
  const double closing_speed =
      max(speeds.top_relative(), sees_places ? speeds.top() + surfaces.top_speed : 0);
  // Rigid bodies cannot pass through one another.
  const bool may_pass = !bodies_are_rigid() || particles_.size() > 0;
  watchdog_.check_motion(may_pass ? clock.step() * closing_speed : 0, state_.ledger.dissipated);
  const bool is_stale =
      state_.stepping.skin.is_used_up_by(clock.step() * closing_speed, state_.stepping.foresight);
  const bool renews = exchange_particles(is_stale, speeds) || is_stale;
  if (renews) state_.stepping.skin.renew(!state_.surfaces.empty());
  if (renews || state_.stepping.skin.lists_are_missing) {
    rebuild_neighbours();
    forces_.follow_particles();
  }
  // Before the contacts, since a backend may plan the kick along with them.
  if (paced) pace_step(speeds, closing_speed);
  const double quickest = add_contact_forces();
  if (paced && lengthens) {
    clock.set_ticks_in_step(lengthening_.choose(context(), closing_speed, surfaces.next_change));
    drive_surfaces(model_, clock, surfaces);
  } else if (!paced && clock.step() != clock.tick()) {
    clock.set_ticks_in_step(1);
    drive_surfaces(model_, clock, surfaces);
  }
  if (!paced || !may_halve_step(model_, state_)) watchdog_.check_contacts(quickest * square(clock.tick()));
  solve_velocities();
  watchdog_.check_energy(clock.count());
  if (!leaving_bodies_.empty() || clock.has_reached(surfaces.next_change)) change_scene();
  if (model_.world.until_rest && clock.count() % kStillGrainSteps == 0)
    look_for_falls(view(), state_.resting);
}

inline Speeds Stepper::move() {
  state_.ledger.add(state_.power, state_.clock.kick());
  if (!state_.surfaces.empty()) book_loads_of_bodies(model_, state_, state_.clock.kick());
  Speeds speeds = bodies_are_rigid() ? rigid_bodies_.move() : move_bodies(state_);
  if (particles_.size() > 0) {
    const Speeds of_grains = particles_.move(state_.ledger);
    watch_grains_rest(of_grains);
    speeds.include(of_grains);
  }
  state_.clock.end_step();
  drive_surfaces(model_, state_.clock, state_.surfaces);
  if (const Clock& clock = state_.clock; state_.surfaces.vary())
    foresee_surfaces(model_, clock.time() - clock.elapsed(), clock.time() + clock.step(), state_.surfaces);
  return speeds;
}

inline bool Stepper::exchange_particles(bool lists_are_made, Speeds& speeds) {
  if (model_.outlets.empty() && model_.sources.empty()) return false;
  bool has_leavers = false;
  if (outlets_are_due(state_) || (lists_are_made && !model_.outlets.empty() && particles_.size() > 0)) {
    Leavers leavers = look_in_outlets(model_, state_, particles_);
    has_leavers = leavers.has_particles;
    leaving_bodies_ = std::move(leavers.bodies);
  }
  const bool rebuilds = lists_are_made || has_leavers;
  const Particles newcomers = sources_are_due(state_, rebuilds)
                                  ? draw_from_sources(model_, state_, particles_, rebuilds)
                                  : Particles{};
  if (!has_leavers && newcomers.size() == 0) return false;
  particles_.exchange(newcomers);
  if (newcomers.size() == 0) return true;
  for (const auto& [velocity, inverse_mass] : newcomers.velocity)
    speeds.include({{velocity, velocity}, length_squared(velocity)});
  state_.flow.next_scan = 0;
  state_.stepping.grains_still_for = 0;
  state_.resting = {};
  take_sizes();
  return true;
}

void Stepper::change_scene() {
  begin_edit();
  erase_at(state_.bodies.all, std::exchange(leaving_bodies_, {}));
  switch_surfaces(model_, state_.clock, state_.surfaces);
  take_up_changes();
}

void Stepper::rebuild_neighbours() {
  const double skin = state_.stepping.skin.width;
  state_.stepping.skin.lists_are_missing = false;
  Surfaces& surfaces = state_.surfaces;
  if (surfaces.may_be_passed()) {
    std::vector<Passing> passing = particles_.find_passing();
    std::ranges::copy(surfaces.find_passing(model_, {}, state_.bodies.all), std::back_inserter(passing));
    surfaces.let_pass(std::move(passing));
  }
  particles_.rebuild_neighbours(skin, state_.ledger);
  if (!bodies_are_rigid()) find_faces_of_bodies(model_, state_, skin);
  body_pairs_.rebuild_neighbours(skin, workers_);
}

double Stepper::add_contact_forces() {
  StiffnessRate rate = body_pairs_.add_forces();
  if (!state_.surfaces.empty() && !bodies_are_rigid())
    rate.include(add_surface_forces(model_, body_pairs_.load_paths(), state_));
  if (particles_.size() > 0) rate.include(particles_.add_contact_forces());
  if (rate.collapsed) {
    for (const auto& collapse : {find_collapse_into_surface(model_, state_.bodies),
                                 body_pairs_.find_collapse(), particles_.find_collapse()}) {
      if (collapse) watchdog_.fail(*collapse);
    }
  }
  return state_.stepping.quickest = rate.quickest;
}

void Stepper::solve_velocities() {
  const Clock& clock = state_.clock;
  Ledger& power = state_.power = {};
  const bool has_forces = !forces_.is_idle();
  double quickest = has_forces ? forces_.apply(clock, state_.ledger, power) : 0;
  if (!walkers_.empty()) walkers_.steer(context());
  bodies_are_rigid() ? rigid_bodies_.take_loads() : solve_body_velocities(model_, state_);
  if (!walkers_.empty()) walkers_.keep_level(clock, power);
  const double quickest_elsewhere = particles_.size() > 0 ? particles_.solve_velocities(power) : 0;
  if (!model_.grain_sets.empty() && !state_.surfaces.empty())
    sample_loads_of_grains(model_, state_, particles_);
  if (state_.surfaces.vary()) run_servos(model_, particles_, state_);
  if (!has_forces) return;
  forces_.review(clock, power);
  // Another backend does not tell a bounded force from a stiff one, so its word shortens a step only so far.
  const StepPlan& plan = state_.stepping.plan;
  const double followed = max(quickest, min(quickest_elsewhere, square(1 / plan.step)));
  // The slopes of formulas on grains hold until they are next looked at.
  const bool holds = particles_.size() > 0 && !model_.forces.applied.empty() &&
                     clock.count() % steps_between_slopes(plan, particles_.size()) != 0;
  ForcePace& pace = state_.stepping.forces;
  pace.rate_squared = holds ? max(pace.rate_squared, followed) : followed;
  const bool is_followed = forces_set_pace(model_) && (pace.until >= 0 || clock.lag() == 0);
  if (!is_followed || quickest_elsewhere > followed)
    watchdog_.check_forces(max(quickest, quickest_elsewhere) * square(clock.step()));
}

void Stepper::take_sizes() {
  const ParticleSurvey survey = particles_.survey();
  state_.stepping.skin.set_scale(state_.bodies.all, survey);
  watchdog_.take_sizes(survey);
  weigh_for_servos(survey, state_);
}

void Stepper::restart(std::uint64_t ticks) {
  for (Body& body : state_.bodies.all) {
    if (!body.rail) continue;
    body.velocity = dot(body.velocity, body.rail->axis) * body.rail->axis;
    body.spin = {};
  }
  state_.bodies.take_up_changes();
  state_.clock.set_ticks_in_step(ticks);
  state_.stepping.grains_still_for = 0;
  state_.resting = {};
  lengthening_.restart(state_.clock, particles_.size() > 0 || state_.stepping.plan.limits ||
                                         bodies_are_rigid() || state_.surfaces.vary());
  take_sizes();
  drive_surfaces(model_, state_.clock, state_.surfaces);
  if (bodies_are_rigid()) rigid_bodies_.restart();
  state_.stepping.skin.renew(!state_.surfaces.empty());
  rebuild_neighbours();
  forces_.restart();
  walkers_.restart();
  watchdog_.check_contacts(add_contact_forces() * square(state_.clock.tick()));
  solve_velocities();
}

void Stepper::begin_edit() {
  forces_.mend_work_of_held_loads(state_.clock, state_.ledger);
  balance_before_edit_ = balance(totals_of(view()));
  state_.ledger.add(state_.power, state_.clock.lag());
  book_loads_of_bodies(model_, state_, state_.clock.lag());
  synchronise_bodies(state_);
  particles_.synchronise(state_.ledger);
  state_.clock.clear_lag();
}

void Stepper::end_edit() {
  state_.clock.set_tick(state_.stepping.plan.step);
  state_.flow.next_scan = 0;
  state_.stepping.forces.until = -1;
  take_up_changes();
}

void Stepper::take_up_changes(std::uint64_t ticks) {
  restart(ticks);
  Totals& now = state_.baseline.totals = totals_of(view());
  const double added = balance(now) - balance_before_edit_;
  state_.ledger.work += added;
  now.work += added;
}

void Stepper::watch_grains_rest(const Speeds& speeds) {
  std::uint64_t& still_for = state_.stepping.grains_still_for;
  still_for = speeds.top() <= still_speed_of_grains(state_) ? still_for + 1 : 0;
  if (still_for == 0 || still_for % kStillGrainSteps != 0) return;
  if (particles_.survey().top_spin_squared > square(kStillGrainRate)) still_for = 0;
}

bool Stepper::is_still() const {
  return only_the_fallen_move(state_.resting) ||
         (state_.clock.count() > 0 && std::ranges::all_of(state_.bodies.dynamics, &BodyDynamics::settled) &&
          (particles_.size() == 0 || state_.stepping.grains_still_for >= kStillGrainSteps));
}

bool Stepper::at_rest() const { return is_still() && nothing_is_coming(view()); }

}  // namespace trundle
