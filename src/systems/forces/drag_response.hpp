// Drag over one kick. With the other forces and the resistance k held fixed, m v' = F - k (v - wind) relaxes
// exponentially to a terminal velocity. Following that curve, the velocity never overshoots, however long the
// step.
#pragma once

#include "state/sphere.hpp"

namespace trundle {
namespace drag {

struct Resistance {
  double total = 0;  // N s/m.
  Vec3 pull{};       // The sum of resistance times wind.
  bool varies = false;
};

template <class AnyDrag>
TRUNDLE_PORTABLE Resistance resistance_at(std::span<const AnyDrag> drags, std::uint64_t id, double radius,
                                          const Vec3& velocity) {
  Resistance sum;
  for (const AnyDrag& drag : drags) {
    if (!drag.on.has(id)) continue;
    const bool varies = drag.law.kind != laws::DragKind::kStokes;
    const double own = laws::drag_resistance(drag.law, radius, varies ? length(velocity - drag.wind) : 0);
    sum = {sum.total + own, sum.pull + own * drag.wind, sum.varies || varies};
  }
  return sum;
}

// The resistance at the velocity of mid-kick, which itself depends on the resistance. `reach` is half of the
// kick over the mass. Stiff drag would make the plain iteration swing, so it then goes half way each time.
template <class AnyDrag>
TRUNDLE_PORTABLE Resistance at_mid_kick(std::span<const AnyDrag> drags, std::uint64_t id,
                                        const Sphere& sphere, const Vec3& other_force, double reach,
                                        Resistance resistance) {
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

}  // namespace drag

/// The mean drag over a kick, as it depends on the velocity before it and on the load.
struct DragResponse {
  Vec3 constant{};
  double of_velocity = 0, of_load = 0;
  Vec3 wind{};  ///< Of all the drags, weighted by their resistance.

  /// Adds the drag to the load, and returns the power of the wind.
  TRUNDLE_PORTABLE double add_to(Load& load, const Vec3& velocity) const {
    const Vec3 force = constant - of_velocity * velocity - of_load * (load.elastic + load.lossy);
    load.lossy += force;
    return dot(force, wind);
  }
};

/// For a sphere that is not fixed. AnyDrag is like a Drag.
template <class AnyDrag>
TRUNDLE_PORTABLE DragResponse drag_response(std::span<const AnyDrag> drags, std::uint64_t id,
                                            const Sphere& sphere, const Vec3& weight, const Load& load,
                                            double kick) {
  const double reach = kick * sphere.inverse_mass;
  drag::Resistance resistance = drag::resistance_at(drags, id, sphere.radius, sphere.motion.velocity);
  if (resistance.varies) {
    resistance =
        drag::at_mid_kick(drags, id, sphere, load.elastic + load.lossy + weight, 0.5 * reach, resistance);
  }
  // The mean of exp(-x s) over s from 0 to 1, with 1 / (1 + x + x^2/2) for exp(-x): second order, and never
  // negative.
  const double x = reach * resistance.total, scale = 1 / (1 + x + 0.5 * x * x);
  const double mean = scale * (1 + 0.5 * x), rest = scale * 0.5 * x * (1 + x);
  return {mean * resistance.pull - rest * weight, mean * resistance.total, rest,
          resistance.pull == Vec3{} ? Vec3{} : resistance.pull / resistance.total};
}

/// Adds the lift to the load, and returns the power of the wind.
template <class AnyDrag>
TRUNDLE_PORTABLE double add_lift(std::span<const AnyDrag> drags, std::uint64_t id, double radius,
                                 const Motion& motion, Load& load) {
  double from_wind = 0;
  for (const AnyDrag& drag : drags) {
    if (drag.law.lift == 0 || !drag.on.has(id)) continue;
    const Vec3 lift = laws::magnus_force(drag.law, radius, motion.spin, motion.velocity - drag.wind);
    load.lossy += lift;
    from_wind += dot(lift, drag.wind);
  }
  return from_wind;
}

}  // namespace trundle
