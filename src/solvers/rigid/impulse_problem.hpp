// The impulses that contacts and joints give a group of bodies in one instant. A normal impulse never pulls,
// and is 0 where the contact opens. Friction stays within its limit, and there opposes the motion. A tie's
// impulse is whatever it takes.
//
// Each body's change of motion y is scaled by the root of its mass matrix, so that y = J^T impulses, and a
// row's speed is J y + bias.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/math/scalar.hpp"

namespace trundle::rigid {

using Six = std::array<double, 6>;
using Three = std::array<double, 3>;

struct Row {
  Six of_a, of_b;
  double bias = 0, impulse = 0;
};

/// One normal row, or up to three rows of friction with one limit.
struct Block {
  std::uint32_t a = 0, b = 0;  ///< Bodies. What cannot move has the index after the last.
  std::uint32_t first = 0, size = 1;
  bool is_friction = false;
  std::uint32_t first_normal = 0, normals = 0;  ///< The rows that load it.
  double preload = 0;
  /// The half-axes of the limit, over the load: for the first two rows, and for the third.
  double limit = 0, third_limit = 0;
  double step = 0;                ///< The least mass that it feels.
  mutable double multiplier = 0;  ///< Of the last projection on an ellipse, from which the next starts.
};

/// A row of a joint that pulls and pushes without limit. Its speed becomes minus `compliance` times its
/// impulse.
struct Tie {
  Row row;
  std::uint32_t a = 0, b = 0;
  double compliance = 0;
};

/// The nearest impulse within a block's limit, and how it changes with the trial impulse.
struct Projection {
  Three impulse{};
  Three scale{}, outward{};  ///< The derivative is diag(scale) - outward outward^T.
};

Projection project(const Block& block, double load, const Three& trial);
Three nearest_impulse(const Block& block, double load, const Three& trial);

inline double dot(const Six& a, const Six& b) {
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

inline void add_scaled(Six& sum, double factor, const Six& a) {
#pragma GCC unroll 6
  for (std::size_t k = 0; k < 6; ++k) sum[k] += factor * a[k];
}

inline double mobility_of(const Row& row) { return dot(row.of_a, row.of_a) + dot(row.of_b, row.of_b); }

inline void scale_row(Row& row, double factor) {
  for (double& part : row.of_a) part *= factor;
  for (double& part : row.of_b) part *= factor;
  row.bias *= factor;
  row.impulse /= factor;
}

struct ImpulseProblem {
  std::vector<Row> rows;
  std::vector<Block> blocks;
  std::vector<Tie> ties;     ///< Sweeps leave these out.
  std::vector<Six> changes;  ///< y, with one more that stays 0.

  [[nodiscard]] std::uint32_t bodies() const { return static_cast<std::uint32_t>(changes.size() - 1); }
  template <class Between>
  [[nodiscard]] double speed(const Between& pair, const Row& row) const {
    return row.bias + dot(row.of_a, changes[pair.a]) + dot(row.of_b, changes[pair.b]);
  }
  [[nodiscard]] double load_on(const Block& block) const {
    double load = block.preload;
    for (std::uint32_t k = 0; k < block.normals; ++k) load += rows[block.first_normal + k].impulse;
    return load;
  }

  /// Call once the rows are there, with the impulses to start from.
  void start();
  /// One sweep of projected Gauss-Seidel. Returns the most by which it changed a row's speed.
  double sweep();
  /// The most by which a sweep would begin to change one.
  [[nodiscard]] double residual() const;
};

/// Goes on by Newton's method on an augmented Lagrangian, which is not slowed by heavy bodies on light ones
/// or by long chains. `mass` is the penalty to start with. If it fails to reach the tolerance, it leaves the
/// best that it found.
void solve_by_newton(ImpulseProblem& problem, double mass, double tolerance, int most_steps);

}  // namespace trundle::rigid
