#include "collision/height_spline.hpp"

#include <algorithm>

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

}  // namespace trundle
