#pragma once

#include "state/sphere.hpp"

namespace trundle {

/// Of the centre of mass.
template <class T>
struct ClumpPose {
  Vector3<T> position;
  BasicQuaternion<T> rotation;
  laws::Motion<T> motion;  ///< Before the coming kick.
};

template <class T>
struct ClumpMass {
  T size;  ///< The radius of the sphere that holds it, which scales its shape.
  T inverse_mass;
  T inverse_moment;  ///< 1 / (m size^2), which scales its shape's inverse inertia.
  T moves;           ///< 0 if it is fixed, or if friction stops it in the coming kick; else 1.
};

/// At and about the centre of mass. The work of `lossy` and `torque` is what the ledger counts as lost.
template <class T>
struct ClumpLoad {
  Vector3<T> elastic, lossy, torque, elastic_torque;
};

/// A grain of several spheres. They are particles, whose loads are summed to the clump, and which it places.
struct Clump : ClumpPose<double>, ClumpMass<double> {
  ClumpLoad<double> load{};
  std::uint64_t id = 0;
  std::uint32_t shape = 0;       ///< Among the model's.
  std::uint32_t first_part = 0;  ///< In Particles::parts.
  std::uint16_t part_count = 0;
  bool is_alone = false;  ///< At the last step it touched no other grain or body.

  [[nodiscard]] bool is_fixed() const { return inverse_mass == 0; }

  /// Adds a load that acts `lever` from the centre of mass.
  void add(const Load& more, const Vec3& lever) {
    load = {load.elastic + more.elastic, load.lossy + more.lossy,
            load.torque + more.torque + cross(lever, more.lossy),
            load.elastic_torque + cross(lever, more.elastic)};
  }
};

/// The motion after a kick. `own_inverse_inertia` is the shape's.
template <class T>
TRUNDLE_INLINE laws::Motion<T> kicked(const ClumpPose<T>& pose, const ClumpMass<T>& mass,
                                      const ClumpLoad<T>& load, const BasicMatrix3<T>& own_inverse_inertia,
                                      const Vector3<T>& gravity, const T& kick) {
  const Vector3<T> zero{T(0), T(0), T(0)};
  const Vector3<T> turning = rotate(
      pose.rotation, own_inverse_inertia * rotate(inverse(pose.rotation), load.torque + load.elastic_torque));
  const auto moves = mass.moves > T(0);
  return {
      select(moves, pose.motion.velocity + kick * (mass.inverse_mass * (load.elastic + load.lossy) + gravity),
             zero),
      select(moves, pose.motion.spin + (kick * mass.inverse_moment) * turning, zero)};
}

/// From the centre of mass to the point that is at `own` in the shape.
template <class T>
TRUNDLE_INLINE Vector3<T> lever_to(const Vector3<T>& own, const ClumpPose<T>& pose,
                                   const ClumpMass<T>& mass) {
  return mass.size * rotate(pose.rotation, own);
}

/// The motion of the point at `lever`.
template <class T>
TRUNDLE_INLINE laws::Motion<T> motion_at(const Vector3<T>& lever, const laws::Motion<T>& motion) {
  return {motion.velocity + cross(motion.spin, lever), motion.spin};
}

inline Motion next_motion(const Model& model, const Clump& clump, const Clock& clock) {
  return kicked<double>(clump, clump, clump.load, model.clump_shapes[clump.shape].inertia.inverse,
                        model.world.gravity, clock.kick());
}

inline Motion motion_now(const Model& model, const Clump& clump, const Clock& clock) {
  return between(clump.motion, next_motion(model, clump, clock), clock.share());
}

/// From the centre of mass to the centre of the sphere that holds the clump, which is its place to users.
inline Vec3 lever_to_centre(const Model& model, const Clump& clump) {
  return lever_to<double>(model.clump_shapes[clump.shape].centre, clump, clump);
}

/// The energy lost while the motion goes on to `after` in `duration`.
inline double loss_of(const Clump& clump, const Motion& after, double duration) {
  return Load{{}, clump.load.lossy, clump.load.torque}.loss(clump.motion, after, duration);
}

}  // namespace trundle
