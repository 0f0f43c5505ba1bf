// How a surface presses on what it touches, as its servo sees it. On the CPU or a GPU.
#pragma once

#include "state/surface_contact.hpp"

namespace trundle {

/// Sums over a surface's contacts.
struct ServoLoad {
  double force = 0;         ///< That the surface gives along the axis.
  double lossy_force = 0;   ///< The part of it that dashpots and friction give.
  double impedance = 0;     ///< Of sqrt(kn m), in N s/m.
  double stiffness = 0;     ///< Of kn.
  double gripped_mass = 0;  ///< That rigid friction drags along the axis.

  TRUNDLE_PORTABLE void include(const ServoLoad& other) {
    force += other.force;
    lossy_force += other.lossy_force;
    impedance += other.impedance;
    stiffness += other.stiffness;
    gripped_mass += other.gripped_mass;
  }

  TRUNDLE_PORTABLE void include(const SurfaceContact& contact, const Vec3& axis) {
    if (contact.inverse_mass == 0) return;
    const double mass = contact.weight / contact.inverse_mass;
    include({dot(contact.total_force(), axis), dot(contact.force.lossy, axis), mass * contact.rate,
             mass * square(contact.rate),
             contact.is_rigid ? mass * (1 - square(dot(contact.normal, axis))) : 0});
  }
};

}  // namespace trundle
