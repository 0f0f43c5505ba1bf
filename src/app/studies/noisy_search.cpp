#include <algorithm>
#include <cmath>

#include "app/studies/search.hpp"
#include "app/studies/surrogate.hpp"

namespace trundle::studies {
namespace {

// A window reaches so far that the misfit changes by this many times its noise. In a narrower one the noise
// would hide the slope, and in a wider one the curve would bend.
constexpr double kNoisesInReach = 3;

struct Window {
  Numbers centre, reach;

  [[nodiscard]] double low(std::size_t key, double times) const {
    return std::max(0.0, centre[key] - times * reach[key]);
  }
  [[nodiscard]] double high(std::size_t key, double times) const {
    return std::min(1.0, centre[key] + times * reach[key]);
  }
  [[nodiscard]] bool holds(const Numbers& point, double times) const {
    for (std::size_t key = 0; key < centre.size(); ++key) {
      if (point[key] < low(key, times) || point[key] > high(key, times)) return false;
    }
    return true;
  }
};

// In opposite pairs, and toward the window's sides, where they say most about the slope.
void sample_window(Trials& trials, const Window& window, std::size_t pairs) {
  const std::size_t keys = window.centre.size(), first = trials.all().size();
  Matrix points(2 * pairs, window.centre);
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const Numbers spread = spread_point(first + pair, keys);
    for (std::size_t key = 0; key < keys; ++key) {
      const double low = window.low(key, 1), high = window.high(key, 1);
      const double inset = (high - low) * 0.7 * std::abs(spread[key] - 0.5);
      points[2 * pair][key] = spread[key] < 0.5 ? low + inset : high - inset;
      points[2 * pair + 1][key] = low + high - points[2 * pair][key];
    }
  }
  trials.at(points);
}

std::optional<Surrogate> surrogate_in(const Trials& trials, const Window& window) {
  std::vector<const Trial*> near;
  for (const Trial& trial : trials.all()) {
    if (!trial.has_failed() && window.holds(trial.point, 1.25)) near.push_back(&trial);
  }
  return Surrogate::through(near, window.centre, trials);
}

Numbers lowest_point(const Trials& trials, const Surrogate& surrogate, const Window& window) {
  SquaresProblem problem{{},
                         {},
                         [&](const Numbers& point) { return trials.weighted(surrogate.misfit_at(point)); },
                         [&](const Numbers& point) { return trials.weighted(surrogate.slopes_at(point)); }};
  for (std::size_t key = 0; key < window.centre.size(); ++key) {
    problem.low.push_back(window.low(key, 1.5));
    problem.high.push_back(window.high(key, 1.5));
  }
  return minimise(problem, window.centre);
}

// By how many times the noise the misfits at two points differ.
double noises_between(const Trials& trials, const Surrogate& surrogate, const Numbers& a, const Numbers& b) {
  const double change = trials.length(added(surrogate.misfit_at(a), -1, surrogate.misfit_at(b)));
  return change == 0 ? 0 : change / trials.length(surrogate.scatter());
}

// Returns whether its size has settled.
bool move_window(const Trials& trials, const Surrogate& surrogate, const Numbers& centre, Window& window) {
  const double noise = trials.length(surrogate.scatter());
  const Matrix slopes = surrogate.slopes_at(centre);
  bool has_settled = true;
  for (std::size_t key = 0; key < centre.size(); ++key) {
    const double slope = trials.length(slopes[key]), reach = window.reach[key];
    const double wanted = slope > 0 ? kNoisesInReach * noise / slope : 1;
    const double least = std::max({reach / 3, std::abs(centre[key] - window.centre[key]) / 2, 0.002});
    window.reach[key] = std::max(least, std::min({wanted, 2 * reach, 1.0}));
    has_settled = has_settled && window.reach[key] > 0.6 * reach;
  }
  window.centre = centre;
  return has_settled;
}

// The values that are given out are those of a run, so that running them gives the residual that is reported.
// Of the runs at the estimate, which differ by chance alone, it is the nearest to the data.
const Trial& run_at_estimate(Trials& trials, const Surrogate& surrogate, const Numbers& estimate) {
  constexpr std::size_t kMostRuns = 12;
  const double enough =
      std::hypot(trials.length(surrogate.misfit_at(estimate)), 0.3 * trials.length(surrogate.scatter()));
  const Trial* best = nullptr;
  const auto consider = [&](const Trial& trial) {
    if (!trial.has_failed() && (best == nullptr || trials.cost(trial) < trials.cost(*best))) best = &trial;
  };
  for (const Trial& trial : trials.all()) {
    const bool is_near = mean_square(added(trial.point, -1, estimate)) < 0.05 * 0.05;
    if (is_near && noises_between(trials, surrogate, trial.point, estimate) < 0.25) consider(trial);
  }
  for (std::size_t k = 0; k < kMostRuns && (best == nullptr || trials.cost(*best) > enough); k += 2) {
    for (const Trial* trial : trials.at({nudged(estimate, k), nudged(estimate, k + 1)})) consider(*trial);
  }
  return best != nullptr ? *best : *trials.ranked()[0];
}

}  // namespace

Solution search_by_surrogate(Trials& trials, const Observations& data, const Trial& start) {
  const std::size_t keys = start.point.size(), pairs = keys + 1;
  Window window{start.point, Numbers(keys, 0.25)}, sampled = window;
  std::optional<Surrogate> surrogate;
  // An estimate that moves by about the noise is as good as one run can show. It gets more of the last runs.
  bool is_close = false, has_settled = false;
  while (!has_settled && trials.left() >= 2 * pairs + (is_close ? 8 : 2)) {
    const std::size_t before = trials.left();
    sample_window(trials, window, pairs);
    if (std::optional<Surrogate> renewed = surrogate_in(trials, window)) {
      surrogate = std::move(renewed);
      sampled = window;
      trials.set_weights(data.weights_for(surrogate->misfit_at(window.centre), surrogate->scatter()));
      const Numbers lowest = lowest_point(trials, *surrogate, window);
      const double move = noises_between(trials, *surrogate, lowest, window.centre);
      is_close = move <= 1.5;
      has_settled = move_window(trials, *surrogate, lowest, window) && move <= 0.5 &&
                    surrogate->deviations().size() >= 7 * (keys + 1);
    } else {
      for (double& reach : window.reach) reach = std::min(1.0, 2 * reach);
    }
    if (trials.left() == before) break;
  }
  if (!surrogate) return {};
  const Trial& best = run_at_estimate(trials, *surrogate, window.centre);
  // Those last runs tell of the scatter too.
  const Surrogate last = surrogate_in(trials, sampled).value_or(*surrogate);
  return {&best, last.slopes_at(window.centre), last.deviations(), true, !is_close};
}

}  // namespace trundle::studies
