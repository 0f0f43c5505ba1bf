// What a proof measures, and the rules by which that is judged.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace trundle::proofs {

struct Axis {
  std::string label;
  std::string unit{};  ///< Empty for a pure number.
  bool logarithmic = false;
};

struct Point {
  double x = 0, measured = 0, expected = 0;
};

/// A series of points, and the verdict on it. `measured` and `expected` are those of the worst point or, for
/// an order of convergence, the slope of the series.
struct Evidence {
  enum class Test { kEqual, kAtMost, kOrder };

  Test test = Test::kEqual;
  Axis x, y;
  std::vector<Point> points;
  double measured = 0, expected = 0, tolerance = 0;

  [[nodiscard]] double error() const;
  /// False for a NaN.
  [[nodiscard]] bool holds() const { return error() <= tolerance; }
};

struct Reading {
  double measured = 0, expected = 0;

  [[nodiscard]] double error() const { return measured - expected; }
};

/// Where to measure: an axis, and the values on it.
struct Sweep {
  Axis axis;
  std::vector<double> values;
};

Sweep evenly(Axis axis, double first, double last, int count);
Sweep geometrically(Axis axis, double first, double last, int count);
/// The numbers from 0 to below `count`.
Sweep cases(std::size_t count);

/// `read` is called with each value in turn. No reading may be off by more than `tolerance`, in y's unit.
Evidence equal(const Sweep& sweep, Axis y, double tolerance, const std::function<Reading(double)>& read);
/// The same, but a reading may be any amount below what is expected.
Evidence at_most(const Sweep& sweep, Axis y, double tolerance, const std::function<Reading(double)>& read);
/// The error must fall as the step to the power `order`, while the step is halved four times.
Evidence converges(int order, double longest_step, Axis error, const std::function<double(double)>& error_at);

}  // namespace trundle::proofs
