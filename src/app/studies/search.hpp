// The search of a fit. It depends on the runs' numbers alone, so threads and resuming change no bit of it.
#pragma once

#include "app/studies/observations.hpp"
#include "app/studies/trials.hpp"

namespace trundle::studies {

struct SearchOrder {
  std::size_t keys = 0;
  std::optional<Numbers> guess;  ///< The scene's own values.
  std::size_t most_runs = 0;     ///< 0 leaves it to the number of keys.
  bool has_grains = false;
};

/// The least that a limit on runs may be, for each key.
inline constexpr std::size_t kFewestRunsPerKey = 20;

/// Surveys the box, tries whether runs scatter, and goes on with one of the two below. Without `best` if all
/// runs of the survey fail.
Solution search(Trials& trials, const Observations& data, const SearchOrder& order);

/// For runs that change smoothly with the keys: descents by derivatives, from several starts if need be.
Solution search_by_descent(Trials& trials, const Observations& data, const SearchOrder& order,
                           std::size_t most_runs);

/// For runs that scatter: descents on a regression of the runs around the estimate.
Solution search_by_surrogate(Trials& trials, const Observations& data, const Trial& start);

/// Runs the first `count` points that spread over the box, and with `corners` also its two far corners.
void survey(Trials& trials, std::size_t keys, std::size_t count, bool corners);

}  // namespace trundle::studies
