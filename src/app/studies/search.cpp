#include "app/studies/search.hpp"

#include <algorithm>
#include <cmath>

namespace trundle::studies {
namespace {

constexpr std::size_t kNoisyRunsPerKey = 30, kSmoothRunsPerKey = 400;

// How far a typical run of the survey is from the best. 0 if all are the same.
double spread_of(const Trials& trials) {
  const std::vector<const Trial*> ranked = trials.ranked();
  Numbers distances;
  for (const Trial* trial : ranked) {
    const double distance = trials.length(added(trial->misfit, -1, ranked[0]->misfit));
    if (distance > 0) distances.push_back(distance);
  }
  std::ranges::sort(distances);
  return distances.empty() ? 0 : distances[distances.size() / 2];
}

// Where motion is chaotic, the least change gives another run altogether.
Matrix deviations_around(Trials& trials, const Trial& centre) {
  Matrix deviations;
  for (const Trial* near : trials.at({nudged(centre.point, 1), nudged(centre.point, 2)})) {
    if (near->has_failed()) continue;
    for (double& number : deviations.emplace_back(added(near->misfit, -1, centre.misfit)))
      number /= std::sqrt(2.0);
  }
  return deviations;
}

}  // namespace

void survey(Trials& trials, std::size_t keys, std::size_t count, bool corners) {
  Matrix points;
  if (corners) points = {Numbers(keys, 0.0), Numbers(keys, 1.0)};
  for (std::size_t k = 1; k <= count; ++k) points.push_back(spread_point(k, keys));
  trials.at(points);
}

Solution search(Trials& trials, const Observations& data, const SearchOrder& order) {
  Matrix first;
  if (order.guess) first.push_back(*order.guess);
  for (std::size_t k = 1; k <= 4 * order.keys + 1; ++k) first.push_back(spread_point(k, order.keys));
  trials.at(first);
  if (spread_of(trials) == 0) survey(trials, order.keys, 7 * order.keys, true);
  if (trials.ranked().empty()) return {};

  const Trial& best = *trials.ranked()[0];
  const double spread = spread_of(trials);
  Matrix deviations = deviations_around(trials, best);
  double noise = 0;
  for (const Numbers& deviation : deviations) noise = std::max(noise, trials.length(deviation));
  // Grains that give the very same numbers are being counted, and counts move in jumps.
  const bool is_noisy = order.has_grains ? noise == 0 || noise > 0.002 * spread : noise > 0.01 * spread;
  const std::size_t most_runs =
      order.most_runs > 0 ? order.most_runs : order.keys * (is_noisy ? kNoisyRunsPerKey : kSmoothRunsPerKey);
  if (is_noisy) {
    trials.set_limit(most_runs);
    return search_by_surrogate(trials, data, best);
  }
  Solution solution = search_by_descent(trials, data, order, most_runs);
  solution.deviations = std::move(deviations);
  return solution;
}

}  // namespace trundle::studies
