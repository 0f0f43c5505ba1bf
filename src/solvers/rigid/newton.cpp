// With P the projection on each block's limit, the impulses and the limits are held while
//
//   y = J^T P(impulse - penalty (J y + bias))
//
// is solved for y. That is the minimum of a convex function with the Hessian 1 + penalty J^T P' J.
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <utility>

#include "solvers/rigid/impulse_problem.hpp"

namespace trundle::rigid {
namespace {

class Newton {
 public:
  Newton(ImpulseProblem& problem, double penalty)
      : problem_(problem),
        penalty_(penalty),
        loads_(problem.blocks.size()),
        projections_(problem.blocks.size()),
        trials_(problem.blocks.size()),
        slopes_(problem.blocks.size()) {
    lay_out_hessian();
  }

  void stiffen() { penalty_ *= 10; }

  // Returns the number of factorisations. `tolerance` is in y.
  int minimise(double tolerance, int most) {
    for (std::size_t k = 0; k < loads_.size(); ++k) loads_[k] = problem_.load_on(problem_.blocks[k]);
    int count = 0;
    for (; find_descent() > tolerance && count < most; ++count) {
      fill_hessian();
      factors_.factorize(hessian_);
      if (factors_.info() != Eigen::Success) return most;
      const Eigen::Index size = hessian_.cols();
      Eigen::Map<Eigen::VectorXd> descent(descent_[0].data(), size);
      descent = Eigen::VectorXd(factors_.solve(Eigen::VectorXd(descent)));
      const double stride = search_line();
      for (std::uint32_t i = 0; i < problem_.bodies(); ++i)
        add_scaled(problem_.changes[i], stride, descent_[i]);
    }
    for (std::size_t k = 0; k < loads_.size(); ++k) {
      const Block& block = problem_.blocks[k];
      for (std::uint32_t i = 0; i < block.size; ++i)
        problem_.rows[block.first + i].impulse = projections_[k].impulse[i];
    }
    return count;
  }

 private:
  // The lower triangle, in tiles of 6 by 6.
  void lay_out_hessian() {
    const std::uint32_t bodies = problem_.bodies();
    for (std::uint32_t i = 0; i < bodies; ++i) tiles_.emplace_back(i, i);
    for (const Block& block : problem_.blocks) {
      if (block.b < bodies) tiles_.emplace_back(std::minmax(block.a, block.b));
    }
    std::ranges::sort(tiles_);
    tiles_.erase(std::ranges::unique(tiles_).begin(), tiles_.end());
    hessian_.resize(Eigen::Index{6} * bodies, Eigen::Index{6} * bodies);
    hessian_.reserve(static_cast<Eigen::Index>(36 * tiles_.size()));
    for (std::uint32_t column = 0; column < 6 * bodies; ++column) {
      hessian_.startVec(column);
      for (const Tile& tile : std::ranges::equal_range(tiles_, column / 6, {}, &Tile::first)) {
        for (std::uint32_t k = 0; k < 6; ++k) hessian_.insertBack(6 * tile.second + k, column) = 0;
      }
    }
    hessian_.finalize();
    factors_.analyzePattern(hessian_);
  }

  void add_tile(std::uint32_t column, std::uint32_t row, double factor, const Six& of_column,
                const Six& of_row) {
    const auto place = row == column ? 0
                                     : std::ranges::lower_bound(tiles_, Tile{column, row}) -
                                           std::ranges::lower_bound(tiles_, Tile{column, column});
    for (std::uint32_t k = 0; k < 6; ++k) {
      double* values = hessian_.valuePtr() + hessian_.outerIndexPtr()[6 * column + k] + 6 * place;
      for (std::size_t i = 0; i < 6; ++i) values[i] += factor * of_column[k] * of_row[i];
    }
  }

  void add_square(const Block& block, double factor, const Row& row) {
    add_tile(block.a, block.a, factor, row.of_a, row.of_a);
    if (block.b == problem_.bodies()) return;
    add_tile(block.b, block.b, factor, row.of_b, row.of_b);
    block.a < block.b ? add_tile(block.a, block.b, factor, row.of_a, row.of_b)
                      : add_tile(block.b, block.a, factor, row.of_b, row.of_a);
  }

  void fill_hessian() {
    std::fill_n(hessian_.valuePtr(), hessian_.nonZeros(), 0.0);
    for (int column = 0; column < hessian_.cols(); ++column)
      hessian_.valuePtr()[hessian_.outerIndexPtr()[column] + column % 6] = 1;
    for (std::size_t k = 0; k < loads_.size(); ++k) {
      const Block& block = problem_.blocks[k];
      const auto& [impulse, scale, outward] = projections_[k];
      Row across{};
      for (std::uint32_t i = 0; i < block.size; ++i) {
        const Row& row = problem_.rows[block.first + i];
        if (scale[i] > 0) add_square(block, penalty_ * scale[i], row);
        add_scaled(across.of_a, outward[i], row.of_a);
        add_scaled(across.of_b, outward[i], row.of_b);
      }
      if (outward != Three{}) add_square(block, -penalty_, across);
    }
  }

  // Sets `descent_` to minus the gradient, and returns its largest part.
  double find_descent() {
    descent_.assign(problem_.changes.size(), {});
    for (std::size_t k = 0; k < loads_.size(); ++k) {
      const Block& block = problem_.blocks[k];
      const Row* rows = &problem_.rows[block.first];
      for (std::uint32_t i = 0; i < block.size; ++i)
        trials_[k][i] = rows[i].impulse - penalty_ * problem_.speed(block, rows[i]);
      projections_[k] = project(block, loads_[k], trials_[k]);
      for (std::uint32_t i = 0; i < block.size; ++i) {
        add_scaled(descent_[block.a], projections_[k].impulse[i], rows[i].of_a);
        add_scaled(descent_[block.b], projections_[k].impulse[i], rows[i].of_b);
      }
    }
    double most = 0;
    for (std::size_t i = 0; i < descent_.size(); ++i) {
      add_scaled(descent_[i], -1, problem_.changes[i]);
      for (const double part : descent_[i]) most = max(most, abs(part));
    }
    return most;
  }

  // Of the function, so far along the descent.
  [[nodiscard]] double slope_at(double stride) const {
    double slope = 0;
    for (std::size_t i = 0; i < descent_.size(); ++i)
      slope += dot(descent_[i], problem_.changes[i]) + stride * dot(descent_[i], descent_[i]);
    for (std::size_t k = 0; k < loads_.size(); ++k) {
      Three trial = trials_[k];
      for (std::size_t i = 0; i < 3; ++i) trial[i] -= stride * penalty_ * slopes_[k][i];
      const Three impulse = project(problem_.blocks[k], loads_[k], trial).impulse;
      for (std::size_t i = 0; i < 3; ++i) slope -= slopes_[k][i] * impulse[i];
    }
    return slope;
  }

  double search_line() {
    for (std::size_t k = 0; k < loads_.size(); ++k) {
      const Block& block = problem_.blocks[k];
      for (std::uint32_t i = 0; i < block.size; ++i) {
        const Row& row = problem_.rows[block.first + i];
        slopes_[k][i] = dot(row.of_a, descent_[block.a]) + dot(row.of_b, descent_[block.b]);
      }
    }
    double low = 0, high = 1, falling = slope_at(0), rising = slope_at(1);
    const double level = 0.01 * abs(falling);
    if (rising <= level || falling >= 0) return 1;
    for (int round = 0; round < 40; ++round) {
      const double stride =
          round % 2 == 0 ? (low * rising - high * falling) / (rising - falling) : 0.5 * (low + high);
      const double slope = slope_at(stride);
      if (abs(slope) <= level) return stride;
      (slope < 0 ? low : high) = stride;
      (slope < 0 ? falling : rising) = slope;
    }
    return low;
  }

  using Tile = std::pair<std::uint32_t, std::uint32_t>;  // Its column and row.

  ImpulseProblem& problem_;
  double penalty_;
  std::vector<double> loads_;  // This and the next three are by block.
  std::vector<Projection> projections_;
  std::vector<Three> trials_, slopes_;
  std::vector<Six> descent_;
  std::vector<Tile> tiles_;
  Eigen::SparseMatrix<double> hessian_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors_;
};

}  // namespace

void solve_by_newton(ImpulseProblem& problem, double mass, double tolerance, int most_factorisations) {
  constexpr int kMostStiffenings = 5, kEasy = 3;
  const double root_of_least_mass = sqrt(std::ranges::min(problem.blocks, {}, &Block::step).step);
  Newton newton(problem, mass);
  ImpulseProblem best = problem;
  double residual = problem.residual(), least = residual;
  for (int left = most_factorisations, stiffenings = 0; left > 0 && residual > tolerance;) {
    const double wanted = root_of_least_mass * max(0.1 * tolerance, 1e-3 * residual);
    const int count = newton.minimise(wanted, std::min(left, 20));
    left -= std::max(count, 1);
    const double before = std::exchange(residual, problem.residual());
    if (residual < least && count < 20 && left >= 0) {
      least = residual;
      best = problem;
    }
    if (count <= kEasy && residual > 0.1 * before && stiffenings++ < kMostStiffenings) newton.stiffen();
  }
  if (residual <= tolerance) return;
  problem = std::move(best);
  // A minimum that was cut short leaves motions that the impulses do not account for.
  std::ranges::fill(problem.changes, Six{});
  problem.start();
}

}  // namespace trundle::rigid
