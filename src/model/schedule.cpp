#include "model/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "language/variation.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

// Interval arithmetic needs a finite end, since 0 times infinity is no number.
constexpr double kEndOfTime = 1e30;

double size_of(double value) { return abs(value); }
double size_of(const Vec3& value) { return length(value); }

template <class T>
T value_by(const lang::Formula& formula, double time) {
  std::array<double, std::is_same_v<T, double> ? 1 : 3> out{};
  formula.evaluate(std::array{time}, out);
  if constexpr (std::is_same_v<T, double>) {
    return out[0];
  } else {
    return {out[0], out[1], out[2]};
  }
}

lang::Variation variation_in_time(const lang::Formula& formula, double from, double until) {
  return lang::variation_over(formula, std::array{lang::Range{from, min(until, kEndOfTime)}});
}

std::vector<lang::Range> ranges_in_time(const lang::Formula& formula, double from, double until) {
  return lang::ranges_over(formula, std::array{lang::Range{from, min(until, kEndOfTime)}});
}

// The first instant at which the formula goes another way. Ranges can be too wide to rule that out where it
// never does, as between two sides that are equal, so the tries are limited.
double first_turn(const lang::Formula& formula, double from, double until, int& tries_left) {
  if (tries_left-- <= 0 || !variation_in_time(formula, from, until).may_switch) return kInfinity;
  const double middle = 0.5 * (from + until);
  if (middle <= from || middle >= until || until - from < 1e-18) {
    const bool turns =
        variation_in_time(formula, from, from).ways != variation_in_time(formula, until, until).ways;
    return turns ? until : kInfinity;
  }
  const double early = first_turn(formula, from, middle, tries_left);
  return early < kInfinity ? early : first_turn(formula, middle, until, tries_left);
}

}  // namespace

template <class T>
struct Schedule<T>::Course {
  std::vector<double> times;
  std::vector<T> values;
  std::optional<lang::Formula> formula{}, slope{};
  Origin origin{};

  /// How many of the table's times have come.
  [[nodiscard]] std::size_t passed(double time) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
  }
};

template <class T>
Schedule<T>::Schedule(std::vector<double> times, std::vector<T> values) : constant_(values.front()) {
  if (std::ranges::all_of(values, [&](const T& value) { return value == constant_; })) return;
  course_ = std::make_shared<const Course>(Course{std::move(times), std::move(values)});
}

template <class T>
Schedule<T>::Schedule(const lang::Formula& formula, const Origin& origin)
    : constant_(value_by<T>(formula, 0)) {
  if (formula.uses(0))
    course_ = std::make_shared<const Course>(Course{{}, {}, formula, formula.derivative(0), origin});
}

template <class T>
bool Schedule<T>::is_formula() const {
  return course_ && course_->formula;
}

template <class T>
Origin Schedule<T>::origin() const {
  return course_ ? course_->origin : Origin{};
}

template <class T>
T Schedule<T>::varying_at(double time) const {
  const auto& [times, values, formula, slope, origin] = *course_;
  if (formula) {
    const T value = value_by<T>(*formula, time);
    if (std::isfinite(size_of(value))) return value;
    throw RunError(origin.message(fmt::format("at t = {:.6g} s the formula has no finite value", time)));
  }
  const std::size_t i = course_->passed(time);
  if (i == 0 || i == times.size()) return i == 0 ? values.front() : values.back();
  return values[i - 1] + ((time - times[i - 1]) / (times[i] - times[i - 1])) * (values[i] - values[i - 1]);
}

template <class T>
T Schedule<T>::slope_at(double time) const {
  if (!course_) return {};
  const auto& [times, values, formula, slope, origin] = *course_;
  if (slope) {
    // As for a root where it starts. An instant of endless slope changes nothing.
    const T value = value_by<T>(*slope, time);
    return std::isfinite(size_of(value)) ? value : T{};
  }
  const std::size_t i = course_->passed(time);
  return i == 0 || i == times.size() ? T{} : (values[i] - values[i - 1]) / (times[i] - times[i - 1]);
}

template <class T>
double Schedule<T>::next_kink(double time, double until) const {
  if (!course_) return kInfinity;
  if (course_->formula) {
    int tries = 600;
    return first_turn(*course_->formula, time, min(until, kEndOfTime), tries);
  }
  const std::size_t i = course_->passed(time);
  return i < course_->times.size() && course_->times[i] <= until ? course_->times[i] : kInfinity;
}

template <class T>
double Schedule<T>::calm_until(double time, double until) const {
  if (is_formula()) {
    until = min(until, kEndOfTime);
    const double shortest = 1e-11 * max(time, 1e-3);
    while (until - time > shortest) {
      const double change = variation_in_time(*course_->formula, time, until).change;
      if (!(change > 1)) break;
      until = time + (until - time) * max(0.125, 0.9 / change);
    }
  }
  return until;
}

template <class T>
bool Schedule<T>::is_level_after(double time, double until) const {
  if (!course_) return true;
  if (course_->formula) {
    return std::ranges::all_of(ranges_in_time(*course_->formula, time, until),
                               [](const lang::Range& range) { return range.low == range.high; });
  }
  const T now = at(time);
  for (std::size_t i = course_->passed(time); i < course_->times.size() && course_->times[i] <= until; ++i) {
    if (course_->values[i] != now) return false;
  }
  return at(until) == now;
}

template <class T>
double Schedule<T>::largest(double from, double until) const {
  if (!course_) return size_of(constant_);
  if (course_->formula) {
    double square = 0;
    for (const lang::Range& range : ranges_in_time(*course_->formula, from, until))
      square += max(range.low * range.low, range.high * range.high);
    return sqrt(square);
  }
  double most = max(size_of(at(from)), size_of(at(until)));
  for (std::size_t i = course_->passed(from); i < course_->times.size() && course_->times[i] <= until; ++i)
    most = max(most, size_of(course_->values[i]));
  return most;
}

template class Schedule<double>;
template class Schedule<Vec3>;

}  // namespace trundle
