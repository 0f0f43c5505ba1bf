#include "app/proofs/evidence.hpp"

#include <cmath>

namespace trundle::proofs {
namespace {

// Far from the next whole order, yet wide enough for the terms of higher order at the longest step.
constexpr double kOrderTolerance = 0.2;

double error_of(Evidence::Test test, double measured, double expected) {
  if (test == Evidence::Test::kAtMost && measured <= expected) return 0;
  return std::abs(measured - expected);
}

Evidence gather(Evidence::Test test, const Sweep& sweep, Axis y, double tolerance,
                const std::function<Reading(double)>& read) {
  Evidence evidence{.test = test, .x = sweep.axis, .y = std::move(y), .tolerance = tolerance};
  double worst = -HUGE_VAL;
  for (const double x : sweep.values) {
    const auto [measured, expected] = read(x);
    evidence.points.push_back({x, measured, expected});
    const double miss = test == Evidence::Test::kAtMost ? measured - expected : std::abs(measured - expected);
    if (miss <= worst || std::isnan(worst)) continue;
    worst = miss;
    evidence.measured = measured;
    evidence.expected = expected;
  }
  return evidence;
}

}  // namespace

double Evidence::error() const { return points.empty() ? NAN : error_of(test, measured, expected); }

Sweep evenly(Axis axis, double first, double last, int count) {
  Sweep sweep{std::move(axis)};
  for (int i = 0; i < count; ++i) sweep.values.push_back(std::lerp(first, last, i / (count - 1.0)));
  return sweep;
}

Sweep geometrically(Axis axis, double first, double last, int count) {
  Sweep sweep = evenly(std::move(axis), 0, 1, count);
  sweep.axis.logarithmic = true;
  for (double& value : sweep.values) value = first * std::pow(last / first, value);
  return sweep;
}

Sweep cases(std::size_t count) {
  Sweep sweep{{"case"}};
  for (std::size_t i = 0; i < count; ++i) sweep.values.push_back(static_cast<double>(i));
  return sweep;
}

Evidence equal(const Sweep& sweep, Axis y, double tolerance, const std::function<Reading(double)>& read) {
  return gather(Evidence::Test::kEqual, sweep, std::move(y), tolerance, read);
}

Evidence at_most(const Sweep& sweep, Axis y, double tolerance, const std::function<Reading(double)>& read) {
  return gather(Evidence::Test::kAtMost, sweep, std::move(y), tolerance, read);
}

Evidence converges(int order, double longest_step, Axis error,
                   const std::function<double(double)>& error_at) {
  constexpr int kSteps = 5;
  error.logarithmic = true;
  Evidence evidence{.test = Evidence::Test::kOrder,
                    .x = {"step", "s", true},
                    .y = std::move(error),
                    .expected = static_cast<double>(order),
                    .tolerance = kOrderTolerance};
  // A least-squares line through log2 of the error, against the halvings counted from the middle one.
  double mean = 0, moment = 0, spread = 0;
  for (int i = 0; i < kSteps; ++i) {
    const double step = std::ldexp(longest_step, -i), size = std::abs(error_at(step));
    const double offset = 0.5 * (kSteps - 1) - i;
    evidence.points.push_back({step, size, std::exp2(order * offset)});
    mean += std::log2(size) / kSteps;
    moment += offset * std::log2(size);
    spread += offset * offset;
  }
  for (Point& point : evidence.points) point.expected *= std::exp2(mean);
  evidence.measured = moment / spread;
  return evidence;
}

}  // namespace trundle::proofs
