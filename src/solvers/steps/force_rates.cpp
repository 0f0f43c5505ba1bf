#include "solvers/steps/force_rates.hpp"

#include "collision/near_pairs.hpp"
#include "laws/friction_limits.hpp"
#include "systems/forces/selected.hpp"
#include "systems/forces/spring_ends.hpp"

namespace trundle {
namespace {

struct Member {
  std::uint64_t id;
  Vec3 position, velocity, spin;
  double mass, radius;
  bool fixed;

  [[nodiscard]] double inverse_mass() const { return fixed ? 0 : 1 / mass; }
};

template <class Visit>
void for_each_member(const Model& model, const Selection& on, std::span<const Body> bodies,
                     const Particles& grains, const Visit& visit) {
  for (std::size_t i = 0, count = may_act_on_grains(model, on) ? grains.size() : 0; i < count; ++i) {
    if (!grains.stands_for_grain(i) || !on.has(grain_id(grains.id[i]))) continue;
    const Grain grain = grains.grain(model, i);
    visit(Member{grain.id, grain.position, grain.motion.velocity, grain.motion.spin, grain.mass, grain.radius,
                 grain.fixed});
  }
  for (const Body& ball : stretch_of(on, bodies)) {
    if (on.has(ball.id))
      visit(Member{ball.id, ball.position, ball.velocity, ball.spin, ball.mass, ball.radius, ball.fixed});
  }
}

// Off centre a spring also turns its bodies, and its tension makes them swing as a pendulum's weight does.
double rate_of(const World& world, const Spring& spring, std::span<const Body> bodies) {
  const auto ends = ends_of(spring, bodies);
  if (!ends) return 0;
  const double stretch = length(world.cell.shortest((*ends)[1].place - (*ends)[0].place)) - spring.law.length;
  double mobility = 0, turning = 0;
  for (std::size_t k = 0; k < 2; ++k) {
    const Body* body = (*ends)[k].body;
    if (body == nullptr || body->fixed) continue;
    mobility += 1 / body->mass;
    if (spring.anchors[k] == Vec3{} || body->rail) continue;
    const Vec3 lever = spring.anchors[k] - body->centre_of_mass;
    const double tension = spring.law.stiffness * abs(stretch) + body->mass * length(world.gravity);
    mobility += most_turning_mobility(lever, inverse(body->inertia));
    turning = std::max(
        {turning, sqrt(tension * length(lever) / eigenvalues(body->inertia)[0]), length(body->spin)});
  }
  return std::max({sqrt(spring.law.stiffness * mobility), spring.law.damping * mobility, turning});
}

// Of its rail, and of its turning where that has an effect.
double own_rate(const Body& ball) {
  if (ball.rail) return max(sqrt(ball.rail->stiffness / ball.mass), ball.rail->damping / ball.mass);
  if (ball.is_plain() || ball.spin == Vec3{}) return 0;
  // As it tumbles, all its energy may pass to the axis about which it turns most easily.
  const Vec3 spin = rotate(inverse(ball.rotation), ball.spin);
  return sqrt(dot(spin, ball.inertia * spin) / eigenvalues(ball.inertia)[0]);
}

double rate_of(const Model& model, const AppliedForce& force, double time, std::span<const Body> bodies,
               const Particles& grains) {
  double rate = 0;
  if (!force.uses(AppliedForce::kPosition, AppliedForce::kMass)) return rate;
  for_each_member(model, force.on, bodies, grains, [&](const Member& m) {
    if (m.fixed) return;
    const double inverse_inertia =
        m.radius > 0 ? 1 / (laws::kSolidInertiaRatio * m.mass * square(m.radius)) : 0;
    const auto inputs =
        AppliedForce::inputs(m.position, m.velocity, m.spin, m.mass, m.radius, max(time, force.from));
    rate = max(rate, force.quickest_rate(inputs, inverse_inertia));
  });
  return rate;
}

double rate_of(const Model& model, const PairForce& force, std::span<const Body> bodies,
               const Particles& grains) {
  const PeriodicCell& cell = model.world.cell;
  std::vector<Member> members;
  for_each_member(model, force.on, bodies, grains, [&](const Member& member) { members.push_back(member); });
  std::ranges::sort(members, {}, &Member::id);
  std::vector<Vec3> points(members.size());
  std::ranges::transform(members, points.begin(), &Member::position);
  double squared = 0;
  for_each_near_pair(points, force.cutoff, cell, [&](std::uint32_t i, std::uint32_t j) {
    const Member &a = members[i], &b = members[j];
    std::array<double, 2> result{};
    force.formula.evaluate(
        std::array{length(cell.shortest(a.position - b.position)), a.mass, b.mass, a.radius, b.radius},
        result);
    if (std::isfinite(result[1]))
      squared = max(squared, abs(result[1]) * (a.inverse_mass() + b.inverse_mass()));
  });
  return sqrt(squared);
}

}  // namespace

double quickest_force_rate(const Model& model, double time, std::span<const Body> bodies,
                           const Particles& grains) {
  double rate = 0;
  for (const Body& ball : bodies) rate = max(rate, own_rate(ball));
  for (const Spring& spring : model.forces.springs) rate = max(rate, rate_of(model.world, spring, bodies));
  const Particles to_come = grains_to_come(model);
  for (const AppliedForce& force : model.forces.applied)
    rate = std::max(
        {rate, rate_of(model, force, time, bodies, grains), rate_of(model, force, time, {}, to_come)});
  for (const PairForce& force : model.forces.pairs) {
    rate = std::max({rate, rate_of(model, force, bodies, grains), rate_of(model, force, {}, to_come)});
  }
  return rate;
}

}  // namespace trundle
