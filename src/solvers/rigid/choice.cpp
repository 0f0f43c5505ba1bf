#include "solvers/rigid/choice.hpp"

#include "solvers/rigid/island.hpp"
#include "solvers/steps/force_rates.hpp"

namespace trundle::rigid {
namespace {

double gravity_for_scales(const Model& model) {
  return max(length(model.world.gravity), length(World().gravity));
}

// A wheel or a link cannot topple by itself, however thin it is. A link with no shape may be a mere stand-in,
// with next to no inertia.
double size_for_step(const Model& model, const Body& body) {
  constexpr double kLeastShapeless = 0.007;
  if (!model.joints.hold(body.id)) return body.radius > 0 ? body.contact_radius() : kInfinity;
  return body.radius > 0
             ? body.radius
             : max(kLeastShapeless, sqrt(trace(body.inertia) / body.mass) + length(body.centre_of_mass));
}

// A tenth of the time in which the smallest thing falls by half its size.
double usual_step(const Model& model, std::span<const Body> bodies) {
  double step = 0.01;
  for (const Body& body : bodies) {
    if (!body.fixed) step = min(step, 0.1 * sqrt(size_for_step(model, body) / gravity_for_scales(model)));
  }
  return step;
}

// Springs are the better model of an impact that is deep, or lasts longer than a step.
bool are_balls_stiff(const Model& model, const Statistics& statistics, double step) {
  constexpr double kDeepest = 0.05;
  const double height = length(statistics.centres.size()) + 2 * statistics.largest_radius;
  const double falling = sqrt(2 * length(model.world.gravity) * height);
  return std::ranges::all_of(statistics.pairs, [&](const MaterialPair& met) {
    const SphereKind& kind = statistics.kinds[met.sphere];
    // A ball that lies on a surface meets it more gently than it meets another ball.
    const double speed = met.other_is_surface ? min(falling, 1.0) : max(statistics.top_speed, falling);
    const double mass = kind.least_mass * (met.other_is_surface ? 1 : 0.5);
    const double depth = depth_of_impact(model.materials.true_pair(met.sphere, met.other),
                                         kind.least_radius * (met.other_is_surface ? 1 : 0.5), mass, speed);
    return depth <= kDeepest * kind.least_radius && 3 * depth <= speed * step;
  });
}

// Springs at a few points are a poor model of a face, so they are kept for what is as soft as rubber.
bool are_bodies_stiff(const Model& model, const Statistics& statistics) {
  constexpr double kLeastModulus = 5e6, kDeepestSag = 0.02;
  return std::ranges::all_of(statistics.pairs, [&](const MaterialPair& met) {
    const SphereKind& kind = statistics.kinds[met.sphere];
    const PairLaw& pair = model.materials.true_pair(met.sphere, met.other);
    if (!pair.features.linear) return pair.modulus >= kLeastModulus;
    return !met.other_is_surface || kind.least_mass * gravity_for_scales(model) <=
                                        kDeepestSag * kind.least_radius * pair.law.stiffness;
  });
}

}  // namespace

std::string what_it_cannot_take(const Model& model, const Statistics& statistics) {
  for (const Surface& surface : model.surfaces) {
    if (surface.motion.servo) return "a servo";
  }
  for (const MaterialPair& met : statistics.pairs) {
    const PairLaw& pair = model.materials.true_pair(met.sphere, met.other);
    if (pair.features.cohesion) return "cohesion";
    if (pair.features.formula) return "a normal_force";
    if (pair.features.slip_damping) return "slip_damping";
  }
  return "";
}

bool sets_its_own_pace(const Model& model) {
  const Forces& forces = model.forces;
  const auto varies = [](const AppliedForce& force) {
    return force.uses(AppliedForce::kPosition, AppliedForce::kMass) ||
           force.formula.uses(AppliedForce::kTime);
  };
  if (!model.grain_sets.empty() || !model.gaits.empty()) return false;
  return model.world.step ||
         (forces.pairs.empty() && forces.functions.empty() && std::ranges::none_of(forces.applied, varies));
}

Choice choose_solver(const Model& model, std::span<const Body> bodies) {
  const World& world = model.world;
  if (world.is_rigid || world.is_precise) return {world.is_rigid.value_or(false)};
  if (!model.joints.empty()) return {true, "the scene has joints"};
  const Statistics statistics = Statistics::of_bodies(model, bodies);
  if (const std::string what = what_it_cannot_take(model, statistics); !what.empty())
    return {false, "the scene has " + what};
  if (!model.gaits.empty()) return {false, "walkers give way to one another"};
  if (world.step) return {false, "the scene gives a step"};
  if (statistics.pairs.empty())
    return {false, model.grain_sets.empty() ? "nothing can touch" : "all contacts are with grains"};
  const bool has_shapes = std::ranges::any_of(bodies, [](const Body& body) { return body.solid != nullptr; });
  if (!has_shapes && model.grain_sets.empty() && !sets_its_own_pace(model))
    return {false, "its steps follow forces that vary"};
  // A spring on which a ball swings for milliseconds is meant to be seen, and costs little.
  const auto is_slow_spring = [&](const MaterialPair& met) {
    const PairLaw& pair = model.materials.true_pair(met.sphere, met.other);
    return pair.features.linear && pair.law.stiffness < 1e7 * statistics.kinds[met.sphere].least_mass;
  };
  if (std::ranges::all_of(statistics.pairs, is_slow_spring)) return {false, "the contacts are soft"};
  if (has_shapes) {
    const bool is_stiff = are_bodies_stiff(model, statistics);
    return {is_stiff, is_stiff ? "the bodies are stiff" : "some contacts are soft"};
  }
  if (world.gravity == Vec3{}) return {false, "without gravity balls touch only in impacts"};
  const bool is_stiff = are_balls_stiff(model, statistics, usual_step(model, bodies));
  return {is_stiff, is_stiff ? "the balls are stiff" : "some impacts are deep or long"};
}

std::vector<Body> as_forces_see(std::span<const Body> bodies) {
  std::vector<Body> unturned(bodies.begin(), bodies.end());
  for (Body& body : unturned) {
    body.rail.reset();
    if (!body.is_plain()) body.spin = {};
  }
  return unturned;
}

double choose_step(const Model& model, double time, std::span<const Body> bodies) {
  if (model.world.step && sets_its_own_pace(model)) return *model.world.step;
  double step = usual_step(model, bodies);
  if (!model.forces.empty())
    step = min(step, 0.02 / quickest_force_rate(model, time, as_forces_see(bodies), {}));
  for (const Surface& surface : model.surfaces)
    step = min(step, kSurfaceTurn / max(length(surface.motion.spin_at(0)), surface.motion.shake_rate));
  // A round number puts most rows of results on steps.
  const double decade = std::pow(10.0, std::floor(std::log10(step)));
  for (const double digits : {8.0, 5.0, 4.0, 2.5, 2.0}) {
    if (digits * decade <= step) return digits * decade;
  }
  return decade;
}

}  // namespace trundle::rigid
