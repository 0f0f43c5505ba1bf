// How a formula behaves while its inputs run through ranges, found by interval arithmetic. Unlike samples,
// this cannot miss a brief pulse.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "language/formula.hpp"

namespace trundle::lang {

struct Range {
  double low = 0, high = 0;
};

/// Only the operations that reach an output count, and not those in a branch that is never taken.
struct Variation {
  /// The most by which any operation may move along its own curve: radians for a sine, and the relative
  /// change for a divisor.
  double change = 0;
  bool may_switch = false;  ///< A comparison, `floor` or `abs` may go more than one way.
  std::uint64_t ways = 0;   ///< If not, a hash of the ways that they go.
};

Variation variation_over(const Formula& formula, std::span<const Range> inputs);

/// For each output, a range that holds all its values.
std::vector<Range> ranges_over(const Formula& formula, std::span<const Range> inputs);

}  // namespace trundle::lang
