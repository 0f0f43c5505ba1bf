#include "geometry/height_spline.hpp"

#include <algorithm>
#include <array>

namespace trundle {
namespace {

// The second derivatives of the spline through `values`, which stand 1 apart.
std::vector<double> bends_of(const std::vector<double>& values) {
  const std::size_t last = values.size() - 1;
  std::vector<double> bends(last + 1), factors(last + 1);
  for (std::size_t i = 1; i < last; ++i) bends[i] = values[i - 1] - 2 * values[i] + values[i + 1];
  if (last < 3) return std::vector<double>(last + 1, bends[1]);
  // Not-a-knot ends make bends 1 and last - 1 the differences themselves. Between them, Thomas's algorithm
  // solves M[i-1] + 4 M[i] + M[i+1] = 6 (difference i).
  for (std::size_t i = 2; i + 1 < last; ++i) {
    factors[i] = 1 / (4 - factors[i - 1]);
    bends[i] = factors[i] * (6 * bends[i] - bends[i - 1]);
  }
  for (std::size_t i = last - 2; i >= 2; --i) bends[i] -= factors[i] * bends[i + 1];
  bends[0] = 2 * bends[1] - bends[2];
  bends[last] = 2 * bends[last - 1] - bends[last - 2];
  return bends;
}

// Turns `count` values, `stride` apart from line[stride] on, into coefficients, and adds one at each end.
void fit_line(double* line, std::size_t count, std::size_t stride) {
  std::vector<double> values(count);
  const auto at = [&](std::size_t i) -> double& { return line[i * stride]; };
  for (std::size_t i = 0; i < count; ++i) values[i] = at(i + 1);
  const std::vector<double> bends = bends_of(values);
  for (std::size_t i = 0; i < count; ++i) at(i + 1) = values[i] - bends[i] / 6;
  at(0) = bends.front() + 2 * at(1) - at(2);
  at(count + 1) = bends.back() + 2 * at(count) - at(count - 1);
}

// The four B-splines that reach a coordinate, and their derivatives.
struct Weights {
  std::size_t first;
  std::array<double, 4> value, slope, bend;
};

Weights weights_at(double offset, double size, std::size_t count) {
  const auto cells = static_cast<double>(count - 1);
  const double rate = cells / size, cell = min(max(0.0, std::floor(offset * rate)), cells - 1);
  const double t = offset * rate - cell, s = 1 - t, rate2 = rate * rate;
  return {static_cast<std::size_t>(cell),
          {s * s * s / 6, 2.0 / 3 - t * t * (1 - t / 2), 2.0 / 3 - s * s * (1 - s / 2), t * t * t / 6},
          {-rate * s * s / 2, rate * t * (1.5 * t - 2), rate * s * (2 - 1.5 * s), rate * t * t / 2},
          {rate2 * s, rate2 * (3 * t - 2), rate2 * (3 * s - 2), rate2 * t}};
}

double weighted(const std::array<double, 4>& weights, const double* values) {
  return weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2] + weights[3] * values[3];
}

}  // namespace

HeightSpline::HeightSpline(const Extent& extent, std::size_t columns, std::span<const double> heights)
    : extent_(extent),
      columns_(columns),
      rows_(heights.size() / columns),
      coefficients_((columns_ + 2) * (rows_ + 2)) {
  const std::size_t width = columns_ + 2;
  for (std::size_t row = 0; row < rows_; ++row) {
    double* line = &coefficients_[(rows_ - row) * width];
    std::copy_n(&heights[row * columns_], columns_, line + 1);
    fit_line(line, columns_, 1);
  }
  for (std::size_t column = 0; column < width; ++column) fit_line(&coefficients_[column], rows_, width);
}

Relief HeightSpline::operator()(double x, double y) const {
  const Weights across = weights_at(x - extent_.low.x, extent_.size().x, columns_);
  const Weights up = weights_at(y - extent_.low.y, extent_.size().y, rows_);
  std::array<double, 4> value{}, slope{}, bend{};
  for (std::size_t k = 0; k < 4; ++k) {
    const double* row = &coefficients_[(up.first + k) * (columns_ + 2) + across.first];
    value[k] = weighted(across.value, row);
    slope[k] = weighted(across.slope, row);
    bend[k] = weighted(across.bend, row);
  }
  return {weighted(up.value, value.data()), weighted(up.value, slope.data()),
          weighted(up.slope, value.data()), weighted(up.value, bend.data()),
          weighted(up.slope, slope.data()), weighted(up.bend, value.data())};
}

}  // namespace trundle
