#pragma once

namespace trundle {

/// The place between `low` and `high`, to the last bit, where `is_above(x)` turns from false to true.
template <class Predicate>
double bisect(double low, double high, const Predicate& is_above) {
  for (double middle = 0.5 * (low + high); low < middle && middle < high; middle = 0.5 * (low + high)) {
    (is_above(middle) ? high : low) = middle;
  }
  return low;
}

}  // namespace trundle
