#include <algorithm>
#include <array>
#include <cmath>

#include "app/studies/search.hpp"

namespace trundle::studies {
namespace {

// The steps that a derivative may take, in the order in which they are tried. A step is too short where the
// jitter of runs shows, and too long where the curve bends; either makes the second difference large.
constexpr std::array kDerivativeSteps{0.003, 0.0002, 0.03, 0.25};
constexpr double kSoundBend = 0.05, kMostBend = 0.5;
// In a hollow that is not the deepest the method crawls, so each start gets only a few iterations at first.
constexpr int kScoutingIterations = 8, kFinalIterations = 40;

class Descent {
 public:
  Descent(Trials& trials, std::size_t keys) : trials_(trials), steps_(keys, kDerivativeSteps[0]) {}

  const Trial& from(const Trial& start, int most_iterations) {
    const SquaresProblem problem{
        Numbers(steps_.size(), 0.0), Numbers(steps_.size(), 1.0),
        [&](const Numbers& point) { return trials_.weighted(trials_.at_one(point).misfit); },
        [&](const Numbers& point) { return trials_.weighted(slopes_at(point)); }, most_iterations};
    return trials_.at_one(minimise(problem, start.point));
  }

  /// A key that has no effect here may have one elsewhere, as friction has once a ball slips.
  const Trial& off_plateaus(const Trial& start) {
    constexpr int kGaps = 12;
    const Matrix slopes = slopes_at(start.point);
    Matrix points(1, start.point);
    for (std::size_t key = 0; key < slopes.size(); ++key) {
      if (trials_.length(slopes[key]) > 0.01 * trials_.cost(start)) continue;
      for (int k = 0; k <= kGaps; ++k) points.emplace_back(start.point)[key] = double(k) / kGaps;
    }
    const Trial& best =
        *std::ranges::min(trials_.at(points), {}, [&](const Trial* trial) { return trials_.cost(*trial); });
    return trials_.cost(best) < 0.99 * trials_.cost(start) ? from(best, kScoutingIterations) : start;
  }

  Matrix slopes_at(const Numbers& point) {
    Matrix likely;
    for (std::size_t key = 0; key < steps_.size(); ++key)
      std::ranges::copy(stencil(point, key, steps_[key]), std::back_inserter(likely));
    trials_.at(likely);  // Side by side.
    Matrix slopes;
    for (std::size_t key = 0; key < steps_.size(); ++key) {
      Difference best = difference(point, key, steps_[key]);
      for (const double step : kDerivativeSteps) {
        if (best.bend < kSoundBend) break;
        if (Difference other = difference(point, key, step); other.bend < best.bend) best = std::move(other);
      }
      steps_[key] = best.step;
      slopes.push_back(best.bend < kMostBend ? best.slope : Numbers(trials_.at_one(point).misfit.size()));
    }
    return slopes;
  }

 private:
  struct Difference {
    double step, bend = HUGE_VAL;
    Numbers slope;
  };

  // Three points in a row, about `point` or as near to that as the bounds allow.
  static Matrix stencil(const Numbers& point, std::size_t key, double step) {
    Matrix points(3, point);
    const double first = point[key] < step ? 0 : point[key] > 1 - step ? -2 : -1;
    for (int k = 0; k < 3; ++k) points[k][key] += (first + k) * step;
    return points;
  }

  Difference difference(const Numbers& point, std::size_t key, double step) {
    const std::vector<const Trial*> row = trials_.at(stencil(point, key, step));
    if (std::ranges::any_of(row, &Trial::has_failed)) return {step};
    const Numbers first = added(row[2]->misfit, -1, row[0]->misfit);
    const Numbers second = added(added(row[2]->misfit, 1, row[0]->misfit), -2, row[1]->misfit);
    if (trials_.length(first) == 0) return {step};
    const double off_centre = point[key] - row[1]->point[key];
    return {step, trials_.length(second) / trials_.length(first),
            added(added(Numbers(first.size()), 0.5 / step, first), off_centre / (step * step), second)};
  }

  Trials& trials_;
  Numbers steps_;
};

// Nothing is left of the misfit but rounding, or the random errors of a track.
bool cannot_be_bettered(const Trials& trials, const Observations& data, const Trial& trial) {
  const Numbers misfit = trials.weighted(trial.misfit);
  return mean_square(misfit) < 1e-6 || data.persistence(misfit).value_or(1) < 0.3;
}

// The best runs that lie apart from those that have been started from or arrived at.
const Trial* fresh_start(const Trials& trials, std::span<const Trial* const> candidates,
                         const std::vector<const Trial*>& visited) {
  const Trial* best = nullptr;
  for (const Trial* candidate : candidates) {
    const bool is_apart = std::ranges::none_of(visited, [&](const Trial* other) {
      return mean_square(added(candidate->point, -1, other->point)) < 0.03 * 0.03;
    });
    if (is_apart && (best == nullptr || trials.cost(*candidate) < trials.cost(*best))) best = candidate;
  }
  return best;
}

}  // namespace

Solution search_by_descent(Trials& trials, const Observations& data, const SearchOrder& order,
                           std::size_t most_runs) {
  constexpr int kMoreStarts = 3;
  trials.set_limit(most_runs - 2 * kDerivativeSteps.size() * order.keys);  // The rest is for the errors.
  Descent descent(trials, order.keys);
  std::vector<const Trial*> visited;
  const Trial* best = trials.ranked()[0];
  const auto try_from = [&](const Trial& start) {
    const Trial* end = &descent.from(start, kScoutingIterations);
    if (!cannot_be_bettered(trials, data, *end)) end = &descent.off_plateaus(*end);
    visited.insert(visited.end(), {&start, end});
    if (trials.cost(*end) < trials.cost(*best)) best = end;
  };
  try_from(*best);
  if (!cannot_be_bettered(trials, data, *best) && order.guess) {
    const Trial& guess = trials.at_one(*order.guess);
    if (!guess.has_failed() && &guess != visited[0]) try_from(guess);
  }
  if (!cannot_be_bettered(trials, data, *best)) {
    const std::size_t before = trials.all().size();
    survey(trials, order.keys, 32 * order.keys, true);
    std::vector<const Trial*> candidates;
    for (std::size_t k = before; k < trials.all().size(); ++k) {
      if (!trials.all()[k].has_failed()) candidates.push_back(&trials.all()[k]);
    }
    for (int k = 0; k < kMoreStarts && !cannot_be_bettered(trials, data, *best); ++k) {
      if (const Trial* start = fresh_start(trials, candidates, visited)) try_from(*start);
    }
  }
  best = &descent.from(*best, kFinalIterations);
  // Only now is it known how well each kind of column was measured.
  const bool has_kinds = std::ranges::any_of(data.series(), [](const Series& one) { return one.group > 0; });
  for (int round = 0; has_kinds && round < 2; ++round) {
    trials.set_weights(data.weights_for(best->misfit, {}));
    best = &descent.from(*best, kFinalIterations);
  }
  const bool is_cut_short = trials.left() == 0;
  trials.set_limit(most_runs);
  return {.best = best, .slopes = descent.slopes_at(best->point), .is_cut_short = is_cut_short};
}

}  // namespace trundle::studies
