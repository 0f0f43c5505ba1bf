#include "solvers/steps/stepper.hpp"

#include "core/erase_at.hpp"

namespace trundle {
namespace {

// Springs never stop grains exactly. They count as at rest once none has moved by this share of the smallest
// radius a second for this many steps, which is longer than any contact's swing.
constexpr double kStillGrainRate = 1e-3;
constexpr std::uint64_t kStillGrainSteps = 256;

}  // namespace

Stepper::Stepper(const Model& model, Start start, const Hardware& hardware)
    : model_(model),
      workers_(hardware.threads),
      clock_(start.step),
      surfaces_(model),
      balls_(model, std::move(start.balls)),
      grains_(hardware.make_backend ? hardware.make_backend(model, std::move(start.grains), workers_)
                                    : std::make_unique<CpuBackend>(model, std::move(start.grains), workers_)),
      ball_pairs_(model, balls_, *grains_),
      control_(model, balls_, ball_pairs_),
      forces_(model, grains_->local(), balls_, workers_),
      walkers_(model, balls_, workers_),
      sources_(model),
      outlets_(model),
      watchdog_(model, *this, std::move(start.warnings)) {
  restart();
  ledger_.work = 0;  // Spheres that were given outside a periodic cell start from where they are in it.
  watchdog_.start(totals(), balls_.all(), grains_->survey());
}

bool Stepper::advance(double time, std::uint64_t most_steps) {
  // Steps that are counted out, with no time to reach, keep one length.
  const double stop = time < kInfinity ? time : 0;
  for (std::uint64_t taken = 0; !clock_.has_reached(time); ++taken) {
    if (model_.world.until_rest && at_rest()) break;
    if (taken == most_steps) return false;
    take_step(stop);
  }
  return true;
}

void Stepper::take_step(double stop) {
  const bool chooses_step = control_.begin_step(clock_);
  ledger_.add(power_, clock_.kick());
  Speeds speeds = balls_.move(clock_, ledger_);
  if (grains_->size() > 0) {
    const Speeds of_grains = grains_->move(clock_, ledger_);
    watch_grains_rest(of_grains);
    speeds.include(of_grains);
  }
  clock_.end_step();
  surfaces_.set_time(clock_);

  const double closing_speed =
      max(speeds.top_relative(), surfaces_.empty() ? 0 : speeds.top() + surfaces_.top_speed());
  watchdog_.check_motion(clock_.step() * closing_speed, ledger_.dissipated);
  if (skin_.is_used_up_by(clock_.step() * closing_speed, control_.foresight())) {
    rebuild_neighbours();
    if (const CpuBackend* local = grains_->local()) forces_.follow_sorting(local->last_sorting());
  }
  find_contacts();
  if (chooses_step) {
    clock_.set_ticks_in_step(control_.choose(context(), closing_speed, min(stop, surfaces_.next_change())));
    surfaces_.set_time(clock_);
  }
  plan_kick();
  watchdog_.check_energy(clock_.count());
  if (outlets_.is_due(clock_) || sources_.is_due(clock_) || clock_.has_reached(surfaces_.next_change()))
    exchange();
}

void Stepper::exchange() {
  OutletScan found;
  std::vector<std::uint32_t> leaving_balls;
  if (outlets_.is_due(clock_)) {
    found = grains_->look_in_outlets();
    found.include(look_in_outlets(model_, balls_.all(), leaving_balls));
    outlets_.take(clock_, found);
  }
  std::vector<std::string> warnings;
  const Particles newcomers = sources_.give(clock_, balls_.all(), *grains_, warnings);
  for (std::string& warning : warnings) watchdog_.warn(std::move(warning));
  if (found.empty() && newcomers.size() == 0 && !clock_.has_reached(surfaces_.next_change())) return;

  erase_at(synchronise(), leaving_balls);
  grains_->exchange(newcomers);
  if (newcomers.size() > 0) outlets_.look_soon();
  surfaces_.change(clock_);
  resume();
}

void Stepper::restart() {
  clock_.set_ticks_in_step(1);
  control_.restart(clock_, grains_->size() > 0);
  skin_.set_scale(balls_.all(), grains_->survey());
  surfaces_.set_time(clock_);
  rebuild_neighbours();
  forces_.restart();
  walkers_.restart();
  find_contacts();
  plan_kick();
}

void Stepper::rebuild_neighbours() {
  const double skin = skin_.renew();
  if (surfaces_.may_be_passed()) {
    std::vector<Surfaces::Passing> passing = grains_->find_passing(surfaces_);
    std::ranges::copy(surfaces_.find_passing({}, balls_.all()), std::back_inserter(passing));
    surfaces_.let_pass(std::move(passing));
  }
  grains_->rebuild_neighbours(context(), skin, ledger_);
  balls_.find_faces(context(), skin, ledger_);
  ball_pairs_.find(skin, workers_);
}

void Stepper::find_contacts() {
  const StepContext now = context();
  StiffnessRate stiffness_rate = ball_pairs_.touch(clock_, impacts_);
  if (!surfaces_.empty()) stiffness_rate.include(balls_.touch_surfaces(now, impacts_));
  if (grains_->size() > 0) stiffness_rate.include(grains_->touch(now));
  if (stiffness_rate.collapsed) {
    for (const auto& collapse :
         {balls_.find_collapse(), ball_pairs_.find_collapse(), grains_->find_collapse()}) {
      if (collapse) watchdog_.fail(*collapse);
    }
  }
  watchdog_.check_contacts(stiffness_rate.quickest * square(clock_.tick()));
}

void Stepper::plan_kick() {
  const StepContext now = context();
  power_ = {};
  const bool has_forces = !model_.forces.empty();
  double quickest = has_forces ? forces_.apply(clock_, ledger_, power_) : 0;
  if (!walkers_.empty()) walkers_.steer(now);
  balls_.plan(now, power_);
  if (!walkers_.empty()) walkers_.keep_level(clock_, power_);
  if (grains_->size() > 0) quickest = max(quickest, grains_->plan(now, power_));
  if (!has_forces) return;
  forces_.review(clock_, power_);
  watchdog_.check_forces(quickest * square(clock_.step()));
}

void Stepper::watch_grains_rest(const Speeds& speeds) {
  const double radius = watchdog_.least_radius();  // Infinite if there are only points.
  grains_still_for_ =
      speeds.top() <= (radius < kInfinity ? kStillGrainRate * radius : kStill) ? grains_still_for_ + 1 : 0;
  if (grains_still_for_ == 0 || grains_still_for_ % kStillGrainSteps != 0) return;
  if (grains_->spins_faster_than(kStillGrainRate)) grains_still_for_ = 0;
}

// A step that was fitted to the duration can miss it by rounding.
double Stepper::time() const {
  const double time = clock_.time(), end = model_.world.duration.value_or(0);
  return abs(time - end) <= 1e-15 * end ? end : time;
}

bool Stepper::at_rest() const {
  return clock_.count() > 0 && balls_.at_rest() &&
         (grains_->size() == 0 || grains_still_for_ >= kStillGrainSteps) &&
         !forces_.has_more_to_come(time()) && !sources_.has_more_to_come() &&
         surfaces_.next_change() == kInfinity;
}

std::vector<Body>& Stepper::synchronise() {
  energy_before_edit_ = balance(totals());
  ledger_.add(power_, clock_.lag());
  std::vector<Body>& balls = balls_.begin_edit(clock_, ledger_);
  grains_->synchronise(clock_, ledger_);
  clock_.clear_lag();
  return balls;
}

Editable Stepper::begin_edit() { return {synchronise(), grains_->edit()}; }

void Stepper::end_edit(double step) {
  clock_.set_tick(step);
  outlets_.look_soon();
  resume();
}

void Stepper::resume() {
  balls_.end_edit();
  grains_still_for_ = 0;
  restart();
  Totals now = totals();
  const double added = balance(now) - energy_before_edit_;
  ledger_.work += added;
  now.work += added;
  watchdog_.start(now, balls_.all(), grains_->survey());
}

SphereReport Stepper::sphere(std::size_t index) const {
  const std::size_t grains = grains_->size();
  if (index < grains) return grains_->report(index, clock_);
  const Body& ball = balls()[index - grains];
  const BodyState now = body(index - grains);
  return {{ball.id, now.position, now.velocity, now.spin, ball.radius, ball.mass, ball.fixed}, ball.material};
}

Totals Stepper::totals() const {
  Ledger ledger = ledger_;
  ledger.add(power_, clock_.lag());
  Totals totals{.dissipated = ledger.dissipated, .work = ledger.work};
  balls_.add_totals(clock_, totals);
  ball_pairs_.add_totals(totals);
  grains_->add_totals(clock_, totals);
  totals.elastic += forces_.springs().energy();
  return totals;
}

std::optional<double> Stepper::broken_at(const Spring& spring) const {
  const auto found = forces_.springs().broken().find(spring.id);
  return found == forces_.springs().broken().end() ? std::nullopt : std::optional(found->second);
}

std::vector<SurfaceLoad> Stepper::surface_loads() const {
  std::vector<SurfaceLoad> loads;
  loads.reserve(model_.surfaces.size());
  for (const Surface& surface : model_.surfaces) loads.push_back({surface.name});
  balls_.add_surface_loads(context(), loads);
  grains_->add_surface_loads(context(), loads);
  return loads;
}

}  // namespace trundle
