#include "model/integral.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "trundle/errors.hpp"

namespace trundle {
namespace {

double then(double first, double second) { return first + second; }
Vec3 then(const Vec3& first, const Vec3& second) { return first + second; }
Quaternion then(const Quaternion& first, const Quaternion& second) { return renormalized(second * first); }

double mismatch_of(double a, double b) { return abs(a - b); }
double mismatch_of(const Vec3& a, const Vec3& b) { return length(a - b); }
double mismatch_of(const Quaternion& a, const Quaternion& b) { return abs(a.w - b.w) + length(a.v - b.v); }

// Gauss's rule of three points. For rotations, which do not commute, it is the sixth-order Magnus step of
// Blanes, Casas and Ros (BIT 40, 2000).
template <class Sum, class Rate>
Sum gain_between(const Schedule<Rate>& rate, double from, double until) {
  constexpr double kRoot = 3.872983346207417;  // Of 15.
  const double span = until - from, middle = 0.5 * (from + until), apart = 0.1 * kRoot * span;
  const Rate early = rate.at(middle - apart), centre = rate.at(middle), late = rate.at(middle + apart);
  const Rate level = span * centre, bend = (10 * span / 3) * ((late - centre) - (centre - early));
  const Rate sum = level + bend / 12.0;
  if constexpr (std::is_same_v<Sum, Quaternion>) {
    const Vec3 slope = (kRoot * span / 3) * (late - early), first = cross(level, slope);
    const Vec3 second = cross(level, 2.0 * bend + first) / -60.0;
    return rotation_by(sum + cross(first - 20.0 * level - bend, slope + second) / 240.0);
  } else {
    return sum;
  }
}

}  // namespace

// Time is cut into pieces that one step of the rule spans, as far as anyone has asked.
template <class Rate, class Sum>
class Integral<Rate, Sum>::Pieces {
 public:
  struct Knot {
    double time;
    Sum sum;
  };

  Knot start_of(const Schedule<Rate>& rate, double time) {
    const std::scoped_lock lock(mutex_);
    while (knots_.back().time < time) add_piece(rate);
    return *(std::ranges::upper_bound(knots_.begin() + 1, knots_.end(), time, {}, &Knot::time) - 1);
  }

 private:
  void add_piece(const Schedule<Rate>& rate) {
    constexpr std::size_t kMostPieces = 20'000'000;
    const auto [from, sum] = knots_.back();
    if (knots_.size() > kMostPieces) {
      throw RunError(rate.origin().message(
          fmt::format("by t = {:.6g} s the formula has swung more often than a run can follow", from)));
    }
    const double shortest = 1e-12 * max(from, 1e-3);
    for (;;) {
      const double furthest = from + max(stride_, shortest), until = rate.smooth_until(from, furthest);
      const double span = until - from, middle = from + 0.5 * span;
      const Sum whole = gain_between<Sum>(rate, from, until);
      const Sum halves = then(gain_between<Sum>(rate, from, middle), gain_between<Sum>(rate, middle, until));
      const double size = mismatch_of(rate.at(middle), Rate{}) + mismatch_of(rate.at(middle), rate.at(from));
      const double allowed = 1e-11 * span * size + 1e-15 * (mismatch_of(sum, Sum{}) + kFloor);
      const double mismatch = mismatch_of(whole, halves);
      if (mismatch <= allowed || span <= 2 * shortest) {
        if (until == furthest && 64 * mismatch <= allowed) stride_ = 2 * span;
        return knots_.push_back({until, then(sum, whole)});
      }
      stride_ = 0.5 * span;
    }
  }

  // A quaternion's parts are rounded on the scale of 1, however slight its turn.
  static constexpr double kFloor = std::is_same_v<Sum, Quaternion> ? 1 : 1e-6;

  std::mutex mutex_;
  std::vector<Knot> knots_{{0, Sum{}}};
  double stride_ = 1e-3;
};

template <class Rate, class Sum>
Integral<Rate, Sum>::Integral(Schedule<Rate> rate)
    : rate_(std::move(rate)), pieces_(rate_.is_constant() ? nullptr : std::make_shared<Pieces>()) {}

template <class Rate, class Sum>
Sum Integral<Rate, Sum>::at(double time) const {
  if (pieces_) {
    const auto [from, sum] = pieces_->start_of(rate_, time);
    return time > from ? then(sum, gain_between<Sum>(rate_, from, time)) : sum;
  }
  if constexpr (std::is_same_v<Sum, Quaternion>) {
    return rotation_by(time * rate_.at(0));
  } else {
    return time * rate_.at(0);
  }
}

template class Integral<double, double>;
template class Integral<Vec3, Vec3>;
template class Integral<Vec3, Quaternion>;

}  // namespace trundle
