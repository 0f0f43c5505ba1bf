// The runs of a fit. A point has a place for each key, from 0 at its lower bound to 1 at its upper.
#pragma once

#include <deque>
#include <map>

#include "app/studies/least_squares.hpp"

namespace trundle::studies {

struct Trial {
  Numbers point;
  Numbers misfit;  ///< The run's numbers less the data, in SI. Empty if it failed.

  [[nodiscard]] bool has_failed() const { return misfit.empty(); }
};

/// What a search ends with.
struct Solution {
  const Trial* best = nullptr;
  Matrix slopes;      ///< Of the misfit along each key; zero where it has no effect.
  Matrix deviations;  ///< Samples of what a run is off by through chance alone.
  bool is_noisy = false;
  bool is_cut_short = false;  ///< By the limit on runs.
};

class Trials {
 public:
  /// `run` gives the misfit at each of some points.
  Trials(std::function<Matrix(const Matrix&)> run, Numbers weights)
      : run_(std::move(run)), weights_(std::move(weights)) {}

  /// Runs those that are new, side by side. Past the limit they fail without being run.
  std::vector<const Trial*> at(const Matrix& points);
  const Trial& at_one(const Numbers& point) { return *at(Matrix(1, point))[0]; }

  [[nodiscard]] const std::deque<Trial>& all() const { return all_; }
  /// Those that did not fail, the best first.
  [[nodiscard]] std::vector<const Trial*> ranked() const;

  void set_limit(std::size_t runs) { limit_ = runs; }
  [[nodiscard]] std::size_t left() const { return limit_ - std::min(limit_, all_.size()); }

  void set_weights(Numbers weights) { weights_ = std::move(weights); }
  [[nodiscard]] Numbers weighted(Numbers numbers) const;
  [[nodiscard]] Matrix weighted(Matrix columns) const;
  /// The root of the sum of the weighted squares.
  [[nodiscard]] double length(const Numbers& numbers) const;
  /// That of its misfit; infinite if it failed.
  [[nodiscard]] double cost(const Trial& trial) const;

 private:
  std::function<Matrix(const Matrix&)> run_;
  Numbers weights_;
  std::deque<Trial> all_;
  std::map<Numbers, const Trial*> by_point_;
  std::size_t limit_ = SIZE_MAX;
  Trial not_run_;
};

/// a + factor * b.
Numbers added(Numbers a, double factor, const Numbers& b);

/// Points that fill the box ever more evenly as `index` counts up from 1: Halton's sequence.
Numbers spread_point(std::size_t index, std::size_t keys);

/// Points so near to this one that only chance tells their runs apart. `index` counts from 1.
Numbers nudged(Numbers point, std::size_t index);

}  // namespace trundle::studies
