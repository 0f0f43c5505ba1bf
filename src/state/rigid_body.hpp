#pragma once

#include "laws/body_friction.hpp"
#include "state/body.hpp"
#include "state/sphere.hpp"

namespace trundle {

/// How a body moves, or a ball that is loaded or on a rail. Velocities, forces and levers are those of the
/// shape's centre, as for any sphere, and all is in the world's frame as it stands at the current step.
///
/// A kick changes the momenta and leaves the pose; a drift changes the pose and leaves the momenta.
class RigidBody {
 public:
  explicit RigidBody(const Body& body);
  /// A clump of grains as it stands now, seen from its centre of mass. It serves for friction alone.
  RigidBody(double inverse_mass, const Matrix3& inverse_inertia);

  /// Call when the body has been turned from outside.
  void turn_to(const Body& body);

  [[nodiscard]] const Collider& shape() const { return shape_; }
  [[nodiscard]] double most_inverse_inertia() const { return most_inverse_inertia_; }
  /// The coefficient of rolling friction, on the radius on which the body rolls.
  [[nodiscard]] double rolling_friction(const PairLaw& pair) const;

  /// The change of motion from an impulse at the shape's centre and an angular impulse.
  [[nodiscard]] Motion response(const Vec3& impulse, const Vec3& angular) const {
    if (rail_axis_) return {(inverse_mass_ * dot(impulse, *rail_axis_)) * *rail_axis_, {}};
    const Vec3 spin = turning(angular - cross(centre_of_mass_, impulse));
    return {inverse_mass_ * impulse - cross(spin, centre_of_mass_), spin};
  }
  /// A load times the acceleration that it gives.
  [[nodiscard]] double mobility_to(const Vec3& force, const Vec3& torque) const;
  /// One over the moment of inertia that a couple meets.
  [[nodiscard]] double inverse_inertia_about(const Vec3& axis) const { return dot(axis, turning(axis)); }
  /// How the point at `lever` gives way along a surface, and how the body gives way to rolling couples.
  [[nodiscard]] laws::Mobility slip_mobility(const Vec3& lever, const Vec3& normal) const;
  [[nodiscard]] laws::Mobility rolling_mobility(const Vec3& normal) const;

  /// The sphere of `radius` that a contact takes the body for. It is fixed in the body, `offset` from the
  /// centre, and has the mass that the contact feels along the normal and the inertia that friction feels.
  [[nodiscard]] Sphere proxy_sphere(const Sphere& whole, const Vec3& offset, double radius,
                                    const Vec3& normal) const;

  /// Adds a contact's force, which acts at `lever`.
  void add(const laws::ContactForce<double>& force, const Vec3& normal, const Vec3& lever, Load& load) {
    load.elastic += force.elastic * normal;
    load.lossy += force.lossy;
    load.torque += force.couple + cross(lever, force.lossy);
    elastic_torque_ += force.elastic * cross(lever, normal);
  }

  [[nodiscard]] const Vec3& elastic_torque() const { return elastic_torque_; }
  void clear_elastic_torque() { elastic_torque_ = {}; }

  /// The motion after the coming kick. Adds the rail's spring and dashpot to the load.
  Motion kicked(const Body& body, Load& load, const Vec3& gravity, const Clock& clock) const;
  /// Moves and turns the ball freely for a step. Returns the mean velocity of its centre.
  Vec3 drift(Body& body, double step);

  /// Counts the ball, which moves as `now`.
  void add_totals(const World& world, const Body& body, Sphere whole, const Motion& now,
                  Totals& totals) const;

 private:
  void place_shape(const Body& body);
  [[nodiscard]] Vec3 turning(const Vec3& angular) const {
    return tumbles_ ? inverse_inertia_ * angular : inverse_inertia_.x.x * angular;
  }
  [[nodiscard]] double inverse_mass_along(const Vec3& direction, const Vec3& lever) const;
  [[nodiscard]] double most_slip_mobility(const Vec3& lever, const Vec3& normal) const;

  Collider shape_{};
  std::optional<Vec3> rail_axis_;
  double inverse_mass_ = 0, most_inverse_inertia_ = 0;
  Matrix3 own_inverse_inertia_;
  bool tumbles_ = false;          // Its moments of inertia differ.
  double resistance_factor_ = 0;  // Rolling friction over rolling resistance.
  Vec3 centre_of_mass_{};
  Matrix3 inverse_inertia_;
  Vec3 elastic_torque_{};  // Kept out of the load, whose torque counts as lossy.
};

/// The lever behind which a twisting spring is as quick, against the normal spring, as a solid ball's can be.
inline double widest_twisting_lever(double inverse_mass, double inverse_inertia) {
  return sqrt(inverse_mass / (laws::kSolidInertiaRatio * inverse_inertia));
}

}  // namespace trundle
