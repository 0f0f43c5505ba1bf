// With P the projection on each block's limit, the impulses and the limits are held while
//
//   y = J^T P(impulse - penalty (J y + bias))
//
// is solved for y. That is the minimum of a convex function with the Hessian 1 + penalty J^T P' J. Ties have
// no limit, and so bear a penalty high enough to be met at once; nor does it matter if some of them repeat
// others.
#include <algorithm>
#include <utility>

#include "solvers/rigid/tile_matrix.hpp"

namespace trundle::rigid {
namespace {

using Tile = TileMatrix::Tile;

inline void add_outer(Tile& tile, double factor, const Six left, const Six right) {
#pragma GCC unroll 6
  for (std::size_t k = 0; k < 6; ++k) add_scaled(tile[k], factor * left[k], right);
}

// Factors that were made for one derivative serve for another that is nearly the same.
bool is_alike(const Projection& a, const Projection& b) {
  for (std::size_t i = 0; i < 3; ++i) {
    if (abs(a.scale[i] - b.scale[i]) > 0.02 * a.scale[i] ||
        square(a.outward[i] - b.outward[i]) > 1e-4 * a.scale[i])
      return false;
  }
  return true;
}

class Newton {
 public:
  void start(ImpulseProblem& problem, double penalty) {
    problem_ = &problem;
    penalty_ = penalty;
    terms_.resize(problem.blocks.size());
    has_factors_ = false;
    lay_out_hessian();
    take_ties();
  }

  void stiffen() {
    penalty_ *= 10;
    has_factors_ = false;
  }

  // Returns the number of steps. `tolerance` is in y.
  int minimise(double tolerance, int most) {
    ImpulseProblem& problem = *problem_;
    for (std::size_t k = 0; k < terms_.size(); ++k) terms_[k].load = problem.load_on(problem.blocks[k]);
    int count = 0;
    find_descent();
    // The ties' high penalty magnifies the rounding of the gradient.
    const bool is_tied = !problem.ties.empty();
    const auto is_found = [&] {
      return largest(descent_) <= (is_tied ? max(tolerance, 1e-7 * largest(problem.changes)) : tolerance);
    };
    while (count < most && ((is_tied && count == 0) || !is_found())) {
      if (!has_factors_ && !factorise()) return most;
      hessian_.solve(descent_);
      ++count;
      const double stride = terms_.empty() ? 1 : search_line();
      for (std::uint32_t i = 0; i < problem.bodies(); ++i)
        add_scaled(problem.changes[i], stride, descent_[i]);
      if (terms_.empty()) break;
      find_descent();
    }
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem.blocks[k];
      for (std::uint32_t i = 0; i < block.size; ++i)
        problem.rows[block.first + i].impulse = terms_[k].projection.impulse[i];
    }
    return count;
  }

  // Gives the ties their impulses, and returns the most by which one misses its speed. Ties that contradict
  // one another count as met once they come no nearer.
  double settle_ties() {
    double most = 0;
    for (std::size_t k = 0; k < pulls_.size(); ++k) {
      Tie& tie = problem_->ties[k];
      const double speed = problem_->speed(tie, tie.row);
      tie.row.impulse = pulls_[k].kept * tie.row.impulse - pulls_[k].penalty * speed;
      const double miss = speed + tie.compliance * tie.row.impulse;
      most = max(most, min(abs(miss), abs(miss - std::exchange(pulls_[k].miss, miss))));
    }
    return most;
  }

 private:
  struct Term {  // Of a block.
    double load = 0;
    Three trial{}, slope{};
    Projection projection, factorised;
  };
  struct Pull {  // Of a tie.
    double penalty, kept, miss;
  };

  static double largest(const std::vector<Six>& values) {
    double most = 0;
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      for (const double part : values[i]) most = max(most, abs(part));
    }
    return most;
  }

  void lay_out_hessian() {
    edges_.clear();
    const auto join = [&](const TileMatrix::Edge& edge) {
      if (edge.second < problem_->bodies() && (edges_.empty() || edges_.back() != edge))
        edges_.push_back(edge);
    };
    for (const Tie& tie : problem_->ties) join({tie.a, tie.b});
    for (const Block& block : problem_->blocks) join({block.a, block.b});
    hessian_.lay_out(problem_->bodies(), edges_);
  }

  template <class Between>
  void add_square(const Between& pair, double factor, const Row& row) {
    std::vector<Tile>& tiles = hessian_.tiles;
    add_outer(tiles[pair.a], factor, row.of_a, row.of_a);
    if (pair.b == problem_->bodies()) return;
    add_outer(tiles[pair.b], factor, row.of_b, row.of_b);
    const bool leads = hessian_.leads(pair.a, pair.b);
    add_outer(tiles[hessian_.index_of(pair.a, pair.b)], factor, leads ? row.of_a : row.of_b,
              leads ? row.of_b : row.of_a);
  }

  [[gnu::flatten]] void take_ties() {
    constexpr double kStiffness = 1e8;  // Against the lighter side's inertia. It leaves half of the digits.
    hessian_.tiles.assign(hessian_.tile_count(), {});
    for (std::uint32_t i = 0; i < problem_->bodies(); ++i) {
      for (std::size_t k = 0; k < 6; ++k) hessian_.tiles[i][k][k] = 1;
    }
    pulls_.clear();
    for (const Tie& tie : problem_->ties) {
      const double give = mobility_of(tie.row) / kStiffness, penalty = 1 / (give + tie.compliance);
      pulls_.push_back({penalty, give * penalty, kInfinity});
      add_square(tie, penalty, tie.row);
    }
    if (!terms_.empty()) steady_part_ = hessian_.tiles;
  }

  [[gnu::flatten]] bool factorise() {
    if (!terms_.empty()) hessian_.tiles = steady_part_;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem_->blocks[k];
      const auto& [impulse, scale, outward] = terms_[k].factorised = terms_[k].projection;
      Row across{};
      for (std::uint32_t i = 0; i < block.size; ++i) {
        const Row& row = problem_->rows[block.first + i];
        if (scale[i] == 0 || (block.size == 1 && outward[i] != 0)) continue;
        add_square(block, penalty_ * scale[i], row);
        add_scaled(across.of_a, outward[i], row.of_a);
        add_scaled(across.of_b, outward[i], row.of_b);
      }
      if (block.size > 1 && outward != Three{}) add_square(block, -penalty_, across);
    }
    return has_factors_ = hessian_.factorise();
  }

  // Sets `descent_` to minus the gradient.
  [[gnu::flatten]] void find_descent() {
    const ImpulseProblem& problem = *problem_;
    descent_.assign(problem.changes.size(), {});
    for (std::size_t i = 0; i < descent_.size(); ++i) add_scaled(descent_[i], -1, problem.changes[i]);
    const auto add = [&](const auto& pair, const Row& row, double impulse) {
      add_scaled(descent_[pair.a], impulse, row.of_a);
      add_scaled(descent_[pair.b], impulse, row.of_b);
    };
    for (std::size_t k = 0; k < pulls_.size(); ++k) {
      const Tie& tie = problem.ties[k];
      add(tie, tie.row, pulls_[k].kept * tie.row.impulse - pulls_[k].penalty * problem.speed(tie, tie.row));
    }
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem.blocks[k];
      Term& term = terms_[k];
      const Row* rows = &problem.rows[block.first];
      term.trial = term.slope = {};
      for (std::uint32_t i = 0; i < block.size; ++i)
        term.trial[i] = rows[i].impulse - penalty_ * problem.speed(block, rows[i]);
      term.projection = project(block, term.load, term.trial);
      has_factors_ = has_factors_ && is_alike(term.projection, term.factorised);
      for (std::uint32_t i = 0; i < block.size; ++i) add(block, rows[i], term.projection.impulse[i]);
    }
    descent_.back() = {};
    if (!terms_.empty()) gradient_ = descent_;
  }

  // What the blocks add to the slope of the function, so far along the descent.
  [[nodiscard]] double rise_of_blocks(double stride) const {
    double rise = 0;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Term& term = terms_[k];
      Three trial = term.trial;
      for (std::size_t i = 0; i < 3; ++i) trial[i] -= stride * penalty_ * term.slope[i];
      const Three impulse = nearest_impulse(problem_->blocks[k], term.load, trial);
      for (std::size_t i = 0; i < 3; ++i) rise -= term.slope[i] * (impulse[i] - term.projection.impulse[i]);
    }
    return rise;
  }

  double search_line() {
    const auto along = [&](const auto& pair, const Row& row) {
      return dot(row.of_a, descent_[pair.a]) + dot(row.of_b, descent_[pair.b]);
    };
    double at_start = 0, curvature = 0;
    for (std::size_t i = 0; i < descent_.size(); ++i) {
      at_start -= dot(descent_[i], gradient_[i]);
      curvature += dot(descent_[i], descent_[i]);
    }
    for (std::size_t k = 0; k < pulls_.size(); ++k)
      curvature += pulls_[k].penalty * square(along(problem_->ties[k], problem_->ties[k].row));
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem_->blocks[k];
      for (std::uint32_t i = 0; i < block.size; ++i)
        terms_[k].slope[i] = along(block, problem_->rows[block.first + i]);
    }
    const auto slope_at = [&](double stride) {
      return at_start + stride * curvature + rise_of_blocks(stride);
    };
    double low = 0, high = 1, falling = at_start, rising = slope_at(1);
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

  ImpulseProblem* problem_ = nullptr;
  double penalty_ = 0;
  std::vector<Term> terms_;
  std::vector<Pull> pulls_;
  std::vector<Six> descent_, gradient_;
  std::vector<TileMatrix::Edge> edges_;
  std::vector<Tile> steady_part_;  // Of the Hessian: the identity and the ties.
  TileMatrix hessian_;
  bool has_factors_ = false;
};

// A solution to come back to.
struct Memory {
  std::vector<double> impulses;
  std::vector<Six> changes;

  void keep(const ImpulseProblem& problem) {
    impulses.clear();
    for (const Row& row : problem.rows) impulses.push_back(row.impulse);
    for (const Tie& tie : problem.ties) impulses.push_back(tie.row.impulse);
    changes = problem.changes;
  }
  void restore(ImpulseProblem& problem) const {
    auto impulse = impulses.begin();
    for (Row& row : problem.rows) row.impulse = *impulse++;
    for (Tie& tie : problem.ties) tie.row.impulse = *impulse++;
    problem.changes = changes;
  }
};

}  // namespace

void solve_by_newton(ImpulseProblem& problem, double mass, double tolerance, int most_steps) {
  constexpr int kMostStiffenings = 5, kEasy = 3, kMostInRound = 20;
  thread_local Newton newton;
  thread_local Memory best;
  double least_mass = kInfinity;
  for (const Block& block : problem.blocks) least_mass = min(least_mass, block.step);
  newton.start(problem, mass);
  double residual = problem.residual(), least = problem.ties.empty() ? residual : kInfinity;
  if (least <= tolerance) return;
  if (least < kInfinity) best.keep(problem);
  for (int left = most_steps, stiffenings = 0; left > 0;) {
    const double wanted = sqrt(least_mass) * max(0.1 * tolerance, 1e-3 * residual);
    const int most = std::min(left, kMostInRound), count = newton.minimise(wanted, most);
    left -= std::max(count, 1);
    const double of_blocks = problem.residual(), before = residual;
    residual = max(of_blocks, newton.settle_ties());
    // A minimum that was cut short leaves motions that the impulses do not account for.
    if (count < most && residual <= tolerance) return;
    if (count < most && residual < least) {
      least = residual;
      best.keep(problem);
    }
    if (count <= kEasy && of_blocks > max(tolerance, 0.1 * before) && stiffenings++ < kMostStiffenings)
      newton.stiffen();
  }
  if (least < kInfinity) best.restore(problem);
}

}  // namespace trundle::rigid
