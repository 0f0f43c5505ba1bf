#include "solvers/steps/stepper.hpp"

#include "core/erase_at.hpp"
#include "solvers/steps/body_motion.hpp"
#include "solvers/steps/body_surfaces.hpp"
#include "solvers/steps/following.hpp"
#include "systems/drivers.hpp"
#include "systems/outlets.hpp"
#include "systems/sources.hpp"

namespace trundle {

namespace {

// Springs never stop grains exactly. They count as at rest once none has moved by this share of the smallest
// radius a second for this many steps, which is longer than any contact's swing.
constexpr double kStillGrainRate = 1e-3;
constexpr std::uint64_t kStillGrainSteps = 256;

}  // namespace

Stepper::Stepper(const Model& model, State& state, ParticleBackend& particles, const Workers& workers)
    : model_(model),
      state_(state),
      particles_(particles),
      workers_(workers),
      body_pairs_(model, state, particles),
      lengthening_(model, state),
      forces_(model, state, workers),
      walkers_(model, state, workers),
      watchdog_(model, state, particles) {}

void Stepper::begin() {
  restart();
  state_.ledger.work = 0;  // Spheres that were given outside a periodic cell start from where they are in it.
  state_.baseline.totals = totals_of(view());
}

void Stepper::resume() {
  body_pairs_.resume();
  walkers_.restart();
  forces_.resume(state_.clock);
}

bool Stepper::advance(double time, std::uint64_t most_steps) {
  const double stop = time < kInfinity ? time : 0;
  if (time == kInfinity && most_steps > 0 && state_.clock.tick() != state_.stepping.plan.step) {
    begin_edit();
    end_edit();
  }
  for (std::uint64_t taken = 0; !state_.clock.has_reached(time); ++taken) {
    if (model_.world.until_rest && at_rest()) break;
    if (taken == most_steps) return false;
    take_step(stop);
  }
  return true;
}

void Stepper::take_step(double stop) {
  Clock& clock = state_.clock;
  Surfaces& surfaces = state_.surfaces;
  const bool lengthens = lengthening_.begin_step(clock);
  Speeds speeds = move();
  // Particles are looked for in outlets when the lists are made, so outlets count as surfaces here.
  const bool sees_places = !surfaces.empty() || (!model_.outlets.empty() && particles_.size() > 0);
  const double closing_speed =
      max(speeds.top_relative(), sees_places ? speeds.top() + surfaces.top_speed : 0);
  watchdog_.check_motion(clock.step() * closing_speed, state_.ledger.dissipated);
  const bool is_stale =
      state_.stepping.skin.is_used_up_by(clock.step() * closing_speed, state_.stepping.foresight);
  const bool renews = exchange_particles(is_stale, speeds) || is_stale;
  if (renews) state_.stepping.skin.renew(!state_.surfaces.empty());
  if (renews || state_.stepping.skin.lists_are_missing) {
    rebuild_neighbours();
    forces_.follow_particles();
  }
  // Before the contacts, since a backend may plan the kick along with them.
  if (state_.stepping.plan.limits && stop > 0) {
    const Pace pace{speeds.top_relative(), surfaces.empty() ? 0 : speeds.top() + surfaces.top_speed,
                    state_.stepping.quickest};
    if (follow_pace(model_, pace, state_)) drive_surfaces(model_, clock, surfaces);
  }
  const double quickest = add_contact_forces();
  if (lengthens) {
    clock.set_ticks_in_step(lengthening_.choose(context(), closing_speed, min(stop, surfaces.next_change)));
    drive_surfaces(model_, clock, surfaces);
  }
  watchdog_.check_contacts(quickest * square(clock.tick()));
  solve_velocities();
  watchdog_.check_energy(clock.count());
  if (!leaving_bodies_.empty() || clock.has_reached(surfaces.next_change)) change_scene();
}

inline Speeds Stepper::move() {
  state_.ledger.add(state_.power, state_.clock.kick());
  Speeds speeds = move_bodies(state_);
  if (particles_.size() > 0) {
    const Speeds of_grains = particles_.move(state_.ledger);
    watch_grains_rest(of_grains);
    speeds.include(of_grains);
  }
  state_.clock.end_step();
  drive_surfaces(model_, state_.clock, state_.surfaces);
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
  find_faces_of_bodies(model_, state_, skin);
  body_pairs_.rebuild_neighbours(skin, workers_);
}

double Stepper::add_contact_forces() {
  StiffnessRate rate = body_pairs_.add_forces();
  if (!state_.surfaces.empty()) rate.include(add_surface_forces(model_, state_));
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
  const bool has_forces = !model_.forces.empty();
  double quickest = has_forces ? forces_.apply(clock, state_.ledger, power) : 0;
  if (!walkers_.empty()) walkers_.steer(context());
  solve_body_velocities(model_, state_);
  if (!walkers_.empty()) walkers_.keep_level(clock, power);
  if (particles_.size() > 0) quickest = max(quickest, particles_.solve_velocities(power));
  if (!has_forces) return;
  forces_.review(clock, power);
  watchdog_.check_forces(quickest * square(clock.step()));
}

void Stepper::take_sizes() {
  const ParticleSurvey survey = particles_.survey();
  state_.stepping.skin.set_scale(state_.bodies.all, survey);
  watchdog_.take_sizes(survey);
}

void Stepper::restart() {
  for (Body& body : state_.bodies.all) {
    if (!body.rail) continue;
    body.velocity = dot(body.velocity, body.rail->axis) * body.rail->axis;
    body.spin = {};
  }
  state_.bodies.take_up_changes();
  state_.clock.set_ticks_in_step(1);
  state_.stepping.grains_still_for = 0;
  lengthening_.restart(state_.clock, particles_.size() > 0 || state_.stepping.plan.limits);
  take_sizes();
  drive_surfaces(model_, state_.clock, state_.surfaces);
  state_.stepping.skin.renew(!state_.surfaces.empty());
  rebuild_neighbours();
  forces_.restart();
  walkers_.restart();
  watchdog_.check_contacts(add_contact_forces() * square(state_.clock.tick()));
  solve_velocities();
}

void Stepper::begin_edit() {
  balance_before_edit_ = balance(totals_of(view()));
  state_.ledger.add(state_.power, state_.clock.lag());
  synchronise_bodies(state_);
  particles_.synchronise(state_.ledger);
  state_.clock.clear_lag();
}

void Stepper::end_edit() {
  state_.clock.set_tick(state_.stepping.plan.step);
  state_.flow.next_scan = 0;
  take_up_changes();
}

void Stepper::take_up_changes() {
  restart();
  Totals& now = state_.baseline.totals = totals_of(view());
  const double added = balance(now) - balance_before_edit_;
  state_.ledger.work += added;
  now.work += added;
}

void Stepper::watch_grains_rest(const Speeds& speeds) {
  const double radius = state_.baseline.least_radius;  // Infinite if there are only points.
  std::uint64_t& still_for = state_.stepping.grains_still_for;
  still_for = speeds.top() <= (radius < kInfinity ? kStillGrainRate * radius : kStill) ? still_for + 1 : 0;
  if (still_for == 0 || still_for % kStillGrainSteps != 0) return;
  if (particles_.survey().top_spin_squared > square(kStillGrainRate)) still_for = 0;
}

bool Stepper::at_rest() const {
  return state_.clock.count() > 0 && std::ranges::all_of(state_.bodies.dynamics, &BodyDynamics::settled) &&
         (particles_.size() == 0 || state_.stepping.grains_still_for >= kStillGrainSteps) &&
         !forces_have_more(model_.forces, time_of(view())) && !sources_have_more(state_.flow) &&
         state_.surfaces.next_change == kInfinity;
}

}  // namespace trundle
