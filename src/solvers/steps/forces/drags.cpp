#include "solvers/steps/forces/drags.hpp"

namespace trundle {
namespace {

struct Resistance {
  double total = 0;  // N s/m.
  Vec3 pull{};       // The sum of resistance times wind.
  bool varies = false;
};

Resistance resistance_at(std::span<const Drag> drags, std::uint64_t id, double radius, const Vec3& velocity) {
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
Resistance at_mid_kick(std::span<const Drag> drags, std::uint64_t id, const Sphere& sphere,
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

}  // namespace

Drags::Response Drags::respond(std::size_t i, const Sphere& sphere, const Load& load, double kick) const {
  if (sphere.inverse_mass == 0) return {};
  const std::span<const Drag> drags = model_.forces.drags;
  const Vec3 weight = spheres_.mass(i) * model_.world.gravity;
  const double reach = kick * sphere.inverse_mass;
  Resistance resistance = resistance_at(drags, spheres_.id(i), sphere.radius, sphere.motion.velocity);
  if (resistance.varies) {
    resistance = at_mid_kick(drags, spheres_.id(i), sphere, load.elastic + load.lossy + weight, 0.5 * reach,
                             resistance);
  }
  // The mean of exp(-x s) over s from 0 to 1, with 1 / (1 + x + x^2/2) for exp(-x): second order, and never
  // negative.
  const double x = reach * resistance.total, scale = 1 / (1 + x + 0.5 * x * x);
  const double mean = scale * (1 + 0.5 * x), rest = scale * 0.5 * x * (1 + x);
  return {mean * resistance.pull - rest * weight, mean * resistance.total, rest,
          resistance.pull == Vec3{} ? Vec3{} : resistance.pull / resistance.total};
}

void Drags::prepare(double kick) {
  if (kick == kept_for_kick_) return;
  kept_for_kick_ = kick;
  kept_.clear();
  const auto is_steady = [](const Drag& drag) {
    return drag.law.kind == laws::DragKind::kStokes && drag.law.lift == 0;
  };
  if (!std::ranges::all_of(model_.forces.drags, is_steady)) return;
  for (std::size_t i = spheres_.first_ball(); i < spheres_.size(); ++i)
    kept_.push_back(respond(i, spheres_.sphere(i), {}, kick));
}

double Drags::add_lift(std::size_t i, double radius, const Motion& motion, Load& load) const {
  double from_wind = 0;
  for (const Drag& drag : model_.forces.drags) {
    if (drag.law.lift == 0 || !drag.on.has(spheres_.id(i))) continue;
    const Vec3 lift = laws::magnus_force(drag.law, radius, motion.spin, motion.velocity - drag.wind);
    load.lossy += lift;
    from_wind += dot(lift, drag.wind);
  }
  return from_wind;
}

[[gnu::flatten]] double Drags::apply(std::size_t begin, std::size_t end, std::span<const Motion> expected,
                                     double kick) const {
  const std::size_t first_kept = spheres_.size() - kept_.size();
  double from_wind = 0;
  for (std::size_t i = begin; i < std::min(end, first_kept); ++i) {
    const Sphere sphere = spheres_.sphere(i);
    if (sphere.inverse_mass == 0) continue;
    Load load = spheres_.load(i);
    if (!expected.empty()) from_wind += add_lift(i, sphere.radius, expected[i], load);
    from_wind += respond(i, sphere, load, kick).add_to(load, sphere.motion.velocity);
    spheres_.set_load(i, load);
  }
  Balls& balls = spheres_.balls();
  for (std::size_t i = std::max(begin, first_kept); i < end; ++i) {
    const std::size_t ball = i - first_kept;
    from_wind += kept_[ball].add_to(balls.load(ball), balls.all()[ball].velocity);
  }
  return from_wind;
}

}  // namespace trundle
