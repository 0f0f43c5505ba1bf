// From an island's contacts to the problem of their impulses, and back.
#include "laws/patch_friction.hpp"
#include "solvers/rigid/island.hpp"

namespace trundle::rigid {
namespace {

// The most torque of pure twisting, over the normal force.
double twisting_lever(const PairLaw& pair, const Patch& patch) {
  const laws::ContactLaw<double>& law = pair.law;
  const double radius =
      law.patch_radius > 0
          ? law.patch_radius
          : laws::hertz_patch(law.surface_radius > 0 ? law.surface_radius : patch.radius, patch.depth);
  return law.friction * patch.spread + law.twisting_friction * laws::kHertzMeanLever * radius;
}

// How hard a group is to solve, and how closely that must be done.
struct GroupScales {
  double mass = 0, least_mass = kInfinity, most_mass = 0;
  double speed = 0;  // The highest at the substep's start.
  double kick = 0;   // The highest that the substep adds.

  [[nodiscard]] double tolerance() const { return 1e-9 * kick + 1e-7 * speed; }
};

void find_impulses(ImpulseProblem& problem, const GroupScales& scales, bool is_impact, std::uint64_t step) {
  constexpr std::uint32_t kFewBodies = 5, kSomeBodies = 16;
  constexpr std::uint64_t kStepsBetweenTries = 64;
  const std::uint32_t bodies = problem.bodies();
  const double tolerance = scales.tolerance();
  // Sweeps carry a load through a moving pile over several steps. That will not do to prove it at rest.
  const bool is_slow = scales.speed < 0.02 * scales.kick;
  const bool needs_newton =
      bodies <= kFewBodies || scales.most_mass > 30 * scales.least_mass ||
      (is_slow && !is_impact && (bodies <= kSomeBodies || step % kStepsBetweenTries == 0));
  const double enough =
      needs_newton ? tolerance : max(tolerance, 1e-3 * scales.speed * scales.least_mass / scales.most_mass);
  problem.start();
  double before = kInfinity;
  const int most_sweeps = bodies <= 2 ? 80 : needs_newton || is_impact ? 30 : 12;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    const double change = problem.sweep();
    if (change <= 0.1 * tolerance || (change <= enough && (!needs_newton || change < 0.7 * before))) return;
    before = change;
  }
  if (needs_newton) solve_by_newton(problem, scales.mass, tolerance, bodies <= kSomeBodies ? 100 : 60);
}

// Wheels share their load in any of many ways, and need not agree on one until the group is about to rest.
void find_tied_impulses(ImpulseProblem& problem, const GroupScales& scales, bool is_impact,
                        const std::function<double()>& speed_left) {
  constexpr std::uint32_t kSomeBodies = 16;
  const double tolerance = scales.tolerance(),
               penalty = max(min(100 * scales.most_mass, 1000 * scales.least_mass), 3 * scales.mass);
  const double slack = is_impact ? (problem.bodies() > kSomeBodies ? 1e-3 : 1e-6) * scales.speed
                                 : min(2e-4 * scales.kick, 1e-3 * scales.speed);
  problem.start();
  solve_with_ties(problem, penalty, tolerance, max(tolerance, slack));
  if (slack > tolerance && !problem.blocks.empty() && speed_left() < 20 * slack)
    solve_with_ties(problem, penalty, tolerance, tolerance);
}

}  // namespace

Six Island::scaled(std::uint32_t i, const Vec3& force, const Vec3& torque) const {
  const Traits& own = stage_.traits[i];
  const Vec3 linear = own.linear_root * force, angular = own.root * torque;
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

// As if the acceleration went on: the last substep's, or in a second half the first's.
Six Island::foreseen_change(std::uint32_t i, Solve kind) const {
  const Traits& own = stage_.traits[i];
  const Mover& mover = stage_.movers[i];
  const auto& [linear, angular] = mover.acceleration;
  const Motion goal = kind == Solve::kSecondHalf ? between(own.start_motion, own.mean_motion, 2)
                      : own.is_jointed           ? own.foreseen_motion
                                       : Motion{own.start_motion.velocity + (0.5 * substep_) * linear,
                                                own.start_motion.spin + (0.5 * substep_) * angular};
  const Vec3 spin = goal.spin - mover.motion.spin;
  const Matrix3& inertia = stage_.bodies[i].inertia;
  return scaled(i, stage_.bodies[i].mass * (goal.velocity - mover.motion.velocity),
                own.tumbles ? rotate(mover.rotation, inertia * rotate(inverse(mover.rotation), spin))
                            : inertia.x.x * spin);
}

void Island::push(std::uint32_t i, const Vec3& impulse, const Vec3& angular) {
  const Traits& own = stage_.traits[i];
  Motion& motion = stage_.movers[i].motion;
  motion.velocity += square(own.linear_root) * impulse;
  motion.spin += own.root.mix_of_rows(own.root * angular);
}

Row Island::row_of(const Link& link, const Vec3& lever, const Vec3& force, const Vec3& couple) const {
  const Patch& patch = *link.patch;
  return {
      scaled(link.mover, force, cross(lever, force) + couple),
      moves_other(patch) ? scaled(patch.other, -force, -cross(lever + patch.apart, force) - couple) : Six{}};
}

double Island::give(const Link& link, const Vec3& lever, const Vec3& impulse, const Vec3& angular) {
  const Patch& patch = *link.patch;
  push(link.mover, impulse, cross(lever, impulse) + angular);
  if (moves_other(patch)) push(patch.other, -impulse, -cross(lever + patch.apart, impulse) - angular);
  if (!patch.on_surface || !stage_.surfaces.bodies[patch.other].moves) return 0;
  const auto [velocity, spin] = other_motion(link, lever, patch.normal);
  return dot(impulse, velocity) + dot(angular, spin);
}

void Island::give_impulses(const Link& link, double factor) {
  const Patch& patch = *link.patch;
  const Vec3 across = cross(patch.normal, patch.tangent);
  const Rubbing& rub = patch.impulse;
  Vec3 impulse = rub[0] * patch.tangent + rub[1] * across;
  Vec3 angular = rub[2] * patch.normal + rub[3] * patch.tangent + rub[4] * across;
  for (const Point& point : points_of(link)) {
    impulse += point.impulse * point.normal;
    angular += point.impulse * cross(point.lever - patch.centre, point.normal);
  }
  if (impulse != Vec3{} || angular != Vec3{}) give(link, patch.centre, factor * impulse, factor * angular);
}

void Island::book_surface_work(const Link& link, double duration) {
  const Patch& patch = *link.patch;
  if (!patch.on_surface || !stage_.surfaces.bodies[patch.other].moves) return;
  const Vec3 across = cross(patch.normal, patch.tangent);
  const Rubbing& rub = patch.impulse;
  // The points are as they stand now, and the velocities those of the middle of the time.
  SurfaceVelocity<double> ground = stage_.surfaces.velocity_at(patch.other, time_ - 0.5 * duration);
  ground.origin = stage_.surfaces.motions[patch.other].pivot_at(time_);
  const Vec3 centre = stage_.movers[link.mover].position + patch.apart;
  surface_work_ +=
      dot(ground.at(centre + patch.centre, patch.normal), rub[0] * patch.tangent + rub[1] * across) +
      dot(ground.spin, rub[2] * patch.normal + rub[3] * patch.tangent + rub[4] * across);
  for (const Point& point : points_of(link))
    surface_work_ += point.impulse * dot(ground.at(centre + point.lever, point.normal), point.normal);
}

// Slower slip than `noise` is sticking.
[[gnu::flatten]] void Island::add_rows(const Link& link, double noise, ImpulseProblem& problem, Uses& uses) {
  Patch& patch = *link.patch;
  Block block{stage_.traits[link.mover].slot,
              moves_other(patch) ? stage_.traits[patch.other].slot : problem.bodies()};
  const auto add = [&](Row row, double bias, double& impulse, double scale) {
    row.bias = bias;
    row.impulse = std::exchange(impulse, 0);
    if (scale != 1) scale_row(row, scale);
    problem.rows.push_back(row);
    uses.emplace_back(&impulse, scale);
  };
  const auto close = [&](std::uint32_t size, double limit, double third_limit) {
    problem.blocks.push_back({block.a, block.b, static_cast<std::uint32_t>(problem.rows.size()) - size, size,
                              block.is_friction, block.first_normal, block.normals, patch.preload, limit,
                              third_limit});
  };
  const auto first_normal = static_cast<std::uint32_t>(problem.rows.size());
  for (Point& point : points_of(link)) {
    if (!point.is_row) continue;
    add(row_of(link, point.lever, point.normal, {}), parting_speed(link, point) + point.bias, point.impulse,
        1);
    close(1, 0, 0);
  }
  block.first_normal = first_normal;
  block.normals = static_cast<std::uint32_t>(problem.rows.size()) - first_normal;
  block.is_friction = true;
  if (block.normals == 0 && patch.preload == 0) return;

  const PairLaw& pair = law_of(link);
  const std::array<Vec3, 2> tangents{patch.tangent, cross(patch.normal, patch.tangent)};
  const Vec3 slip = slip_of(link) + patch.bias;
  const std::array sliding{row_of(link, patch.centre, tangents[0], {}),
                           row_of(link, patch.centre, tangents[1], {})};
  const Row twisting = row_of(link, {}, {}, patch.normal);
  const double mobility = 0.5 * (mobility_of(sliding[0]) + mobility_of(sliding[1]));
  const double friction = pair.law.friction;
  const double lever = twisting_lever(pair, patch);
  // Angular rows are scaled to speeds, with the mobility of the sliding ones.
  const auto length_for = [&](const Row& row) { return sqrt(mobility / mobility_of(row)); };
  for (std::size_t k = 0; k < 2 && friction > 0; ++k) add(sliding[k], slip[k], patch.impulse[k], 1);
  const bool shares = friction > 0 && lever > 0 && !pair.keys.separate_twisting.value_or(false);
  if (friction > 0 && !shares) close(2, friction, 0);
  if (lever > 0) add(twisting, slip.z, patch.impulse[2], length_for(twisting));
  if (lever > 0 && !shares) close(1, lever / length_for(twisting), 0);
  if (shares) {
    const double slides = sqrt(square(patch.slip.x) + square(patch.slip.y)),
                 twists = abs(patch.slip.z) * lever / friction;
    const laws::PatchShares axes =
        slides + twists > noise ? laws::tangent_ellipse(slides, twists) : laws::PatchShares{};
    close(3, axes.sliding * friction, axes.twisting * lever / length_for(twisting));
  }
  if (patch.rolling_lever == 0) return;
  const std::array rolling{row_of(link, {}, {}, tangents[0]), row_of(link, {}, {}, tangents[1])};
  const double scale = min(length_for(rolling[0]), length_for(rolling[1]));
  const Vec3 spin = relative_motion(link, patch.centre, patch.normal).spin;
  for (std::size_t k = 0; k < 2; ++k) add(rolling[k], dot(spin, tangents[k]), patch.impulse[3 + k], scale);
  close(2, patch.rolling_lever / scale, 0);
}

void Island::solve_group(std::span<const Link> group, std::span<const std::uint32_t> movers, Solve kind,
                         double duration) {
  thread_local std::tuple<ImpulseProblem, Uses, Uses> workplace;
  ImpulseProblem& problem = std::get<0>(workplace);
  Uses &uses = std::get<1>(workplace), &tie_uses = std::get<2>(workplace);
  problem.ties.clear();
  tie_uses.clear();
  problem.rows.clear();
  problem.blocks.clear();
  problem.changes.assign(movers.size() + 1, {});
  uses.clear();
  const auto speed_of = [&](std::uint32_t i, const Motion& motion) {
    return length(motion.velocity) + stage_.traits[i].reach * length(motion.spin);
  };
  GroupScales scales;
  for (std::uint32_t slot = 0; slot < movers.size(); ++slot) {
    const std::uint32_t i = movers[slot];
    const double mass = stage_.bodies[i].mass;
    stage_.traits[i].slot = slot;
    scales = {scales.mass + mass, min(scales.least_mass, mass), max(scales.most_mass, mass),
              max(scales.speed, speed_of(i, stage_.traits[i].start_motion)), acceleration_ * duration};
  }
  bool is_driven = false;
  for (const Link& link : group) {
    if (!link.patch->on_surface || !stage_.surfaces.bodies[link.patch->other].moves) continue;
    is_driven = true;
    scales.speed =
        max(scales.speed, length(other_motion(link, link.patch->centre, link.patch->normal).velocity));
  }
  const double noise = 1e-4 * acceleration_ * stage_.step + (movers.size() > 5 ? 1e-2 : 1e-5) * scales.speed;
  for (const Link& link : group) add_rows(link, noise, problem, uses);
  for (const std::uint32_t i : movers) {
    for (const std::uint32_t k : stage_.traits[i].joints) add_rows(k, kind, problem, uses, tie_uses);
    is_driven = is_driven || stage_.traits[i].is_driven;
  }
  if (problem.rows.empty() && problem.ties.empty()) return;
  // With no gravity and nothing yet moving, only the joints' rows tell how fast things will be.
  for (const Tie& tie : scales.kick + scales.speed == 0 ? std::span(problem.ties) : std::span<Tie>())
    scales.kick = max(scales.kick, tie.compliance == 0 ? abs(tie.row.bias) : 0);
  if (!problem.ties.empty() && !problem.blocks.empty() && kind != Solve::kImpact) {
    for (const std::uint32_t i : movers) problem.changes[stage_.traits[i].slot] = foreseen_change(i, kind);
  }
  const auto motion_after = [&](std::uint32_t i) {
    const Traits& own = stage_.traits[i];
    const Six& y = problem.changes[own.slot];
    const auto& [velocity, spin] = stage_.movers[i].motion;
    return Motion{velocity + own.linear_root * Vec3{y[0], y[1], y[2]},
                  spin + own.root.mix_of_rows({y[3], y[4], y[5]})};
  };
  const auto speed_left = [&] {
    double most = 0;
    for (const std::uint32_t i : movers) most = max(most, speed_of(i, motion_after(i)));
    return most;
  };
  problem.ties.empty() ? find_impulses(problem, scales, kind == Solve::kImpact, stage_.count)
                       : find_tied_impulses(problem, scales, kind == Solve::kImpact, std::cref(speed_left));
  for (std::size_t k = 0; k < tie_uses.size(); ++k)
    *tie_uses[k].first = tie_uses[k].second * problem.ties[k].row.impulse;
  for (std::size_t k = 0; k < uses.size(); ++k) *uses[k].first = uses[k].second * problem.rows[k].impulse;
  double left = 0;
  for (const std::uint32_t i : movers) {
    stage_.movers[i].motion = motion_after(i);
    left = max(left, speed_of(i, stage_.movers[i].motion));
  }
  // What is left is within the tolerance: the impulses prove that the group can be at rest.
  if (is_driven || left > 1e-8 * scales.kick + 1e-5 * scales.speed + 1e-18) return;
  for (const std::uint32_t i : movers) stage_.movers[i].motion = {};
}

// Movers that no row joins are solved apart, each to its own tolerance.
void Island::solve(Solve kind, double duration) {
  thread_local std::vector<Link> links;
  thread_local std::vector<std::uint32_t> movers;
  const auto root_of = [&](std::uint32_t i) {
    while (stage_.traits[i].parent != i)
      i = stage_.traits[i].parent = stage_.traits[stage_.traits[i].parent].parent;
    return i;
  };
  for (const std::uint32_t i : members_) stage_.traits[i].parent = i;
  const auto join = [&](std::uint32_t i, std::uint32_t j) {
    const std::uint32_t a = root_of(i), b = root_of(j);
    stage_.traits[std::max(a, b)].parent = std::min(a, b);
  };
  for_each_joint([&](const Connection& joint, const JointState& /*state*/) {
    if (joint.moves[0] && joint.moves[1]) join(joint.movers[0], joint.movers[1]);
  });
  links.clear();
  for_each_link([&](const Link& link) {
    if (std::ranges::none_of(points_of(link), &Point::is_row) && link.patch->preload == 0) {
      link.patch->impulse = {};
      return;
    }
    links.push_back(link);
    if (moves_other(*link.patch)) join(link.mover, link.patch->other);
  });
  if (members_.size() == 1) return solve_group(links, members_, kind, duration);
  for (const std::uint32_t i : members_) stage_.traits[i].parent = root_of(i);
  const auto root_of_mover = [&](std::uint32_t i) { return stage_.traits[i].parent; };
  const auto order_of_link = [&](const Link& link) {
    return std::tuple(root_of_mover(link.mover), link.mover, link.patch);
  };
  const auto order_of_mover = [&](std::uint32_t i) { return std::pair(root_of_mover(i), i); };
  movers.assign(members_.begin(), members_.end());
  if (!std::ranges::is_sorted(movers, {}, order_of_mover)) {
    std::ranges::sort(movers, {}, order_of_mover);
    std::ranges::sort(links, {}, order_of_link);
  }
  auto first_link = links.begin();
  for (auto first = movers.begin(); first != movers.end();) {
    const std::uint32_t root = root_of_mover(*first);
    const auto end =
        std::find_if(first, movers.end(), [&](std::uint32_t i) { return root_of_mover(i) != root; });
    const auto end_link = std::find_if(first_link, links.end(),
                                       [&](const Link& link) { return root_of_mover(link.mover) != root; });
    if (first_link != end_link || stage_.traits[root].is_jointed)
      solve_group({first_link, end_link}, {first, end}, kind, duration);
    first = end;
    first_link = end_link;
  }
}

}  // namespace trundle::rigid
