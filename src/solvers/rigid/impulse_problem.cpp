#include "solvers/rigid/impulse_problem.hpp"

#include <utility>

namespace trundle::rigid {
namespace {

// The multiplier m for which (x a^2 / (a^2 + m), y b^2 / (b^2 + m)) lies on the ellipse, from squares.
// Newton's method squares the miss in each round, so the one after a miss under `close` is the last.
inline double multiplier_for_ellipse(double x2, double a2, double y2, double b2, double guess, double close) {
  const double least = max(0.0, max(sqrt(x2 * a2) - a2, sqrt(y2 * b2) - b2));
  double multiplier = max(least, guess);
  for (int round = 0; round < 20; ++round) {
    const double p = 1 / (a2 + multiplier), q = 1 / (b2 + multiplier);
    const double u = x2 * a2 * p * p, v = y2 * b2 * q * q;
    multiplier = max(least, multiplier + (sqrt(u + v) - 1) * (u + v) / (u * p + v * q));
    if (abs(u + v - 1) < close) break;
  }
  return multiplier;
}

// The shares of a trial impulse that are kept: in the first two rows, and in the third.
inline std::pair<double, double> kept_shares(const Block& block, double load, const Three& trial,
                                             double close = 1e-7) {
  const double x2 = square(trial[0]) + square(trial[1]), a2 = square(block.limit * load);
  if (load <= 0 || a2 == 0) return {0, 0};
  if (block.size < 3) return {x2 <= a2 ? 1 : sqrt(a2 / x2), 0};
  const double y2 = square(trial[2]), b2 = square(block.third_limit * load);
  if (x2 * b2 + y2 * a2 <= a2 * b2) return {1, 1};
  const double multiplier = block.multiplier =
      multiplier_for_ellipse(x2, a2, y2, b2, block.multiplier, close);
  return {a2 / (a2 + multiplier), b2 / (b2 + multiplier)};
}

inline Three better_friction(const ImpulseProblem& problem, const Block& block) {
  const double load = problem.load_on(block);
  Three trial{};
  if (load <= 0) return trial;
  for (std::uint32_t k = 0; k < block.size; ++k) {
    const Row& row = problem.rows[block.first + k];
    trial[k] = row.impulse - block.step * problem.speed(block, row);
  }
  const auto [share, third_share] = kept_shares(block, load, trial);
  return {share * trial[0], share * trial[1], third_share * trial[2]};
}

inline double better_normal(const ImpulseProblem& problem, const Block& block) {
  const Row& row = problem.rows[block.first];
  return max(0.0, row.impulse - block.step * problem.speed(block, row));
}

}  // namespace

Three nearest_impulse(const Block& block, double load, const Three& trial) {
  if (!block.is_friction) return {max(trial[0], 0.0), 0, 0};
  const auto [share, third_share] = kept_shares(block, load, trial);
  return {share * trial[0], share * trial[1], third_share * trial[2]};
}

Projection project(const Block& block, double load, const Three& trial) {
  if (!block.is_friction) return trial[0] > 0 ? Projection{trial, {1, 0, 0}} : Projection{};
  const auto [share, third_share] = kept_shares(block, load, trial);
  Projection result{{share * trial[0], share * trial[1], third_share * trial[2]},
                    {share, share, third_share}};
  if (share == 0 || (share == 1 && (block.size < 3 || third_share == 1))) return result;
  double sum = 0;
  for (std::uint32_t k = 0; k < block.size; ++k) {
    const double normal = result.impulse[k] / square(k < 2 ? block.limit : block.third_limit);
    result.outward[k] = result.scale[k] * normal;
    sum += result.outward[k] * normal;
  }
  for (double& part : result.outward) part /= sqrt(sum);
  return result;
}

void ImpulseProblem::start() {
  for (Block& block : blocks) {
    // Gershgorin's bound on the block's mobility. One step for all its rows makes no direction special.
    double most = 0;
    for (std::uint32_t k = 0; k < block.size; ++k) {
      const Row& row = rows[block.first + k];
      double sum = 0;
      for (std::uint32_t other = block.first; other < block.first + block.size; ++other)
        sum += abs(dot(row.of_a, rows[other].of_a) + dot(row.of_b, rows[other].of_b));
      most = max(most, sum);
      if (!ties.empty()) continue;
      add_scaled(changes[block.a], row.impulse, row.of_a);
      add_scaled(changes[block.b], row.impulse, row.of_b);
    }
    block.mobility = most;
    block.step = 1 / most;
  }
}

// Each row waits for the last, so the two bodies of a patch are kept in registers while its blocks go by.
[[gnu::flatten]] double ImpulseProblem::sweep() {
  constexpr double kClose = 0.1;  // The next sweep goes on from this one's multiplier.
  double most = 0;
  for (auto block = blocks.begin(); block != blocks.end();) {
    const std::uint32_t a = block->a, b = block->b;
    Sixfold of_a = changes[a], of_b = changes[b];
    const auto trial_of = [&](const Row& row) {
      return (row.impulse - block->step * row.bias) - block->step * dot(row.of_a, of_a, row.of_b, of_b);
    };
    const auto set = [&](Row& row, double impulse) {
      const double change = impulse - std::exchange(row.impulse, impulse);
      of_a.add(change, row.of_a);
      of_b.add(change, row.of_b);
      most = max(most, abs(change) * block->mobility);
    };
    for (; block != blocks.end() && block->a == a && block->b == b; ++block) {
      Row* own = &rows[block->first];
      if (!block->is_friction) {
        set(own[0], max(0.0, trial_of(own[0])));
        continue;
      }
      const Three trial{trial_of(own[0]), block->size > 1 ? trial_of(own[1]) : 0,
                        block->size > 2 ? trial_of(own[2]) : 0};
      const auto [share, third_share] = kept_shares(*block, load_on(*block), trial, kClose);
      set(own[0], share * trial[0]);
      if (block->size > 1) set(own[1], share * trial[1]);
      if (block->size > 2) set(own[2], third_share * trial[2]);
    }
    of_a.store(changes[a]);
    of_b.store(changes[b]);
  }
  return most;
}

double ImpulseProblem::residual() const {
  double most = 0;
  for (const Block& block : blocks) {
    const Three better =
        !block.is_friction ? Three{better_normal(*this, block)} : better_friction(*this, block);
    for (std::uint32_t k = 0; k < block.size; ++k)
      most = max(most, abs(better[k] - rows[block.first + k].impulse) / block.step);
  }
  return most;
}

}  // namespace trundle::rigid
