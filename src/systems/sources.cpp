#include "systems/sources.hpp"

#include <fmt/format.h>

#include "systems/fill.hpp"
#include "systems/forces/force_rules.hpp"
#include "trundle/errors.hpp"

namespace trundle {

namespace {

// A batch is meant to take this share of the region. One that makes up for lost time may take the second.
constexpr double kUsualBatch = 0.02, kLargestBatch = 0.2;
constexpr double kMostStepsBetweenBatches = 64;
constexpr std::size_t kMostInBatch = 10'000'000;
// A source counts as blocked when it is behind by this share.
constexpr double kShortfall = 0.02;

double time_between_batches(const Source& source, double now, double step) {
  const double volume_rate = source.amount.rate().at(now) * source.unit_volume();
  return std::clamp(kUsualBatch * source.region.volume() / volume_rate, step,
                    kMostStepsBetweenBatches * step);
}

[[noreturn]] void fail_for_too_many(const GrainSet& set) {
  throw RunError(set.origin.message("the source has made more grains than a run can hold"));
}

std::string shortfall_text(const Source& source, double given, double owed) {
  const auto text = [&](double amount) {
    return source.by_mass ? si_text(amount, dim::kMass) : fmt::format("{:.0f} grains", amount);
  };
  return fmt::format("found room for only {} of {}; make its region larger, or its velocity higher",
                     text(given), text(owed));
}

bool is_far_behind(const Source& source, const SourceState& state, double owed) {
  return owed - state.amount > kShortfall * owed + source.most_amount();
}

bool has_more_to_give(const Source& source, const SourceState& state, double owed) {
  return !state.waiting.empty() || state.amount + 0.5 * source.amount_of(state.next) <= owed;
}

bool is_due(const SourceState& source, const Clock& clock, bool lists_are_made) {
  return clock.has_reached(lists_are_made ? source.ready_time : source.next_time);
}

void place_waiting(const Model& model, const Source& source, const Present& present, const Vec3& velocity,
                   SourceState& state, Particles& given) {
  const GrainSet& set = model.grain_sets[source.grain_set];
  const std::vector<Vec3> centres =
      fill_region(source.region, source.closed_meshes, radii_of(state.waiting), model, present, state.random);
  if (state.count + centres.size() > set.last_id - set.first_id + 1) fail_for_too_many(set);
  for (std::size_t k = 0; k < centres.size(); ++k) {
    const Draw& draw = state.waiting[k];
    given.add(model,
              {set.first_id + state.count++,
               source.mix.ingredients[draw.ingredient].material,
               draw.radius,
               source.mass_of(draw),
               false,
               centres[k],
               {velocity, {}},
               source.clump_shape ? random_rotation(state.random) : Quaternion{}},
              source.clump_shape);
    state.amount += source.amount_of(draw);
  }
  state.waiting.erase(state.waiting.begin(), state.waiting.begin() + std::ssize(centres));
}

// Of the ingredient that is furthest behind its share, so that the mix is right to a grain at all times.
void draw_next(const Source& source, SourceState& state) {
  const std::vector<Ingredient>& ingredients = source.mix.ingredients;
  std::size_t chosen = 0;
  const auto lead_of = [&](std::size_t k) {
    const Ingredient& own = ingredients[k];
    return (state.drawn[k] + 0.5 * own.mass_of(own.sizes.least())) / own.share;
  };
  for (std::size_t k = 1; k < ingredients.size(); ++k) chosen = lead_of(k) < lead_of(chosen) ? k : chosen;
  state.next = {ingredients[chosen].sizes.quantile(state.random.between(0, 1)),
                static_cast<std::uint16_t>(chosen)};
  state.drawn[chosen] += source.mass_of(state.next);
}

// Its time is over, or its rate has fallen to nothing for good.
bool has_ended(const Source& source, const GrainSet& set, const Clock& clock) {
  if (clock.has_reached(source.period.until)) return true;
  const Schedule<double>& rate = source.amount.rate();
  const double now = clock.time(), value = rate.at(now);
  if (value < 0) {
    throw RunError(set.origin.message(fmt::format(
        "at t = {:.6g} s its rate is below 0; to pause there, write max(0, ..) round the formula", now)));
  }
  return value == 0 && rate.is_level_after(now, source.period.until);
}

}  // namespace

// No grain is passed over for a smaller one, which would shift the sizes that come out.
void draw_due_grains(const Source& source, double owed, SourceState& state) {
  double amount = state.amount, volume = 0;
  while (amount + 0.5 * source.amount_of(state.next) <= owed &&
         volume < kLargestBatch * source.region.volume() && state.waiting.size() < kMostInBatch) {
    amount += source.amount_of(state.next);
    volume += sphere_volume(state.next.radius);
    state.waiting.push_back(state.next);
    draw_next(source, state);
  }
  std::ranges::stable_sort(state.waiting, std::greater<>(), &Draw::radius);
}

SourceState start_of(const Source& source, std::uint64_t seed) {
  SourceState state{Random(seed, source.grain_set)};
  state.drawn.resize(source.mix.ingredients.size());
  draw_next(source, state);
  state.ready_time = state.next_time = source.amount.rate().is_zero() ? kInfinity : source.period.from;
  return state;
}

std::vector<SourceState> make_sources(const Model& model) {
  std::vector<SourceState> states;
  states.reserve(model.sources.size());
  for (const Source& source : model.sources) states.push_back(start_of(source, model.world.seed));
  return states;
}

bool sources_are_due(const State& state, bool lists_are_made) {
  return std::ranges::any_of(state.flow.sources, [&](const SourceState& source) {
    return is_due(source, state.clock, lists_are_made);
  });
}

Particles draw_from_sources(const Model& model, State& state, ParticleBackend& particles,
                            bool lists_are_made) {
  Particles given;
  const Clock& clock = state.clock;
  const double now = clock.time();
  for (std::size_t k = 0; k < model.sources.size(); ++k) {
    const Source& source = model.sources[k];
    const GrainSet& set = model.grain_sets[source.grain_set];
    SourceState& own = state.flow.sources[k];
    if (!is_due(own, clock, lists_are_made)) continue;
    const auto [from, until] = source.period;
    const bool is_last = has_ended(source, set, clock);
    const double owed = source.owed_at(clock.has_reached(until) ? until : now);
    if (own.waiting.empty()) draw_due_grains(source, owed, own);
    // Like all velocities, theirs stand half a step back.
    place_waiting(model, source,
                  {now, state.bodies.all, particles.gather(source.region.bounds()), given.position,
                   state.surfaces.motions},
                  source.velocity - clock.lag() * model.world.gravity, own, given);
    if (particles.size() + given.size() > kMostGrains) fail_for_too_many(set);
    if (!own.has_warned && is_far_behind(source, own, owed)) {
      own.has_warned = true;
      state.warnings.push_back(set.origin.message(
          fmt::format("at t = {:.6g} s the source fell behind its rate, for want of room", now)));
    }
    const double interval = time_between_batches(source, now, clock.step());
    // The last few grains may take a little longer to find room.
    const bool is_done =
        is_last && (!has_more_to_give(source, own, owed) || now > until + kShortfall * (until - from));
    const double latest = is_last ? kInfinity : until;
    own.ready_time = is_done ? kInfinity : min(latest, now + 0.5 * interval);
    own.next_time = is_done ? kInfinity : min(latest, now + interval);
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given.stands_for_grain(i)) state.ledger.work += own_energy(model, given, i, clock.lag());
    if (depends_on_motion(model.forces)) given.expected.push_back(given.sphere(i).motion);
  }
  return given;
}

std::vector<std::string> final_shortfalls(const Model& model, const State& state) {
  std::vector<std::string> warnings;
  for (std::size_t k = 0; k < model.sources.size(); ++k) {
    const Source& source = model.sources[k];
    const SourceState& own = state.flow.sources[k];
    const double owed = source.owed_at(state.clock.time());
    if (state.clock.time() > source.period.until + state.clock.tick()
            ? has_more_to_give(source, own, owed)
            : own.has_warned && is_far_behind(source, own, owed)) {
      warnings.push_back(model.grain_sets[source.grain_set].origin.message(
          "in the end the source had " + shortfall_text(source, own.amount, owed)));
    }
  }
  return warnings;
}

}  // namespace trundle
