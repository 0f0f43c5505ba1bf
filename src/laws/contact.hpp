// What the contact laws take in. T is a plain number, or one number for each SIMD lane.
//
// A contact is seen from one of its two sides. The normal points to that side, velocities are that side's
// less the other's, and the forces that come out act on that side. Both sides act at the middle of the
// overlap.
#pragma once

#include "core/math/vec3.hpp"

namespace trundle::laws {

/// The coefficients of one pair of materials. Flags are 0 or 1, so that lanes may differ.
template <class T>
struct ContactLaw {
  T stiffness;        ///< Hertz: (4/3) E*, in Pa. Linear: k, in N/m.
  T shear_stiffness;  ///< Hertz: 8 G*. Linear: (2/7) k.
  T exponent;         ///< Of depth in the elastic force: 3/2 or 1.
  T damping;          ///< The dashpot's g, or Hunt and Crossley's D.
  T is_hunt_crossley;
  T least_force;    ///< 0, or minus infinity if the dashpot may pull.
  T shear_damping;  ///< The friction dashpot over the normal one.
  T slip_damping;   ///< s/m.
  T friction;
  T rolling_friction;
  T twisting_friction;
  T patch_radius;      ///< m, or 0 if the patch grows with depth.
  T surface_radius;    ///< m, or 0 for the contact's own R*.
  T cohesion;          ///< The work of adhesion, in J/m^2.
  T bounce_threshold;  ///< m/s.
  T dead_damping;      ///< The dashpot's g in an impact that is slower than that.
};

/// Which parts of the laws any contact of a batch needs. Leaving a part out changes no result.
struct Features {
  bool hertz = false;
  bool linear = false;
  bool formula = false;  ///< A user's normal law.
  bool hunt_crossley = false;
  bool approach_speed = false;  ///< The history keeps it, for Hunt and Crossley's law or a bounce threshold.
  bool rolling = false;
  bool twisting = false;
  bool own_patch = false;
  bool slip_damping = false;
  bool cohesion = false;

  Features& operator|=(const Features& other) {
    hertz |= other.hertz;
    linear |= other.linear;
    formula |= other.formula;
    hunt_crossley |= other.hunt_crossley;
    approach_speed |= other.approach_speed;
    rolling |= other.rolling;
    twisting |= other.twisting;
    own_patch |= other.own_patch;
    slip_damping |= other.slip_damping;
    cohesion |= other.cohesion;
    return *this;
  }
};

template <class T>
struct Touch {
  Vector3<T> normal;
  T depth;          ///< m, above 0.
  T closing_speed;  ///< The rate of depth.
  Vector3<T> slip;  ///< The velocity at the contact point, along the surface.
  Vector3<T> spin;  ///< rad/s.
  T radius;         ///< R*: 1/R* = 1/r1 + 1/r2.
  T mass;           ///< m*: 1/m* = 1/m1 + 1/m2.
  T twirl;          ///< The angle by which both sides together have turned about the normal in this step.
};

/// What a contact remembers. All is zero at first touch.
template <class T>
struct History {
  Vector3<T> sliding;  ///< N. This and the next two are the friction springs' forces.
  Vector3<T> rolling;
  T twisting;
  T shear_stiffness;  ///< N/m, at the last step.
  T approach_speed;   ///< The highest closing speed so far.
};

template <class T>
struct Motion {
  Vector3<T> velocity;
  Vector3<T> spin;
};

/// A sphere, as one side of a contact.
template <class T>
struct Side {
  Vector3<T> velocity;
  Vector3<T> spin;
  T radius;
  T inverse_mass;
};

/// The distance from a sphere's centre to the point at which the contact acts.
template <class T>
TRUNDLE_INLINE T arm(const T& radius, const T& depth) {
  return radius - T(0.5) * depth;
}

template <class T>
TRUNDLE_INLINE T reduced_radius(const T& a, const T& b) {
  return a * b / (a + b);
}

/// How sphere `a` touches sphere `b`, `elapsed` seconds after the contact was last looked at.
template <class T>
TRUNDLE_INLINE Touch<T> touch_of_spheres(const Side<T>& a, const Side<T>& b, const Vector3<T>& normal,
                                         const T& depth, const T& elapsed) {
  const Vector3<T> velocity = a.velocity - b.velocity;
  const T parting = dot(velocity, normal);
  const Vector3<T> rims = arm(a.radius, depth) * a.spin + arm(b.radius, depth) * b.spin;
  return {.normal = normal,
          .depth = depth,
          .closing_speed = -parting,
          .slip = velocity - parting * normal + cross(normal, rims),
          .spin = a.spin - b.spin,
          .radius = reduced_radius(a.radius, b.radius),
          .mass = T(1) / (a.inverse_mass + b.inverse_mass),
          .twirl = T(0.5) * elapsed * dot(a.spin + b.spin, normal)};
}

/// How a sphere touches a surface, which is flat there and infinitely heavy. `relative` is its motion less
/// that which the surface has at its centre.
template <class T>
TRUNDLE_INLINE Touch<T> touch_of_surface(const Side<T>& sphere, const Motion<T>& relative,
                                         const Vector3<T>& normal, const T& depth, const T& elapsed) {
  const T parting = dot(relative.velocity, normal);
  return {
      .normal = normal,
      .depth = depth,
      .closing_speed = -parting,
      .slip = relative.velocity - parting * normal + arm(sphere.radius, depth) * cross(normal, relative.spin),
      .spin = relative.spin,
      .radius = sphere.radius,
      .mass = T(1) / sphere.inverse_mass,
      .twirl = elapsed * dot(sphere.spin - T(0.5) * relative.spin, normal)};
}

}  // namespace trundle::laws
