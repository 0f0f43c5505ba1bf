#pragma once

#include "backends/particle_backend.hpp"
#include "collision/sphere_grid.hpp"
#include "solvers/steps/body_springs.hpp"
#include "solvers/steps/load_paths.hpp"

namespace trundle {

/// The contacts of named balls and bodies with one another and with particles.
class BodyPairs {
 public:
  BodyPairs(const Model& model, State& state, ParticleBackend& particles)
      : model_(model),
        plan_(state.stepping.plan),
        clock_(state.clock),
        bodies_(state.bodies),
        ledger_(state.ledger),
        impacts_(state.impacts),
        particles_(particles) {}

  /// Lists the pairs whose gap is under `skin`. The particles must just have been listed.
  void rebuild_neighbours(double skin, const Workers& workers);
  /// Finds the indices of the State's pairs by their ids.
  void resume();

  /// Adds the forces to both sides' loads.
  StiffnessRate add_forces();

  /// As they were before `add_forces`.
  [[nodiscard]] const LoadPaths& load_paths() const { return paths_; }

  [[nodiscard]] std::optional<Collapse> find_collapse() const;

 private:
  [[nodiscard]] Sphere other_of(const BodyPair& pair) const {
    return pair.with_particle ? particles_.at_hand().sphere(pair.other) : bodies_.sphere(pair.other);
  }
  [[nodiscard]] std::string other_name(const BodyPair& pair) const;
  [[nodiscard]] laws::Touch<double> touch_of(const BodyPair& pair, const Sphere& a, const Sphere& b,
                                             const Vec3& normal, double depth) const;
  /// For two solids: the factor on the new springs that keeps the energy of the old.
  [[nodiscard]] double stiffening(const BodyPair& pair, const Party& a, const Party& b,
                                  std::span<const PointSpring> springs) const;
  StiffnessRate add_force_at(const BodyPair& pair, const Party& a, const Party& b, const PointSpring& spring,
                             BodyPair::Point& point, Load& on_other, double& pressing);
  StiffnessRate add_force_of_spheres(BodyPair& pair, const Vec3& offset);
  StiffnessRate add_forces_of_shapes(BodyPair& pair, const Vec3& offset);
  void log_impact(BodyPair& pair, double depth, double closing_speed, double force) const;
  void end_impact(BodyPair& pair, double parting_speed);

  const Model& model_;
  const StepPlan& plan_;
  const Clock& clock_;
  Bodies& bodies_;
  Ledger& ledger_;
  std::vector<Impact>& impacts_;
  ParticleBackend& particles_;
  SphereGrid grid_;
  std::vector<BodyPair> touching_;  // While the list is made.
  LoadPaths paths_;
};

}  // namespace trundle
