#include "app/studies/least_squares.hpp"

#include <algorithm>
#include <numeric>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace trundle::studies {
namespace {

// The method sizes its steps and tolerances by the length of the point, which must therefore not be near 0.
constexpr double kShift = 1;

Eigen::MatrixXd to_eigen(const Matrix& columns, Eigen::Index rows) {
  Eigen::MatrixXd matrix(rows, std::ssize(columns));
  std::fill_n(matrix.data(), matrix.size(), 0.0);
  for (Eigen::Index k = 0; k < matrix.cols(); ++k) std::ranges::copy(columns[k], &matrix(0, k));
  return matrix;
}

// The library knows no bounds. Here a point outside counts as the nearest inside, and an unknown that presses
// against its bound is left out of the next step.
class BoxedProblem : public Eigen::DenseFunctor<double> {
 public:
  // The library also wants no fewer residuals than unknowns, so zeros are added.
  BoxedProblem(const SquaresProblem& problem, std::size_t residuals)
      : DenseFunctor(static_cast<int>(problem.low.size()),
                     static_cast<int>(std::max(residuals, problem.low.size()))),
        problem_(problem) {}

  [[nodiscard]] Numbers inside(const Eigen::VectorXd& x) const {
    Numbers point(x.size());
    for (Eigen::Index k = 0; k < x.size(); ++k)
      point[k] = std::clamp(x[k] - kShift, problem_.low[k], problem_.high[k]);
    return point;
  }

  int operator()(const Eigen::VectorXd& x, Eigen::VectorXd& out) const {
    constexpr double kWorseThanAny = 1e60;
    const Numbers residuals = problem_.residuals(inside(x));
    std::fill_n(out.data(), out.size(), residuals.empty() ? kWorseThanAny : 0);
    std::ranges::copy(residuals, out.data());
    return 0;
  }

  int df(const Eigen::VectorXd& x, Eigen::MatrixXd& out) const {
    constexpr double kRounding = 1e-12;
    const Numbers point = inside(x), residuals = problem_.residuals(point);
    Matrix columns = problem_.jacobian(point);
    for (std::size_t k = 0; k < point.size(); ++k) {
      const double rise = std::inner_product(residuals.begin(), residuals.end(), columns[k].begin(), 0.0);
      if (rise > 0 ? point[k] <= problem_.low[k] + kRounding : point[k] >= problem_.high[k] - kRounding)
        columns[k].clear();
    }
    out = to_eigen(columns, values());
    return 0;
  }

 private:
  const SquaresProblem& problem_;
};

}  // namespace

Numbers minimise(const SquaresProblem& problem, const Numbers& start) {
  BoxedProblem boxed(problem, problem.residuals(start).size());
  Eigen::VectorXd x(std::ssize(start));
  const auto move_to = [&](const Numbers& point) {
    std::ranges::transform(point, x.data(), [](double place) { return place + kShift; });
  };
  move_to(start);
  Eigen::LevenbergMarquardt<BoxedProblem> method(boxed);
  method.setExternalScaling(true);
  method.diag().setOnes(x.size());
  method.setFactor(0.2);
  method.setXtol(1e-7);
  method.setFtol(1e-6);
  method.minimizeInit(x);
  for (int iteration = 0; iteration < problem.most_iterations; ++iteration) {
    if (method.minimizeOneStep(x) != Eigen::LevenbergMarquardtSpace::Running) break;
    move_to(boxed.inside(x));
  }
  return boxed.inside(x);
}

Matrix solve_linear(const Matrix& a, const Matrix& b) {
  const Eigen::Index rows = std::ssize(a.front());
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> factors(to_eigen(a, rows));
  Matrix solution;
  for (const Numbers& column : b) {
    Eigen::VectorXd right(rows);
    std::ranges::copy(column, right.data());
    const Eigen::VectorXd x = factors.solve(right);
    solution.emplace_back(x.data(), x.data() + x.size());
  }
  return solution;
}

}  // namespace trundle::studies
