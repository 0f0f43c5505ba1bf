#include "solvers/steps/stepper.hpp"

#include "base/erase_at.hpp"

namespace trundle {
namespace {

// Springs never stop grains exactly. They count as at rest once none has moved by this share of the smallest
// radius a second for this many steps, which is longer than any contact's swing.
constexpr double kStillGrainRate = 1e-3;
constexpr std::uint64_t kStillGrainSteps = 256;

double balance(const Totals& totals) {
  return totals.kinetic + totals.potential + totals.elastic + totals.dissipated - totals.work;
}

}  // namespace

Stepper::Stepper(const Model& model, Start start, unsigned threads)
    : model_(model),
      workers_(threads),
      clock_(start.step),
      surfaces_(model),
      balls_(model, std::move(start.balls)),
      grains_(model, std::move(start.grains), workers_),
      ball_pairs_(model, balls_, grains_),
      forces_(model, grains_, balls_, workers_),
      walkers_(model, balls_, workers_),
      sources_(model),
      outlets_(model),
      watchdog_(model, *this, std::move(start.warnings)) {
  restart();
  ledger_.work = 0;  // Spheres that were given outside a periodic cell start from where they are in it.
  watchdog_.start(totals(), balls_.all(), grains_.all());
}

bool Stepper::advance(double time, std::uint64_t most_steps) {
  const double steps_left = std::round((time - clock_.time()) / clock_.step());
  for (std::uint64_t taken = 0; static_cast<double>(taken) < steps_left; ++taken) {
    if (model_.world.until_rest && at_rest()) break;
    if (taken == most_steps) return false;
    take_step();
  }
  return true;
}

void Stepper::take_step() {
  ledger_.add(power_, clock_.kick());
  Speeds speeds = balls_.move(clock_, ledger_);
  if (grains_.size() > 0) {
    const Speeds of_grains = grains_.move(clock_, ledger_);
    watch_grains_rest(of_grains);
    speeds.include(of_grains);
  }
  clock_.tick();
  surfaces_.set_time(clock_);

  const double closing = clock_.step() * max(speeds.top_relative(),
                                             surfaces_.empty() ? 0 : speeds.top() + surfaces_.top_speed());
  watchdog_.check_motion(closing, ledger_.dissipated);
  if (skin_.is_used_up_by(closing)) {
    relist();
    forces_.follow_sorting(grains_.grid().order());
  }
  find_forces();
  watchdog_.check_energy(clock_.count());
  if (outlets_.is_due(clock_) || sources_.is_due(clock_) || surfaces_.must_change(clock_)) exchange();
}

void Stepper::exchange() {
  const Leavers leavers = outlets_.take(clock_, balls_.all(), grains_.all());
  std::vector<std::string> warnings;
  const Grains newcomers = sources_.give(clock_, balls_.all(), grains_.all(), warnings);
  for (std::string& warning : warnings) watchdog_.warn(std::move(warning));
  if (leavers.empty() && newcomers.size() == 0 && !surfaces_.must_change(clock_)) return;

  const auto [balls, grains] = begin_edit();
  erase_at(balls, leavers.balls);
  grains_.remove(leavers.grains);
  grains.append(newcomers);
  if (newcomers.size() > 0) outlets_.look_soon();
  surfaces_.change(clock_, balls, grains);
  resume();
}

void Stepper::restart() {
  skin_.set_scale(balls_.all(), grains_.all());
  surfaces_.set_time(clock_);
  relist();
  forces_.restart();
  walkers_.restart();
  find_forces();
}

void Stepper::relist() {
  const double skin = skin_.renew();
  surfaces_.follow_passing(balls_.all(), grains_.all());
  grains_.relist(context(), skin, ledger_);
  balls_.find_faces(context(), skin, ledger_);
  ball_pairs_.find(skin, workers_);
}

void Stepper::find_forces() {
  const StepContext now = context();
  power_ = {};
  Strain strain = ball_pairs_.touch(clock_, impacts_);
  strain.include(balls_.touch_surfaces(now, impacts_));
  if (grains_.size() > 0) {
    strain.include(grains_.touch_pairs(clock_));
    strain.include(grains_.touch_surfaces(now));
  }
  if (strain.collapsed) {
    for (const auto& collapse :
         {balls_.find_collapse(), ball_pairs_.find_collapse(), grains_.find_collapse()}) {
      if (collapse) watchdog_.fail(*collapse);
    }
  }
  watchdog_.check_contacts(strain.quickest * square(clock_.step()));

  const bool has_forces = !model_.forces.empty();
  if (has_forces) watchdog_.check_forces(forces_.apply(clock_, ledger_, power_) * square(clock_.step()));
  if (!walkers_.empty()) walkers_.steer(now);
  balls_.plan(now, power_);
  if (!walkers_.empty()) walkers_.keep_level(clock_, power_);
  if (grains_.size() > 0) grains_.plan(now, power_);
  if (has_forces) forces_.review(clock_, power_);
}

void Stepper::watch_grains_rest(const Speeds& speeds) {
  grains_still_for_ = speeds.top() <= kStillGrainRate * watchdog_.least_radius() ? grains_still_for_ + 1 : 0;
  if (grains_still_for_ == 0 || grains_still_for_ % kStillGrainSteps != 0) return;
  const auto spins = [](const Quad<double>& spin) { return length(spin.xyz) > kStillGrainRate; };
  if (std::ranges::any_of(grains_.all().spin, spins)) grains_still_for_ = 0;
}

bool Stepper::at_rest() const {
  return clock_.count() > 0 && balls_.at_rest() &&
         (grains_.size() == 0 || grains_still_for_ >= kStillGrainSteps) &&
         !forces_.has_more_to_come(time()) && !sources_.has_more_to_come() &&
         !surfaces_.has_changes_to_come();
}

Editable Stepper::begin_edit() {
  energy_before_edit_ = balance(totals());
  ledger_.add(power_, clock_.lag());
  const Editable editable{balls_.begin_edit(clock_, ledger_), grains_.begin_edit(clock_, ledger_)};
  clock_.clear_lag();
  return editable;
}

void Stepper::end_edit(double step) {
  clock_.set_step(step);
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
  watchdog_.start(now, balls_.all(), grains_.all());
}

SphereReport Stepper::sphere(std::size_t index) const {
  if (index >= grains_.size()) {
    const Ball& ball = balls()[index - grains_.size()];
    const BodyState now = body(index - grains_.size());
    return {{ball.id, now.position, now.velocity, now.spin, ball.radius, ball.mass, ball.fixed},
            ball.material};
  }
  const Grains& grains = grains_.all();
  const Motion now = grains_.motion_now(index, clock_);
  return {{grains.id[index], to_public(model_.world.cell.wrap(grains.position[index].xyz)),
           to_public(now.velocity), to_public(now.spin), grains.radius(index), grains.mass[index],
           grains.is_fixed(index)},
          grains.material(index)};
}

Totals Stepper::totals() const {
  Ledger ledger = ledger_;
  ledger.add(power_, clock_.lag());
  Totals totals{.dissipated = ledger.dissipated, .work = ledger.work};
  balls_.add_totals(clock_, totals);
  ball_pairs_.add_totals(totals);
  grains_.add_totals(clock_, totals);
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
  grains_.add_surface_loads(context(), loads);
  return loads;
}

}  // namespace trundle
