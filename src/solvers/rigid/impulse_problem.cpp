#include "solvers/rigid/impulse_problem.hpp"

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

inline Three better_friction(const ImpulseProblem& problem, const Block& block, double close = 1e-7) {
  const double load = problem.load_on(block);
  Three trial{};
  if (load <= 0) return trial;
  for (std::uint32_t k = 0; k < block.size; ++k) {
    const Row& row = problem.rows[block.first + k];
    trial[k] = row.impulse - block.step * problem.speed(block, row);
  }
  const auto [share, third_share] = kept_shares(block, load, trial, close);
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
      add_scaled(changes[block.a], row.impulse, row.of_a);
      add_scaled(changes[block.b], row.impulse, row.of_b);
    }
    block.step = 1 / most;
  }
}

[[gnu::flatten]] double ImpulseProblem::sweep() {
  constexpr double kClose = 0.1;  // The next sweep goes on from this one's multiplier.
  double most = 0;
  for (const Block& block : blocks) {
    double largest = 0;
    const auto set = [&](Row& row, double impulse) {
      const double change = impulse - row.impulse;
      if (change == 0) return;
      row.impulse = impulse;
      add_scaled(changes[block.a], change, row.of_a);
      if (block.b < bodies()) add_scaled(changes[block.b], change, row.of_b);
      largest = max(largest, abs(change));
    };
    if (!block.is_friction) {
      set(rows[block.first], better_normal(*this, block));
    } else {
      const Three better = better_friction(*this, block, kClose);
      for (std::uint32_t k = 0; k < block.size; ++k) set(rows[block.first + k], better[k]);
    }
    if (largest > most * block.step) most = largest / block.step;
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
