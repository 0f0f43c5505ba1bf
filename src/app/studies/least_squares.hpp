// Least squares, by Eigen. Only least_squares.cpp sees the library.
#pragma once

#include <functional>
#include <vector>

namespace trundle::studies {

using Numbers = std::vector<double>;
/// By column.
using Matrix = std::vector<Numbers>;

/// A sum of squares to be made least, within a box whose sides are at most 1.
struct SquaresProblem {
  Numbers low, high;
  std::function<Numbers(const Numbers&)> residuals;  ///< Empty where there are none.
  std::function<Matrix(const Numbers&)> jacobian;
  int most_iterations = 60;
};

/// The lowest point that Levenberg and Marquardt's method reaches from `start`, which has residuals.
Numbers minimise(const SquaresProblem& problem, const Numbers& start);

/// The X for which A X is nearest to B.
Matrix solve_linear(const Matrix& a, const Matrix& b);

}  // namespace trundle::studies
