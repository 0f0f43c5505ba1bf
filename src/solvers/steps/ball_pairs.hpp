#pragma once

#include "solvers/steps/balls.hpp"
#include "solvers/steps/grains/grain_solver.hpp"

namespace trundle {

/// The contacts of named balls with one another and with grains.
class BallPairs {
 public:
  BallPairs(const Model& model, Balls& balls, GrainSolver& grains)
      : model_(model), balls_(balls), grains_(grains) {}

  /// Lists the pairs whose gap is under `skin`. The grains must just have been sorted.
  void find(double skin, const Workers& workers);
  /// Adds the forces to both sides' loads.
  Strain touch(const Clock& clock, std::vector<Impact>& impacts);

  void add_totals(Totals& totals) const;
  [[nodiscard]] std::optional<Collapse> find_collapse() const;

 private:
  struct Pair {
    std::uint32_t ball, other;
    bool with_grain;
    std::pair<std::uint64_t, std::uint64_t> ids;
    double depth = 0;  // 0 while they do not touch.
    laws::History<double> history{};
    ImpactLog log;
  };

  [[nodiscard]] Sphere other_of(const Pair& pair) const {
    return pair.with_grain ? grains_.sphere(pair.other) : balls_.sphere(pair.other);
  }
  [[nodiscard]] std::string other_name(const Pair& pair) const;
  Strain press(Pair& pair, const Vec3& offset, const Clock& clock);

  const Model& model_;
  Balls& balls_;
  GrainSolver& grains_;
  SphereGrid grid_;
  std::vector<Pair> pairs_;
};

}  // namespace trundle
