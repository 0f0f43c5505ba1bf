// The stages of a step, and changes.
#include "backends/mpi/share.hpp"

#include <csignal>
#include <utility>

#include "systems/drivers.hpp"
#include "systems/forces/force_rules.hpp"
#include "trundle/errors.hpp"

namespace trundle::mpi {
namespace {

volatile std::sig_atomic_t is_interrupted = 0;

// Springs and forces between pairs act on balls alone, which rank 0's Stepper has.
Model without_forces_on_balls(Model model) {
  model.forces.springs.clear();
  model.forces.pairs.clear();
  return model;
}

void merge_by_id(std::vector<Row>& rows, const std::vector<Row>& more) {
  std::vector<Row> all(rows.size() + more.size());
  std::merge(rows.begin(), rows.end(), more.begin(), more.end(), all.begin(),
             [](const Row& a, const Row& b) { return a.id < b.id; });
  rows = std::move(all);
}

struct ShippedScan : OutletScan {
  void serialise(Archive& archive) {
    ship(archive, catches, energy, least_radius, top_speed_squared, has_leavers);
  }
};

}  // namespace

Share::Share(Team& team, const Model& model, Particles grains, const Workers& workers)
    : team_(team),
      model_(model),
      state_{.surfaces = make_surfaces(model),
             .particles = std::move(grains),
             .particle_contacts = {.is_mixed = model.world.precision == Precision::kMixed}},
      domain_(team, model, state_, workers),
      backend_(domain_.backend()),
      with_forces_on_grains_(without_forces_on_balls(model)),
      forces_(with_forces_on_grains_, state_, workers) {}

void Share::set_time(const Clock& clock, std::span<const Steering> steerings) {
  state_.clock = clock;
  state_.surfaces.take_steerings(steerings);
  drive_surfaces(model_, clock, state_.surfaces);
}

void Share::take_surfaces(const Bytes& surfaces) {
  unpack(surfaces, state_.surfaces);
  drive_surfaces(model_, state_.clock, state_.surfaces);
}

void Share::interrupt() { is_interrupted = 1; }

std::vector<Holding> Share::holdings() { return team_.gather(std::vector{domain_.holding()}); }

ParticleSurvey Share::survey() {
  ParticleSurvey own = survey_of(columns_of(team_.is_first() ? changes_.newcomers : std::span<const Row>()));
  auto gone = changes_.gone.begin();
  for (const std::uint32_t i : domain_.own()) {
    gone != changes_.gone.end() && *gone == i ? void(++gone) : own.include(grains_, i);
  }
  return team_.reduce(own, [](ParticleSurvey& all, const ParticleSurvey& more) { all.include(more); });
}

Share::Moved Share::move() {
  Moved own{.is_interrupted = is_interrupted != 0};
  contacts_ = std::vector<ContactReport>();
  own.speeds = backend_.move(own.ledger);
  own.at_hand = rows_at_hand();
  return team_.reduce(std::move(own), [](Moved& all, const Moved& more) {
    all.speeds.include(more.speeds);
    all.ledger.add(more.ledger);
    merge_by_id(all.at_hand, more.at_hand);
    all.is_interrupted = all.is_interrupted || more.is_interrupted;
  });
}

Share::Rebuilt Share::rebuild_neighbours(const Bytes& surfaces, double skin, bool rebalances) {
  take_surfaces(surfaces);
  changes_.rebalances = rebalances;
  // After a change the velocities stand at the clock's time, and nothing needs foreseeing.
  const bool is_foreseen = state_.clock.lag() > 0 && depends_on_motion(with_forces_on_grains_.forces);
  if (!is_foreseen) state_.particles.expected.clear();
  Rebuilt own;
  domain_.rebuild_neighbours(skin, std::exchange(changes_, {}), is_foreseen, own.ledger);
  is_foreseen ? forces_.follow_particles() : forces_.restart();
  at_hand_.clear();
  has_fresh_ghosts_ = true;
  own.holdings = {domain_.holding()};
  return team_.reduce(std::move(own), [](Rebuilt& all, const Rebuilt& more) {
    all.ledger.add(more.ledger);
    extend(all.holdings, more.holdings);
  });
}

Share::Touched Share::add_forces(const std::vector<CouplingForce>& coupling_forces) {
  if (!std::exchange(has_fresh_ghosts_, false)) domain_.show_ghosts();
  for (const auto& [id, load] : coupling_forces) {
    const auto held = std::lower_bound(at_hand_.begin(), at_hand_.end(), std::pair(id, 0U));
    if (held != at_hand_.end() && held->first == id) backend_.add_load(held->second, load);
  }
  Touched own{backend_.add_contact_forces()};
  has_collapse_ = own.stiffness_rate.collapsed;
  backend_.hold_ghosts();
  try {
    const bool has_forces = !with_forces_on_grains_.forces.empty();
    Ledger of_springs;
    if (has_forces) own.quickest_formula = forces_.apply(state_.clock, of_springs, own.power);
    backend_.solve_velocities(own.power);
    if (has_forces) forces_.review(state_.clock, own.power);
  } catch (const RunError& error) {
    own.error = error.what();
  }
  return team_.reduce(std::move(own), [](Touched& all, const Touched& more) {
    all.stiffness_rate.include(more.stiffness_rate);
    all.power.add(more.power);
    all.quickest_formula = max(all.quickest_formula, more.quickest_formula);
    if (all.error.empty()) all.error = more.error;
  });
}

ServoLoad Share::servo_load(std::uint32_t surface, const Vec3& axis) {
  return team_.reduce(backend_.servo_load(surface, axis),
                      [](ServoLoad& all, const ServoLoad& more) { all.include(more); });
}

std::vector<Share::Near> Share::find_near(const std::vector<Quad<double>>& balls, double skin) {
  std::vector<Near> near;
  for (std::uint32_t ball = 0; ball < balls.size(); ++ball) {
    const Vec3 centre = balls[ball].xyz;
    const double reach = balls[ball].w + skin;
    if (balls[ball].w == 0) continue;
    backend_.grid().for_each_near(centre, reach, [&](std::uint32_t i) {
      const Vec3 offset = model_.world.cell.shortest(centre - grains_.position[i].xyz);
      if (!backend_.is_ghost(i) && length(offset) <= reach + grains_.radius(i))
        near.push_back({ball, grains_.id[i]});
    });
  }
  return team_.gather(std::move(near));
}

std::vector<Row> Share::take_in_hand(const std::vector<std::uint64_t>& ids) {
  // Most grains are not wanted, and a bit for each class of ids rules them out at a glance.
  constexpr std::size_t kClasses = 1 << 16;
  std::vector<bool> may_be_wanted(kClasses);
  for (const std::uint64_t id : ids) may_be_wanted[id % kClasses] = true;
  at_hand_.clear();
  for (const std::uint32_t i : domain_.own()) {
    const std::uint64_t id = grains_.id[i];
    if (may_be_wanted[id % kClasses] && std::binary_search(ids.begin(), ids.end(), id))
      at_hand_.emplace_back(id, i);
  }
  std::sort(at_hand_.begin(), at_hand_.end());
  return team_.reduce(rows_at_hand(), merge_by_id);
}

std::vector<Row> Share::rows_at_hand() const {
  std::vector<Row> rows;
  rows.reserve(at_hand_.size());
  for (const auto& [id, i] : at_hand_) rows.push_back(row_of(grains_, i));
  return rows;
}

std::vector<Row> Share::gather(const Bounds& region) {
  return team_.gather(
      rows_in(region, model_.world.cell, grains_, [&](std::size_t i) { return !backend_.is_ghost(i); }));
}

std::vector<Passing> Share::find_passing(const Bytes& surfaces) {
  take_surfaces(surfaces);
  std::vector<Passing> passing = backend_.find_passing();
  if (team_.is_first()) extend(passing, state_.surfaces.find_passing(model_, columns_of(changes_.newcomers)));
  return team_.gather(std::move(passing));
}

OutletScan Share::scan_outlets() {
  ShippedScan own{trundle::scan_outlets(model_, grains_, state_.clock.lag(), in_outlets_)};
  std::vector<std::uint32_t> leaving = in_outlets_;
  domain_.show_ghosts();
  std::ranges::copy_if(backend_.ghosts(), std::back_inserter(leaving),
                       [&](std::uint32_t i) { return is_in_outlet(model_, grains_, i); });
  own.energy += backend_.energy_in_contacts_of(leaving);
  backend_.hold_ghosts();
  return team_.reduce(std::move(own), [](OutletScan& all, const OutletScan& more) { all.include(more); });
}

Ledger Share::synchronise() {
  Ledger own;
  backend_.synchronise(own);
  return team_.reduce(own, [](Ledger& all, const Ledger& more) { all.add(more); });
}

std::uint64_t Share::exchange(const std::vector<Row>& newcomers) {
  changes_ = {std::exchange(in_outlets_, {}), newcomers};
  return team_.reduce(changes_.gone.size(), [](std::uint64_t& all, std::uint64_t more) { all += more; });
}

void Share::restore(const Bytes& surfaces, Archive* archive) {
  take_surfaces(surfaces);
  domain_.restore(archive);
  resume_forces();
}

void Share::restore_exactly(Archive* archive) {
  domain_.restore_exactly(archive);
  resume_forces();
}

void Share::resume_forces() {
  at_hand_.clear();
  has_fresh_ghosts_ = false;
  forces_.resume(state_.clock);
}

}  // namespace trundle::mpi
