// What makes the springs at a body's points act together as one contact, on a surface or on another body.
#pragma once

#include "collision/body_points.hpp"
#include "state/rigid_body.hpp"

namespace trundle {

/// One side of a contact. Points are placed from the first side's centre.
struct Party {
  Sphere whole;
  RigidBody* body;  ///< Null for a plain sphere.
  Vec3 centre;

  [[nodiscard]] Vec3 velocity_at(const Vec3& point) const {
    return whole.motion.velocity + cross(whole.motion.spin, point - centre);
  }
  /// A load times the acceleration that it gives. The torque is about the first side's centre.
  [[nodiscard]] double mobility_to(const Wrench<double>& load) const {
    return body != nullptr ? body->mobility_to(load.force, load.torque - cross(centre, load.force))
                           : whole.inverse_mass * length_squared(load.force);
  }
  /// The coefficient of rolling friction, if this is the side that rolls.
  [[nodiscard]] double rolling_friction(const PairLaw& pair) const;
};

struct PointSpring {
  const PairLaw* pair;
  Vec3 lever, normal;  ///< The lever leads to the middle of the overlap.
  double depth, weight;
  double radius;         ///< R*.
  double rolling_lever;  ///< The most torque against rolling, over the load.
  std::uint32_t patch;
  double evenness;

  /// `join_springs` sets these: the square of the rate at which the point swings with those that push the
  /// same way (0 if it is alone), their weights together, and the way from it to where its friction acts.
  double rate_squared = 0, shared_weight = 1;
  Vec3 friction_shift{};
  double heaviness = 1;  ///< From LoadPaths.
};

/// `other` is null for surfaces.
void join_springs(std::span<PointSpring> springs, const Party& own, const Party* other);

/// The weighted force and limits, and a stiffness that makes the point as quick as its quickest swing.
/// `touch` has the mass that the point alone would feel. `lagging_speed` is kept from step to step, as the
/// history is.
laws::ContactResponse<double> evaluate_point(const PointSpring& point, laws::Touch<double> touch,
                                             const laws::ContactSetting<double>& setting,
                                             laws::History<double>& history, double& lagging_speed);

/// Carries the energy of a contact from one step's points to the next's. It would jump where the contact
/// passes to other corners, edges or faces under load, so the new points are made as stiff as keeps it.
/// Both are compared in the middle of the step, which is where leapfrog changes from one force to the next.
class EnergyCarrier {
 public:
  explicit EnergyCarrier(const Clock& clock) : lag_(clock.lag()) {}

  void add_old(const PairLaw& pair, double radius, double depth, double weight, double closing_speed);
  void add_new(const PointSpring& spring, double closing_speed);
  /// The factor for the new points' weights. In a lasting contact, which swings at `lasting_rate`, it fades
  /// to 1, so that where a body rests does not depend on its past. What the springs so give up is dissipated.
  /// In an impact that rate is 0.
  [[nodiscard]] double stiffening(double lasting_rate, Ledger& ledger) const;

 private:
  double lag_, old_ = 0, new_ = 0;
  bool has_only_begun_ = true;
};

/// What `follow_touches` needs to know of a point. Those of a rim move round it, so the `radius` against
/// which a change of place is measured is the whole body's.
struct BodyTouch {
  Vec3 offset, normal;
  double radius;
};

}  // namespace trundle
