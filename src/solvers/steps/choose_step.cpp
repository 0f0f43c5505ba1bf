#include "solvers/steps/choose_step.hpp"

#include <fmt/format.h>

#include "laws/cohesion.hpp"
#include "laws/normal_damping.hpp"
#include "solvers/steps/following.hpp"
#include "solvers/steps/force_rates.hpp"
#include "systems/forces/force_rules.hpp"

namespace trundle {
namespace {

constexpr double kManySteps = 1e10;  // An hour for one ball.
// From here on the restitution is under 0.015. So small a bounce is right to 0.005 at any step that the
// dashpots can bear.
constexpr double kDeadDampingRatio = 4;

// The longest steps that the contacts of a scene allow.
struct Limits {
  double stable = kInfinity;     // For a sphere under its own weight.
  double customary = kInfinity;  // In bulk.
  double chosen = kInfinity;
  StepLimits following;

  void shorten_to(double step) {
    chosen = min(chosen, step);
    following.longest = min(following.longest, step);
  }

  void include(const Limits& other) {
    for (const auto limit : {&Limits::stable, &Limits::customary, &Limits::chosen})
      this->*limit = min(this->*limit, other.*limit);
    for (const auto limit : {&StepLimits::pair_step, &StepLimits::surface_step, &StepLimits::longest,
                             &StepLimits::accurate_angle, &StepLimits::stable_angle, &StepLimits::customary})
      following.*limit = min(following.*limit, other.following.*limit);
  }
};

// How far anything could fall before it lands, roughly: a Hertz impact's time goes with the tenth root of
// this.
double longest_fall(const Model& model, const Statistics& statistics) {
  Bounds all = statistics.centres;
  for (const Surface& surface : model.surfaces) {
    const Pose& pose = surface.motion.start;
    if (const Bounds own = bounds_of(surface.shape); !own.empty()) {
      all.include(pose.to_world(own.low));
      all.include(pose.to_world(own.high));
    } else {
      all.include(pose.to_world(nearest_on(surface.shape, 0, pose.to_local(statistics.centres.high)).point));
    }
  }
  return length(all.size()) + statistics.largest_radius;
}

double fastest_impact(const Model& model, const Statistics& statistics) {
  const double gravity = length(model.world.gravity), fall = longest_fall(model, statistics);
  const double from_falling = sqrt(2 * gravity * fall);
  double from_pushes = 0;
  for (const Surface& surface : model.surfaces)
    from_pushes = max(from_pushes, surface.motion.expected_speed(fall));
  for (const Gait& gait : model.gaits) from_pushes = max(from_pushes, gait.law.speed);
  // Two spheres may meet head on, and one that a surface or walker hits leaves at twice its speed.
  return max(kSlowestImpact, 2 * (std::hypot(statistics.top_speed, from_falling) + from_pushes));
}

// The time that a surface wave takes round half of the sphere. A stiff sphere among soft ones counts as soft.
double rayleigh_time(const Material& material, const SphereKind& kind, const PairLaw& pair) {
  const double poisson = material.poisson.value_or(0.3);
  const double young = min(material.young.value_or(kInfinity), 2 * pair.modulus * (1 - poisson * poisson));
  const double density_r2 = kind.least_wave_inertia / (4.0 / 3 * kPi);
  return kPi * sqrt(density_r2 * 2 * (1 + poisson) / young) / (0.1631 * poisson + 0.8766);
}

// The m* and R* of the quickest impact between two materials.
struct Reduced {
  double mass, radius;
};

Reduced quickest_pair(const MaterialPair& met, const Statistics& statistics) {
  // The radius at which the lightest sphere would be as quick as the quickest.
  const auto radius_of = [](const SphereKind& kind) {
    return kind.moves() ? square(kind.least_mass) / kind.least_hertz_inertia : kInfinity;
  };
  const SphereKind& own = statistics.kinds[met.sphere];
  const SphereKind other = met.other_is_surface ? SphereKind{} : statistics.kinds[met.other];
  return {1 / (1 / own.least_mass + 1 / other.least_mass), 1 / (1 / radius_of(own) + 1 / radius_of(other))};
}

double impact_time(const MaterialPair& met, const Statistics& statistics, const PairLaw& pair, double speed) {
  const auto [mass, radius] = quickest_pair(met, statistics);
  if (pair.features.cohesion) {
    // However slowly they meet, spheres that cohere fall into their bond at about this speed.
    const double reach = radius * square(laws::resting_patch_ratio(pair.law, radius));
    speed = max(speed, sqrt(3 * kPi * pair.law.cohesion * radius * reach / mass));
  }
  if (pair.features.linear) return kPi * sqrt(mass / pair.law.stiffness);
  // The factor is exact for Hertz's law, and near enough for a user's.
  return 2.943 * pair.depth_storing(radius, 0.5 * mass * speed * speed, 2 * radius) / speed;
}

// Walkers lean on each other and on walls, and how they bounce does not matter.
bool only_walkers_have(MaterialIndex material, const Model& model, const Statistics& statistics) {
  std::size_t walkers = 0;
  for (const Gait& gait : model.gaits) walkers += gait.material == material ? gait.walkers : 0;
  return walkers >= statistics.kinds[material].count;
}

// The steps in which an impact keeps its restitution to 0.02, however they fall within it. The error comes
// from the dashpot, whose speed is half a step old. The numbers are fitted to impacts in one dimension.
double steps_in_impact(const PairLaw& pair, double damping_ratio) {
  if (pair.features.hunt_crossley) return max(20 + 12 * pair.law.damping, 10 * damping_ratio);
  if (!pair.features.hertz) return max(min(12 + 150 * damping_ratio, 50.0), 10 * damping_ratio);
  return max(min(6.5 + 30 * damping_ratio, 22.0), 10 * damping_ratio);
}

// In a close packing all grains can turn the same way, at 4 times the rate of one contact and with 18 times
// its damping. Leapfrog bears that up to this angle a step.
double stable_angle(const PairLaw& pair) {
  if (pair.features.hunt_crossley) return 0;
  const double damping =
      9 * max(pair.law.damping, pair.law.dead_damping) * max(1.0, pair.keys.tangential_damping.value_or(1));
  return (sqrt(square(damping) + 16) - damping) / 8;
}

void limit_among_grains(const MaterialPair& met, const Statistics& statistics, const PairLaw& pair,
                        double damping_ratio, double impact, Limits& limits) {
  constexpr double kFewestStepsOfBodies = 20, kHertzAngleInImpact = 4.03, kMostCustomarySteps = 5;
  const SphereKind& own = statistics.kinds[met.sphere];
  const SphereKind other = met.other_is_surface ? SphereKind{} : statistics.kinds[met.other];
  const bool is_plain = !own.has_bodies && !other.has_bodies && !pair.features.cohesion;
  const double steps = max(steps_in_impact(pair, damping_ratio), is_plain ? 0 : kFewestStepsOfBodies);
  StepLimits& following = limits.following;
  following.customary = limits.customary * 0.5 / max(0.5, damping_ratio);
  following.accurate_angle = (pair.features.linear ? kPi : kHertzAngleInImpact) / steps;
  following.stable_angle = stable_angle(pair);
  limits.chosen = min(impact / max(steps, kFewestStepsOfBodies), following.customary);
  // How quick a user's law is, or the corners of a shape are, cannot be told from the speeds of centres.
  following.longest = pair.features.formula || own.has_shapes || other.has_shapes
                          ? limits.chosen
                          : min(impact_time(met, statistics, pair, kSlowestImpact) / steps,
                                kMostCustomarySteps * limits.customary);
  if (!pair.features.hertz) return;
  const auto [mass, radius] = quickest_pair(met, statistics);
  (met.other_is_surface ? following.surface_step : following.pair_step) =
      2.943 * std::pow(1.25 * mass / (pair.law.stiffness * sqrt(radius)), 0.4) / steps;
}

Limits limits_of(const MaterialPair& met, const Model& model, const Statistics& statistics, double speed) {
  const SphereKind& kind = statistics.kinds[met.sphere];
  const PairLaw& pair = model.materials.pair(met.sphere, met.other);
  const double gravity = length(model.world.gravity), impact = impact_time(met, statistics, pair, speed);
  const double sunk = pair.depth_under(kind.least_radius, kind.least_mass * gravity, kind.least_radius);
  Limits limits;
  limits.stable = 2 * sqrt(kind.least_mass / pair.spring(kind.least_radius, sunk).stiffness);
  limits.customary =
      pair.features.hertz ? 0.2 * rayleigh_time(model.materials[met.sphere], kind, pair) : impact / 50;
  // Strong dashpots are quicker than the springs beside them.
  const double damping = pair.damping_ratio * max(1.0, pair.keys.tangential_damping.value_or(1));
  if (only_walkers_have(met.sphere, model, statistics) &&
      (met.other_is_surface || only_walkers_have(met.other, model, statistics))) {
    limits.customary = limits.chosen = limits.following.longest = impact / (5.5 * max(1.0, 3 * damping));
  } else if (statistics.has_grains) {
    limit_among_grains(met, statistics, pair, damping, impact, limits);
  } else if (pair.damping_ratio >= kDeadDampingRatio && pair.law.bounce_threshold == 0) {
    limits.chosen = impact / (12 * damping);
  } else {
    limits.chosen = impact / ((pair.features.hertz ? 100 : 200) * max(1.0, 0.5 * damping));
    // At rest, Hunt and Crossley's dashpot grows with the weight that it carries.
    if (pair.features.hunt_crossley) {
      limits.chosen = min(limits.chosen, 0.5 * laws::kLeastApproachSpeed / (gravity * pair.law.damping));
    }
  }
  limits.shorten_to(0.2 / (pair.law.slip_damping * max(gravity, speed / impact)));
  return limits;
}

double step_for_surfaces(const Model& model) {
  double rate = 0;
  for (const Surface& surface : model.surfaces)
    rate = max(rate, max(length(surface.motion.spin_at(0)), surface.motion.shake_rate));
  return kSurfaceAngle / rate;
}

Limits contact_limits(const Model& model, const Statistics& statistics) {
  Limits least;
  if (statistics.pairs.empty()) return least;
  const double speed = fastest_impact(model, statistics);
  for (const MaterialPair& met : statistics.pairs) least.include(limits_of(met, model, statistics, speed));
  least.shorten_to(step_for_surfaces(model));
  return least;
}

// Where nothing can touch, the length of the run is the only scale that every scene has. A whole number of
// steps then ends it on time, and a round number puts the default rows on steps too. A run until rest must
// not depend on how long it may wait.
double step_without_contacts(const World& world, double step) {
  const double duration = world.duration.value_or(0);
  if (world.until_rest && step < kInfinity) return round_step(step);
  if (world.until_rest || duration == 0) return round_step(min(step, 1e-3));
  const double steps = duration / min(step, duration / 10'000), multiple = steps > 20'000 ? 1000 : 200;
  return duration / (multiple * std::ceil(steps / multiple));
}

}  // namespace

StepPlan choose_step(const Model& model, const Statistics& statistics, double force_rate,
                     std::vector<std::string>& warnings, double rigid_step) {
  const World& world = model.world;
  if (world.is_precise) return {};
  Limits limits = contact_limits(model, statistics);
  limits.shorten_to(kForceAngle / force_rate);
  if (rigid_step > 0) limits.shorten_to(rigid_step);
  for (const Gait& gait : model.gaits)
    limits.shorten_to(min(0.01, 0.04 / max(gait.law.turn_gain, gait.law.turn_limit)));
  const auto seconds = [](double time) { return si_text(time, dim::kTime); };
  if (world.step) {
    if (*world.step > limits.stable) {
      world.step_origin.refuse(
          fmt::format("{} is unstable: a sphere under its own weight needs under {}. Leave the key "
                      "out, and Trundle takes {}",
                      seconds(*world.step), seconds(limits.stable), seconds(limits.chosen)));
    }
    if (*world.step * force_rate > 2) {
      world.step_origin.refuse(fmt::format(
          "{} is unstable: the springs and forces need under {}. Leave the key out, and Trundle takes {}",
          seconds(*world.step), seconds(2 / force_rate), seconds(limits.chosen)));
    }
    if (*world.step * force_rate > 0.3) {
      warnings.push_back(world.step_origin.message(
          fmt::format("{} is long for springs or forces that act within {}, so they will be inaccurate",
                      seconds(*world.step), seconds(1 / force_rate))));
    }
    if (*world.step > max(limits.customary, limits.chosen)) {
      warnings.push_back(
          world.step_origin.message(fmt::format("{} is above the customary {}, so contacts may be inaccurate",
                                                seconds(*world.step), seconds(limits.customary))));
    }
    return {.step = *world.step, .rigid_step = rigid_step};
  }
  const double duration = world.duration.value_or(0);
  const bool follows_grains = statistics.has_grains && !statistics.pairs.empty();
  const double step = statistics.pairs.empty() && rigid_step == 0
                          ? step_without_contacts(world, limits.chosen)
                      : follows_grains ? limits.chosen
                                       : round_step(limits.chosen);
  if (duration > kManySteps * step) {
    warnings.push_back(world.origin.message(fmt::format(
        "the run takes {:.2g} steps of {}; softer materials, larger spheres or a shorter duration need fewer",
        duration / step, seconds(step))));
  }
  return {step, follows_grains ? std::optional(limits.following) : std::nullopt, false, rigid_step};
}

Precision choose_precision(const Model& model, const Statistics& statistics) {
  // Single precision holds the distance of two centres to 2^-23 of a radius. Its range must hold squares of
  // forces.
  constexpr double kLeastOverlap = 200 * 0x1p-23, kLeastForce = 1e-13, kMostForce = 1e9, kSlowShare = 0.01;
  Precision precision = Precision::kDouble;
  for (const MaterialPair& met : statistics.pairs) {
    const SphereKind& kind = statistics.kinds[met.sphere];
    if (met.other_is_surface || !kind.has_grains || !statistics.kinds[met.other].has_grains) continue;
    const PairLaw& pair = model.materials.pair(met.sphere, met.other);
    const double radius = 0.5 * kind.least_radius;
    const double overlap =
        max(pair.depth_under(radius, kind.least_mass * length(model.world.gravity), radius),
            pair.depth_storing(radius, 0.25 * kind.least_mass * square(kSlowShare * statistics.top_speed),
                               radius));
    const double force = pair.spring(radius, overlap).force;
    if (overlap < kLeastOverlap * statistics.largest_particle_radius || force < kLeastForce ||
        force > kMostForce)
      return Precision::kDouble;
    precision = Precision::kMixed;
  }
  return precision;
}

// Only where the next impact can be foreseen, and how long it will take.
double longest_step(const Model& model, double time, double tick, std::span<const Body> bodies) {
  const Forces& forces = model.forces;
  if (model.world.step || model.world.is_precise || !model.sources.empty() || !model.gaits.empty() ||
      !forces.applied.empty() || !forces.pairs.empty() || !forces.functions.empty() ||
      !std::ranges::all_of(bodies, &Body::is_plain) ||
      !std::ranges::all_of(forces.springs, &Spring::is_plain))
    return 0;
  const Statistics statistics(model, bodies, {});
  const auto is_foreseen = [&](const MaterialPair& met) {
    const laws::Features& features = model.materials.pair(met.sphere, met.other).features;
    return !features.formula && !features.cohesion && !features.slip_damping;
  };
  if (statistics.pairs.empty() || !std::ranges::all_of(statistics.pairs, is_foreseen)) return 0;
  // Flight is exact at any step, but for drag.
  return min(min((forces.drags.empty() ? 4096 : 256) * tick, step_for_surfaces(model)),
             kForceAngle / quickest_force_rate(model, time, bodies, {}));
}

}  // namespace trundle
