// A solid ball of the material "ball", seated on the plane z = 0.
#pragma once

#include "app/proofs/lab.hpp"

namespace trundle::proofs {

struct BallOnGround {
  // Soft, so that a long step is stable. The closed forms allow for how far the ball sinks.
  static constexpr double kRadius = 0.1, kMass = 1, kInertia = 0.4 * kMass * kRadius * kRadius;
  static constexpr double kGravity = 9.8, kStiffness = 1e4;
  static constexpr double kDepth = kMass * kGravity / kStiffness;
  /// From the centre to the middle of the overlap, where the contact acts.
  static constexpr double kArm = kRadius - kDepth / 2;
  /// I / (m arm^2): nearly 2/5.
  static constexpr double kTurning = kInertia / (kMass * kArm * kArm);
  static constexpr Vec3 kUp{0, 0, 1};

  Keys contact{};  ///< Unless these say otherwise, there is no friction.
  Vec3 velocity{}, spin{};
  double slope = 0;  ///< Gravity gains this share of itself along x.
  double step = 1e-3;
  Keys ground{};

  static BallOnGround rolling(Keys contact, const Vec3& velocity) {
    return {std::move(contact), velocity, cross(kUp, velocity) / kArm};
  }

  [[nodiscard]] Simulation start(const Lab& lab) const {
    const Keys material{{"normal", "linear"}, {"stiffness", kStiffness}, {"friction", 0}};
    const Keys ball{{"material", "ball"}, {"radius", kRadius},           {"mass", kMass},
                    {"on", "ground"},     {"velocity", value(velocity)}, {"spin", value(spin)}};
    const Keys world{{"step", step}, {"gravity", Vector{slope * kGravity, 0, -kGravity}}};
    return lab.simulate(within("world", world) + within("material.ball", material + contact) +
                        within("ball.a", ball) + within("surface.ground", Keys{{"shape", "plane"}} + ground));
  }

  [[nodiscard]] BodyState after(const Lab& lab, double time) const {
    Simulation simulation = start(lab);
    return ball_at(simulation, time);
  }

  /// No force at the contact changes the angular momentum about it, and that fixes how the ball ends up
  /// rolling.
  [[nodiscard]] Vec3 rolling_velocity() const {
    return (velocity + (kTurning * kArm) * cross(spin, kUp)) / (1 + kTurning);
  }
};

}  // namespace trundle::proofs
