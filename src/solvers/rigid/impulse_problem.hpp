// The impulses that contacts and joints give a group of bodies in one instant. A normal impulse never pulls,
// and is 0 where the contact opens. Friction stays within its limit, and there opposes the motion. A tie's
// impulse is whatever it takes.
//
// Each body's change of motion y is scaled by the root of its mass matrix, so that y = J^T impulses, and a
// row's speed is J y + bias.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "collision/bounds.hpp"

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
  double step = 0, mobility = 0;  ///< The least mass that it feels, and one over that.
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

/// A Six in three registers. The compiler does not find these by itself.
struct Sixfold {
  using Two = double __attribute__((vector_size(16)));
  Two a, b, c;

  Sixfold(const Six& six) : a{six[0], six[1]}, b{six[2], six[3]}, c{six[4], six[5]} {}
  void store(Six& six) const {
    std::memcpy(six.data(), &a, sizeof a);
    std::memcpy(&six[2], &b, sizeof b);
    std::memcpy(&six[4], &c, sizeof c);
  }
  void add(double factor, const Sixfold& other) {
    a += factor * other.a;
    b += factor * other.b;
    c += factor * other.c;
  }
};

inline double dot(const Sixfold& x, const Sixfold& y) {
  const Sixfold::Two sums = x.a * y.a + x.b * y.b + x.c * y.c;
  return sums[0] + sums[1];
}

/// The sum of two products.
inline double dot(const Sixfold& x, const Sixfold& y, const Sixfold& u, const Sixfold& v) {
  const Sixfold::Two sums = (x.a * y.a + u.a * v.a) + (x.b * y.b + u.b * v.b) + (x.c * y.c + u.c * v.c);
  return sums[0] + sums[1];
}

inline void add_scaled(Six& sum, double factor, const Sixfold& a) {
  Sixfold total = sum;
  total.add(factor, a);
  total.store(sum);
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
    return row.bias + dot(row.of_a, changes[pair.a], row.of_b, changes[pair.b]);
  }
  [[nodiscard]] double load_on(const Block& block) const {
    double load = block.preload;
    for (std::uint32_t k = 0; k < block.normals; ++k) load += rows[block.first_normal + k].impulse;
    return load;
  }

  /// Call once the rows are there, with the impulses to start from. Ties have none, and leave the changes
  /// alone.
  void start();
  /// One sweep of projected Gauss-Seidel. Returns the most by which it changed a row's speed.
  double sweep();
  /// The most by which a sweep would begin to change one.
  [[nodiscard]] double residual() const;
};

/// Goes on by Newton's method on an augmented Lagrangian, which is not slowed by heavy bodies on light ones
/// or by long chains. `mass` is the group's. If it fails to reach the tolerance, it leaves the best that it
/// found.
void solve_by_newton(ImpulseProblem& problem, double mass, double tolerance, int most_steps);

/// The same for a problem with ties, whose changes must hold a guess. `tolerance` is for the ties, and the
/// blocks may miss their speeds by `slack`. What they lack then shows in the next problem's start.
void solve_with_ties(ImpulseProblem& problem, double penalty, double tolerance, double slack);

}  // namespace trundle::rigid
