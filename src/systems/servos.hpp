// Surfaces that press with a given force. A servo's speed along its axis is
//
//   v = (F* - F) / D + u,   du/dt = (F* - F) / M,   |v| <= max_speed
//
// F* is the force wanted and F that found, in N. D is a share of Z, the sum of sqrt(kn m) over its contacts,
// which is the impedance of chains of such spheres: a wall that yields so takes up the waves that they carry,
// as Lysmer and Kuhlemeyer's boundary does (J. Eng. Mech. Div. 95, 1969). So it needs no gain, and is as slow
// beside a step as a contact is. The creep u takes away the error that a steady speed would leave. A bed of
// mass m and stiffness Z^2 / m then has the damping ratio sqrt(M / m) Z / (2 D), so M is a multiple of all
// the mass that moves.
#pragma once

#include "backends/particle_backend.hpp"

namespace trundle {

/// Sets each servo's M. Call when spheres have come.
void weigh_for_servos(const ParticleSurvey& grains, State& state);

/// Once all forces of a step are known: sets the servos' speeds for the coming step, and mends the power.
void run_servos(const Model& model, const ParticleBackend& particles, State& state);

/// True while it goes at full speed.
inline bool is_servo_travelling(const SurfaceMotion& motion) {
  return motion.servo && abs(motion.steering->speed) >= 0.5 * motion.servo->max_speed;
}

}  // namespace trundle
