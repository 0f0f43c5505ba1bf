// The stages of a step, and changes.
#include "backends/mpi/share.hpp"

#include <csignal>
#include <utility>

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
  void serialise(Archive& archive) { ship(archive, tallies, least_radius, top_speed_squared); }
};

}  // namespace

Share::Share(Team& team, const Model& model, Particles grains, const Workers& workers)
    : team_(team),
      model_(model),
      surfaces_(model),
      domain_(team, model, std::move(grains), workers),
      solver_(domain_.solver()),
      with_forces_on_grains_(without_forces_on_balls(model)),
      no_balls_(model, {}),
      forces_(with_forces_on_grains_, &solver_, no_balls_, workers) {}

void Share::set_time(const Clock& clock) {
  clock_ = clock;
  surfaces_.set_time(clock_);
}

void Share::take_surfaces(const Bytes& surfaces) {
  unpack(surfaces, surfaces_);
  surfaces_.set_time(clock_);
}

void Share::interrupt() { is_interrupted = 1; }

std::vector<Holding> Share::holdings() { return team_.gather(std::vector{domain_.holding()}); }

GrainSurvey Share::survey() {
  GrainSurvey own(columns_of(team_.is_first() ? changes_.newcomers : std::span<const Row>()));
  auto gone = changes_.gone.begin();
  for (const std::uint32_t i : domain_.own()) {
    gone != changes_.gone.end() && *gone == i ? void(++gone) : own.include(solver_.all(), i);
  }
  return team_.reduce(own, [](GrainSurvey& all, const GrainSurvey& more) { all.include(more); });
}

Share::Moved Share::move() {
  Moved own{.is_interrupted = is_interrupted != 0};
  contacts_ = std::vector<ContactReport>();
  own.speeds = solver_.move(clock_, own.ledger);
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
  const bool carries = clock_.lag() > 0 && !with_forces_on_grains_.forces.empty();
  std::vector<Motion> expected(forces_.expected().begin(), forces_.expected().end());
  Rebuilt own;
  domain_.rebuild_neighbours(context(), skin, std::exchange(changes_, {}), own.ledger,
                             carries ? &expected : nullptr);
  forces_.restart();
  if (carries) std::copy_n(expected.begin(), forces_.expected().size(), forces_.expected().begin());
  at_hand_.clear();
  has_fresh_ghosts_ = true;
  own.holdings = {domain_.holding()};
  return team_.reduce(std::move(own), [](Rebuilt& all, const Rebuilt& more) {
    all.ledger.add(more.ledger);
    extend(all.holdings, more.holdings);
  });
}

Share::Touched Share::touch(const std::vector<CouplingForce>& coupling_forces) {
  if (!std::exchange(has_fresh_ghosts_, false)) domain_.show_ghosts();
  for (const auto& [id, load] : coupling_forces) {
    const auto held = std::lower_bound(at_hand_.begin(), at_hand_.end(), std::pair(id, 0U));
    if (held != at_hand_.end() && held->first == id) solver_.add_load(held->second, load);
  }
  Touched own{solver_.touch(context())};
  has_collapse_ = own.stiffness_rate.collapsed;
  solver_.hold_ghosts();
  try {
    const bool has_forces = !with_forces_on_grains_.forces.empty();
    Ledger of_springs;
    if (has_forces) own.quickest_formula = forces_.apply(clock_, of_springs, own.power);
    solver_.plan(context(), own.power);
    if (has_forces) forces_.review(clock_, own.power);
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

std::vector<Share::Near> Share::find_near(const std::vector<Quad<double>>& balls, double skin) {
  std::vector<Near> near;
  const Particles& grains = solver_.all();
  for (std::uint32_t ball = 0; ball < balls.size(); ++ball) {
    const Vec3 centre = balls[ball].xyz;
    const double reach = balls[ball].w + skin;
    if (balls[ball].w == 0) continue;
    solver_.grid().for_each_near(centre, reach, [&](std::uint32_t i) {
      const Vec3 offset = model_.world.cell.shortest(centre - grains.position[i].xyz);
      if (!solver_.is_ghost(i) && length(offset) <= reach + grains.radius(i))
        near.push_back({ball, grains.id[i]});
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
    const std::uint64_t id = solver_.all().id[i];
    if (may_be_wanted[id % kClasses] && std::binary_search(ids.begin(), ids.end(), id))
      at_hand_.emplace_back(id, i);
  }
  std::sort(at_hand_.begin(), at_hand_.end());
  return team_.reduce(rows_at_hand(), merge_by_id);
}

std::vector<Row> Share::rows_at_hand() const {
  std::vector<Row> rows;
  rows.reserve(at_hand_.size());
  for (const auto& [id, i] : at_hand_) rows.push_back(row_of(solver_.all(), i));
  return rows;
}

std::vector<Row> Share::gather(const Bounds& region) {
  return team_.gather(
      rows_in(region, model_.world.cell, solver_.all(), [&](std::size_t i) { return !solver_.is_ghost(i); }));
}

std::vector<Surfaces::Passing> Share::find_passing(const Bytes& surfaces) {
  take_surfaces(surfaces);
  std::vector<Surfaces::Passing> passing = solver_.find_passing(surfaces_);
  if (team_.is_first()) extend(passing, surfaces_.find_passing(columns_of(changes_.newcomers)));
  return team_.gather(std::move(passing));
}

OutletScan Share::look_in_outlets() {
  return team_.reduce(ShippedScan{trundle::look_in_outlets(model_, solver_.all(), in_outlets_)},
                      [](OutletScan& all, const OutletScan& more) { all.include(more); });
}

Ledger Share::synchronise() {
  Ledger own;
  solver_.synchronise(clock_, own);
  return team_.reduce(own, [](Ledger& all, const Ledger& more) { all.add(more); });
}

std::uint64_t Share::exchange(const std::vector<Row>& newcomers) {
  changes_ = {std::exchange(in_outlets_, {}), newcomers};
  return team_.reduce(changes_.gone.size(), [](std::uint64_t& all, std::uint64_t more) { all += more; });
}

void Share::restore(const Bytes& surfaces, Archive* archive) {
  take_surfaces(surfaces);
  domain_.restore(context(), archive);
  resume_forces();
}

void Share::restore_exactly(Archive* archive) {
  domain_.restore_exactly(context(), archive);
  resume_forces();
}

void Share::resume_forces() {
  at_hand_.clear();
  has_fresh_ghosts_ = false;
  forces_.restart();
  Ledger already_counted;
  forces_.review(clock_, already_counted);
}

}  // namespace trundle::mpi
