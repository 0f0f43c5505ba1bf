// Where a proof gets its simulations and its random numbers.
#pragma once

#include <random>

#include "core/math/vec3.hpp"
#include "trundle/simulation.hpp"

namespace trundle::proofs {

inline Vec3 vec(const Vector& v) { return {v[0], v[1], v[2]}; }
inline Value value(const Vec3& v) { return Vector{v.x, v.y, v.z}; }

/// Later keys win.
Keys operator+(Keys keys, const Keys& more);
/// The same keys, each behind `table` and a dot.
Keys within(const std::string& table, Keys keys);

/// Each proof has its own, so its random cases do not depend on which other proofs run.
class Lab {
 public:
  /// `settings` are KEY=VALUE assignments, made last in every scene.
  explicit Lab(std::vector<std::string> settings) : settings_(std::move(settings)) {}

  /// A scene from its dotted keys. It has no gravity unless they give it some.
  [[nodiscard]] Simulation simulate(const Keys& keys) const;

  double uniform(double low, double high);
  double log_uniform(double low, double high);
  Vec3 direction();
  /// At right angles to the unit vector `normal`.
  Vec3 direction_across(const Vec3& normal);

 private:
  std::vector<std::string> settings_;
  std::mt19937_64 random_;
};

/// The first named ball, at the step nearest `time`.
BodyState ball_at(Simulation& simulation, double time);

}  // namespace trundle::proofs
