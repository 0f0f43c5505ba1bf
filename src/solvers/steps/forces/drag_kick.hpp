// Drag over one kick. With the other forces and the resistance k held fixed, m v' = F - k (v - wind) relaxes
// exponentially to a terminal velocity. Following that curve, the velocity never overshoots, however long the
// step.
#pragma once

#include "scene/forces.hpp"
#include "solvers/steps/sphere.hpp"

namespace trundle {

struct DragKick {
  Vec3 force{};  ///< The mean over the kick.
  Vec3 wind{};   ///< Of all the drags, weighted by their resistance.
};

namespace drag_kick_steps {

struct Resistance {
  double total = 0;  // N s/m.
  Vec3 pull{};       // The sum of resistance times wind.
  bool varies = false;
};

inline Resistance resistance_at(std::span<const Drag> drags, std::uint64_t id, double radius,
                                const Vec3& velocity) {
  Resistance sum;
  for (const Drag& drag : drags) {
    if (!drag.on.has(id)) continue;
    const bool varies = drag.law.kind != laws::DragKind::kStokes;
    const double own = laws::drag_resistance(drag.law, radius, varies ? length(velocity - drag.wind) : 0);
    sum = {sum.total + own, sum.pull + own * drag.wind, sum.varies || varies};
  }
  return sum;
}

// The resistance at the velocity of mid-kick, which itself depends on the resistance. `reach` is half of the
// kick over the mass. Stiff drag would make the plain iteration swing, so it then goes half way each time.
inline Resistance at_mid_kick(std::span<const Drag> drags, std::uint64_t id, const Sphere& sphere,
                              const Vec3& other_force, double reach, Resistance resistance) {
  const Vec3 free = sphere.motion.velocity + reach * other_force;
  Vec3 middle = sphere.motion.velocity;
  for (int round = 0; round < 100; ++round) {
    const Vec3 better = (free + reach * resistance.pull) / (1 + reach * resistance.total);
    const bool is_settled = length_squared(better - middle) <= 1e-12 * length_squared(better);
    middle = round == 0 ? better : 0.5 * (middle + better);
    resistance = resistance_at(drags, id, sphere.radius, middle);
    if (is_settled || (round == 0 && reach * resistance.total < 0.01)) break;
  }
  return resistance;
}

}  // namespace drag_kick_steps

/// `other_force` is all else that acts on the sphere, its weight included.
inline DragKick drag_kick(std::span<const Drag> drags, std::uint64_t id, const Sphere& sphere,
                          const Vec3& other_force, double kick) {
  using namespace drag_kick_steps;
  const double reach = kick * sphere.inverse_mass;
  Resistance resistance = resistance_at(drags, id, sphere.radius, sphere.motion.velocity);
  if (resistance.varies) resistance = at_mid_kick(drags, id, sphere, other_force, 0.5 * reach, resistance);
  if (resistance.total == 0) return {};
  // The mean of exp(-x s) over s from 0 to 1, with 1 / (1 + x + x^2/2) for exp(-x): second order, and never
  // negative.
  const double x = reach * resistance.total, scale = 1 / (1 + x + 0.5 * x * x);
  const Vec3 at_start = resistance.pull - resistance.total * sphere.motion.velocity;
  return {(scale * (1 + 0.5 * x)) * at_start - (scale * 0.5 * x * (1 + x)) * other_force,
          resistance.pull == Vec3{} ? Vec3{} : resistance.pull / resistance.total};
}

}  // namespace trundle
