#pragma once

#include "collision/sphere_grid.hpp"
#include "solvers/steps/balls.hpp"
#include "solvers/steps/grain_engine.hpp"

namespace trundle {

/// The contacts of balls and bodies with one another and with grains.
class BallPairs {
 public:
  BallPairs(const Model& model, Balls& balls, ParticleBackend& grains)
      : model_(model), balls_(balls), grains_(grains) {}

  /// Lists the pairs whose gap is under `skin`. The grains must just have been listed.
  void find(double skin, const Workers& workers);
  /// Adds the forces to both sides' loads.
  StiffnessRate touch(const Clock& clock, std::vector<Impact>& impacts);

  void add_totals(Totals& totals) const;
  void add_contact_reports(std::vector<ContactReport>& reports) const;
  [[nodiscard]] std::optional<Collapse> find_collapse() const;

  /// Calls `visit(i, j)` for each two balls that are listed.
  template <class Visit>
  void for_each_of_balls(const Visit& visit) const {
    for (const Pair& pair : pairs_) {
      if (!pair.with_grain) visit(pair.ball, pair.other);
    }
  }

  /// After the balls and the grains.
  void serialise(Archive& archive);

 private:
  // One of the places at which a pair with a body touches.
  struct Point {
    Vec3 offset{};  // From the first side's centre.
    Vec3 normal{};
    double depth = 0, weight = 0, radius = 0, other_radius = 0;
    laws::History<double> history{};
    Vec3 force{};  // On the first side.
  };

  struct Pressed {
    laws::ContactForce<double> force;
    StiffnessRate stiffness_rate;
    double closing_speed;
  };

  struct Pair {
    std::uint32_t ball, other;
    bool with_grain;
    bool is_plain;  // Two plain spheres, which have `history` in place of `points`.
    std::pair<std::uint64_t, std::uint64_t> ids;
    double depth = 0;  // The greatest; 0 while they do not touch.
    laws::History<double> history{};
    std::vector<Point> points;
    ImpactLog log;
    Vec3 force{};  // On the first of two plain spheres.
  };

  [[nodiscard]] Sphere other_of(const Pair& pair) const {
    return pair.with_grain ? sphere_of(grains_.at_hand(), pair.other) : balls_.sphere(pair.other);
  }
  [[nodiscard]] std::string other_name(const Pair& pair) const;
  [[nodiscard]] bool is_reported(const Pair& pair) const;
  Pressed press(const Sphere& a, const Sphere& b, const Vec3& normal, double depth, double widest_lever,
                const Clock& clock, laws::History<double>& history) const;
  StiffnessRate touch_spheres(Pair& pair, const Vec3& offset, const Clock& clock);
  StiffnessRate touch_bodies(Pair& pair, const Vec3& offset, const Clock& clock,
                             std::vector<Impact>& impacts);
  void log_impact(Pair& pair, double depth, double closing_speed, double force, const Clock& clock) const;
  void end_impact(Pair& pair, double parting_speed, const Clock& clock, std::vector<Impact>& impacts) const;

  const Model& model_;
  Balls& balls_;
  ParticleBackend& grains_;
  SphereGrid grid_;
  std::vector<Pair> pairs_;
};

}  // namespace trundle
