#include "solvers/steps/flow/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solvers/steps/grain_engine.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

// A batch is meant to take this share of the region. One that makes up for lost time may take the second.
constexpr double kUsualBatch = 0.02, kLargestBatch = 0.2;
constexpr double kMostStepsBetweenBatches = 200;
constexpr std::size_t kMostInBatch = 10'000'000;
// A source counts as blocked when it is behind by this share.
constexpr double kShortfall = 0.02;

double time_between_batches(const Source& source, double step) {
  const double volume_rate = source.rate * (source.by_mass ? 1 / source.density : source.sizes.mean_volume());
  return std::clamp(kUsualBatch * source.region.volume() / volume_rate, step,
                    kMostStepsBetweenBatches * step);
}

[[noreturn]] void fail_for_too_many(const GrainSet& set) {
  throw RunError(set.origin.message("the source has made more grains than a run can hold"));
}

std::string shortfall_text(const Source& source, double time, double given, double owed) {
  const auto text = [&](double amount) {
    return source.by_mass ? si_text(amount, dim::kMass) : fmt::format("{:.0f} grains", amount);
  };
  return fmt::format(
      "by t = {:.6g} s the source had found room for only {} of {}; make its region larger, or its velocity "
      "higher",
      time, text(given), text(owed));
}

}  // namespace

Sources::Sources(const Model& model) : model_(model) {
  for (const Source& source : model.sources) {
    State& state = states_.emplace_back(State{Random(model.world.seed, source.grain_set)});
    state.next_radius = source.sizes.quantile(state.random.between(0, 1));
    state.next_time = source.rate > 0 ? source.period.from : kInfinity;
    next_time_ = min(next_time_, state.next_time);
  }
}

// No grain is passed over for a smaller one, which would shift the sizes that come out.
void Sources::draw(const Source& source, double owed, State& state) {
  double amount = state.amount, volume = 0;
  while (amount + 0.5 * source.amount_of(state.next_radius) <= owed &&
         volume < kLargestBatch * source.region.volume() && state.waiting.size() < kMostInBatch) {
    amount += source.amount_of(state.next_radius);
    volume += sphere_volume(state.next_radius);
    state.waiting.push_back(state.next_radius);
    state.next_radius = source.sizes.quantile(state.random.between(0, 1));
  }
  std::ranges::sort(state.waiting, std::greater<>());
}

void Sources::place(const Source& source, const Present& present, State& state, Particles& given) const {
  const GrainSet& set = model_.grain_sets[source.grain_set];
  const std::vector<Vec3> centres = fill_region(source.region, state.waiting, model_, present, state.random);
  if (state.count + centres.size() > set.last_id - set.first_id + 1) fail_for_too_many(set);
  for (std::size_t k = 0; k < centres.size(); ++k) {
    source.add_grain(set.first_id + state.count++, centres[k], state.waiting[k], given);
    state.amount += source.amount_of(state.waiting[k]);
  }
  state.waiting.erase(state.waiting.begin(), state.waiting.begin() + std::ssize(centres));
}

Particles Sources::give(const Clock& clock, std::span<const Body> balls, ParticleBackend& grains,
                        std::vector<std::string>& warnings) {
  Particles given;
  const double now = clock.time(), reached = now + 0.5 * clock.step();
  next_time_ = kInfinity;
  for (std::size_t k = 0; k < states_.size(); ++k) {
    const Source& source = model_.sources[k];
    State& state = states_[k];
    if (reached >= state.next_time) {
      const auto [from, until] = source.period;
      const bool is_last = reached >= until;
      const double owed = source.rate * ((is_last ? until : now) - from);
      if (state.waiting.empty()) draw(source, owed, state);
      place(source, {now, balls, grains.gather(source.region.bounds()), given.position}, state, given);
      if (grains.size() + given.size() > kMostGrains) fail_for_too_many(model_.grain_sets[source.grain_set]);
      if (!state.has_warned &&
          owed - state.amount > kShortfall * owed + source.amount_of(source.sizes.most())) {
        state.has_warned = true;
        warnings.push_back(model_.grain_sets[source.grain_set].origin.message(
            shortfall_text(source, now, state.amount, owed)));
      }
      state.next_time = is_last ? kInfinity : min(until, now + time_between_batches(source, clock.step()));
    }
    next_time_ = min(next_time_, state.next_time);
  }
  return given;
}

}  // namespace trundle
