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

// A tile on the diagonal needs only its upper half, and a couple has no parts before the third.
template <bool kIsDiagonal, bool kIsCouple>
inline void add_outer(Tile& tile, double factor, const Six& left, const Sixfold right) {
#pragma GCC unroll 6
  for (std::size_t k = kIsCouple ? 3 : 0; k < 6; ++k) {
    const double weight = factor * left[k];
    const auto add = [&](std::size_t at, Sixfold::Two part) {
      const Sixfold::Two sum = Sixfold::Two{tile[k][at], tile[k][at + 1]} + weight * part;
      std::memcpy(&tile[k][at], &sum, sizeof sum);
    };
    if (!kIsCouple && (!kIsDiagonal || k < 2)) add(0, right.a);
    if (!kIsDiagonal || k < 4) add(2, right.b);
    add(4, right.c);
  }
}

bool is_well_within(const Block& block, double load, const Three& impulse) {
  const double third = block.size == 3 ? square(impulse[2] / block.third_limit) : 0;
  return (square(impulse[0]) + square(impulse[1])) / square(block.limit) + third < 0.98 * square(load);
}

// Factors that were made for one derivative serve for another that is nearly the same.
bool is_alike(const Projection& a, const Projection& b, std::size_t size) {
  if (size == 1 && (a.outward[0] != 0 || b.outward[0] != 0)) return a.outward[0] * b.outward[0] > 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (abs(a.scale[i] - b.scale[i]) > 0.1 * a.scale[i] ||
        square(a.outward[i] - b.outward[i]) > 1e-3 * a.scale[i])
      return false;
  }
  return true;
}

class Newton {
 public:
  void start(ImpulseProblem& problem, double penalty) {
    problem_ = &problem;
    penalty_ = penalty;
    has_factors_ = has_factors_ && terms_.empty() && problem.blocks.empty() && bodies_ == problem.bodies() &&
                   has_same_ties();
    for (Pull& pull : pulls_) pull.miss = kInfinity;
    if (has_factors_) return;
    bodies_ = problem.bodies();
    terms_.resize(problem.blocks.size());
    if (terms_.empty()) factorised_ties_ = problem.ties;
    lay_out_hessian();
    take_ties();
  }

  void stiffen() {
    penalty_ *= 10;
    has_factors_ = false;
  }

  // Returns the number of steps. `tolerance` is in y.
  int minimise(double tolerance, int most) {
    for (std::size_t k = 0; k < terms_.size(); ++k) terms_[k].load = problem_->load_on(problem_->blocks[k]);
    int count = 0;
    for (project_all(false); count < most && find_descent() > tolerance; project_all(false), ++count) {
      const double stride = take_step(true);
      if (stride == kInfinity) return most;
      // A high penalty magnifies rounding, which no further step mends.
      if (stride < 1e-14 * largest(problem_->changes)) tolerance = kInfinity;
    }
    give_impulses();
    return count;
  }

  // With ties the gradient is mostly rounding, so the length of a step tells when to stop. At first the
  // limits of friction follow the loads from step to step, which saves whole rounds unless the two chase each
  // other.
  int minimise_with_ties(double tolerance, int most) {
    constexpr int kFollowingSteps = 10;
    linearise_at_impulses();
    int count = 0;
    for (bool is_found = false; !is_found && count < most;) {
      find_descent();
      const double stride = take_step(count > 0);
      if (stride == kInfinity) return most;
      project_all(++count < kFollowingSteps);
      is_found = has_factors_ ? stride <= tolerance || (is_linear_ && is_whole_step_)
                              : count > 1 && stride <= 0.01 * tolerance;
    }
    give_impulses();
    return count;
  }

  // The most by which the last minimum left a block's speed short.
  [[nodiscard]] double miss_of_blocks() const { return miss_of_blocks_; }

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

  // Returns the length of a whole step, or infinity if there is none.
  double take_step(bool searches) {
    if (!has_factors_ && !factorise()) return kInfinity;
    hessian_.solve(descent_);
    const double stride = searches ? search_line() : 1;
    is_whole_step_ = stride == 1;
    for (std::uint32_t i = 0; i < bodies_; ++i) add_scaled(problem_->changes[i], stride, descent_[i]);
    return terms_.empty() ? 0 : largest(descent_);
  }

  void give_impulses() {
    miss_of_blocks_ = 0;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem_->blocks[k];
      for (std::uint32_t i = 0; i < block.size; ++i) {
        const double impulse = terms_[k].projection.impulse[i];
        miss_of_blocks_ = max(miss_of_blocks_,
                              abs(impulse - std::exchange(problem_->rows[block.first + i].impulse, impulse)));
      }
    }
    miss_of_blocks_ /= penalty_;
  }

  [[gnu::flatten]] void lay_out_hessian() {
    edges_.clear();
    const auto join = [&](const TileMatrix::Edge& edge) {
      if (edge.second < bodies_ && (edges_.empty() || edges_.back() != edge)) edges_.push_back(edge);
    };
    for (const Tie& tie : problem_->ties) join({tie.a, tie.b});
    for (const Block& block : problem_->blocks) join({block.a, block.b});
    hessian_.lay_out(bodies_, edges_);
  }

  template <bool kIsCouple>
  void add_square(std::uint32_t a, std::uint32_t b, double factor, const Row& row) {
    Tile* tiles = hessian_.tiles.data();
    add_outer<true, kIsCouple>(tiles[a], factor, row.of_a, row.of_a);
    if (b == bodies_) return;
    add_outer<true, kIsCouple>(tiles[b], factor, row.of_b, row.of_b);
    const bool leads = hessian_.leads(a, b);
    add_outer<false, kIsCouple>(tiles[hessian_.index_of(a, b)], factor, leads ? row.of_a : row.of_b,
                                leads ? row.of_b : row.of_a);
  }

  template <class Between>
  void add_square(const Between& pair, double factor, const Row& row) {
    const bool is_couple = row.of_a[0] == 0 && row.of_a[1] == 0 && row.of_a[2] == 0;
    is_couple ? add_square<true>(pair.a, pair.b, factor, row)
              : add_square<false>(pair.a, pair.b, factor, row);
  }

  // Where nothing but ties acts, a substep's end and the next one's start have the same matrix.
  [[nodiscard]] bool has_same_ties() const {
    return std::ranges::equal(problem_->ties, factorised_ties_, [](const Tie& a, const Tie& b) {
      return a.row.of_a == b.row.of_a && a.row.of_b == b.row.of_b && a.a == b.a && a.b == b.b &&
             a.compliance == b.compliance;
    });
  }

  [[gnu::flatten]] void take_ties() {
    constexpr double kStiffness = 1e8;  // Against the lighter side's inertia. It leaves half of the digits.
    std::vector<Tile>& tiles = hessian_.tiles;
    tiles.resize(hessian_.tile_count());
    std::memset(tiles.data(), 0, tiles.size() * sizeof(Tile));
    for (std::uint32_t i = 0; i < bodies_; ++i) {
      for (std::size_t k = 0; k < 6; ++k) tiles[i][k][k] = 1;
    }
    const std::span<const Tie> ties = problem_->ties;
    pulls_.resize(ties.size());
    for (std::size_t k = 0; k < ties.size(); ++k) {
      const double give = mobility_of(ties[k].row) * (1 / kStiffness),
                   penalty = 1 / (give + ties[k].compliance);
      pulls_[k] = {penalty, give * penalty, kInfinity};
    }
    for (std::size_t k = 0; k < ties.size(); ++k) add_square(ties[k], pulls_[k].penalty, ties[k].row);
    if (!terms_.empty()) steady_part_ = tiles;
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

  // The penalty magnifies any error in a guess of y. So the first step takes what pressed or stuck to go on
  // so.
  void linearise_at_impulses() {
    const ImpulseProblem& problem = *problem_;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem.blocks[k];
      Term& term = terms_[k];
      Three impulse{}, trial{};
      for (std::uint32_t i = 0; i < block.size; ++i) {
        const Row& row = problem.rows[block.first + i];
        impulse[i] = row.impulse;
        trial[i] = row.impulse - penalty_ * problem.speed(block, row);
      }
      term.load = problem.load_on(block);
      const bool holds = block.is_friction ? is_well_within(block, term.load, impulse) : impulse[0] > 0;
      term.projection = holds               ? Projection{trial, {1, 1, 1}}
                        : block.is_friction ? project(block, term.load, trial)
                                            : Projection{};
      has_factors_ = has_factors_ && is_alike(term.projection, term.factorised, block.size);
    }
  }

  // Normal rows come before the friction that they load.
  [[gnu::flatten]] void project_all(bool follows_loads) {
    const ImpulseProblem& problem = *problem_;
    pressings_.resize(problem.rows.size());
    is_linear_ = true;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem.blocks[k];
      Term& term = terms_[k];
      const Row* rows = &problem.rows[block.first];
      term.trial = term.slope = {};
      for (std::uint32_t i = 0; i < block.size; ++i)
        term.trial[i] = rows[i].impulse - penalty_ * problem.speed(block, rows[i]);
      if (follows_loads) {
        term.load = block.preload;
        for (std::uint32_t i = 0; i < block.normals; ++i) term.load += pressings_[block.first_normal + i];
      }
      term.projection = project(block, term.load, term.trial);
      pressings_[block.first] = term.projection.impulse[0];
      is_linear_ =
          is_linear_ && (term.projection.outward == Three{} || (block.size == 1 && block.normals == 0));
      has_factors_ = has_factors_ && is_alike(term.projection, term.factorised, block.size);
    }
  }

  // Sets `descent_` to minus the gradient, and returns its largest part.
  [[gnu::flatten]] double find_descent() {
    const ImpulseProblem& problem = *problem_;
    descent_ = problem.changes;
    for (Six& own : descent_) add_scaled(own, -2, own);
    const auto add = [&](const auto& pair, const Row& row, double impulse) {
      add_scaled(descent_[pair.a], impulse, row.of_a);
      if (pair.b < bodies_) add_scaled(descent_[pair.b], impulse, row.of_b);
    };
    // A joint's ties follow one another, and are summed in registers.
    for (std::size_t k = 0; k < pulls_.size();) {
      const std::uint32_t a = problem.ties[k].a, b = problem.ties[k].b;
      const Sixfold change_a = problem.changes[a], change_b = problem.changes[b];
      Sixfold on_a = descent_[a], on_b = descent_[b];
      for (; k < pulls_.size() && problem.ties[k].a == a && problem.ties[k].b == b; ++k) {
        const Row& row = problem.ties[k].row;
        const double speed = row.bias + dot(row.of_a, change_a, row.of_b, change_b);
        const double impulse = pulls_[k].kept * row.impulse - pulls_[k].penalty * speed;
        on_a.add(impulse, row.of_a);
        on_b.add(impulse, row.of_b);
      }
      on_a.store(descent_[a]);
      on_b.store(descent_[b]);
    }
    if (terms_.empty()) return kInfinity;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const Block& block = problem.blocks[k];
      for (std::uint32_t i = 0; i < block.size; ++i)
        add(block, problem.rows[block.first + i], terms_[k].projection.impulse[i]);
    }
    gradient_ = descent_;
    return largest(descent_);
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

  [[gnu::flatten]] double search_line() {
    const auto along = [&](const auto& pair, const Row& row) {
      return dot(row.of_a, descent_[pair.a], row.of_b, descent_[pair.b]);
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
  std::uint32_t bodies_ = 0;
  double penalty_ = 0, miss_of_blocks_ = 0;
  std::vector<Term> terms_;
  std::vector<Pull> pulls_;
  std::vector<Tie> factorised_ties_;
  std::vector<double> pressings_;  // By row.
  std::vector<Six> descent_, gradient_;
  std::vector<TileMatrix::Edge> edges_;
  std::vector<Tile> steady_part_;  // Of the Hessian: the identity and the ties.
  TileMatrix hessian_;
  bool has_factors_ = false, is_whole_step_ = false;
  bool is_linear_ = false;  // No friction is at its limit.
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

struct Workplace {
  Newton newton;
  Memory best;
};

Workplace& workplace() {
  thread_local Workplace own;
  return own;
}

constexpr int kMostStiffenings = 5, kEasy = 3, kMostInRound = 20;

}  // namespace

void solve_by_newton(ImpulseProblem& problem, double mass, double tolerance, int most_steps) {
  auto& [newton, best] = workplace();
  const double root_of_least_mass = sqrt(std::ranges::min(problem.blocks, {}, &Block::step).step);
  double residual = problem.residual(), least = residual;
  if (residual <= tolerance) return;
  newton.start(problem, mass);
  best.keep(problem);
  for (int left = most_steps, stiffenings = 0; left > 0;) {
    const double wanted = root_of_least_mass * max(0.1 * tolerance, 1e-3 * residual);
    const int most = std::min(left, kMostInRound), count = newton.minimise(wanted, most);
    left -= std::max(count, 1);
    const double before = std::exchange(residual, problem.residual());
    if (residual <= tolerance) return;
    // A minimum that was cut short leaves motions that the impulses do not account for.
    if (count < most && residual < least) {
      least = residual;
      best.keep(problem);
    }
    if (count <= kEasy && residual > 0.1 * before && stiffenings++ < kMostStiffenings) newton.stiffen();
  }
  best.restore(problem);
}

void solve_with_ties(ImpulseProblem& problem, double penalty, double tolerance, double slack) {
  constexpr int kMostRounds = 12, kMostSteps = 40;
  auto& [newton, best] = workplace();
  newton.start(problem, penalty);
  double miss = kInfinity, least = kInfinity, most_pressing = kInfinity;
  for (int round = 0, stiffenings = 0; round < kMostRounds; ++round) {
    const int count = newton.minimise_with_ties(0.1 * sqrt(penalty) * slack, kMostSteps);
    const double before = std::exchange(miss, newton.miss_of_blocks());
    const double of_ties = newton.settle_ties();
    if (count < kMostSteps && miss <= slack && of_ties <= max(tolerance, 0.1 * slack)) return;
    // Contacts that are wedged between joints would press ever harder, and spring apart in the next step.
    double pressing = 0;
    for (const Block& block : problem.blocks)
      pressing += block.is_friction ? 0 : problem.rows[block.first].impulse;
    if (round == 0) most_pressing = 4 * pressing + penalty * slack;
    if (round > 0 && (count == kMostSteps || pressing > most_pressing)) break;
    if (round == 0 || max(miss, of_ties) < least) {
      least = max(miss, of_ties);
      best.keep(problem);
    }
    if (miss > max(slack, 0.1 * before) && stiffenings++ < 3) newton.stiffen();
  }
  best.restore(problem);
}

}  // namespace trundle::rigid
