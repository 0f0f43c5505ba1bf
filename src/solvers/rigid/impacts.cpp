// Impacts by Poisson's rule: the struck points are first stopped, and then get the restitution times the
// impulse that this took.
#include "laws/restitution.hpp"
#include "solvers/rigid/island.hpp"

namespace trundle::rigid {
namespace {

// Fills in an impact's depth, force and loop, as the contact law gives them for `points` that stop `mass`.
// Returns the speed of parting.
double trace_impact(const PairLaw& pair, double radius, double mass, double points, Impact& impact) {
  constexpr int kSteps = 48, kMostSteps = 126;
  const double speed = impact.approach_speed, own_mass = mass / points;
  const double step = 3 * depth_of_impact(pair, radius, own_mass, speed) /
                      (speed * kSteps * max(1.0, 0.5 * pair.law.damping));
  laws::Touch<double> touch{.closing_speed = speed, .radius = radius, .mass = own_mass};
  double closing = speed, time = impact.t_touch;
  impact.curve.reserve(kSteps / 2 + 8);
  impact.curve.push_back({time, 0, 0});
  for (int k = 1; k < kMostSteps && touch.depth + step * closing > 0; ++k) {
    touch.depth += step * closing;
    time += step;
    const double force =
        laws::normal_force(pair.law, pair.features, touch, pair.spring(radius, touch.depth), speed).force;
    closing -= step * force / own_mass;
    touch.closing_speed = closing - 0.5 * step * force / own_mass;
    impact.peak_depth = max(impact.peak_depth, touch.depth);
    impact.peak_force = max(impact.peak_force, points * force);
    if (k % 2 == 1) impact.curve.push_back({time, touch.depth, points * force});
  }
  impact.t_release = time + (closing < 0 ? touch.depth / -closing : step);
  impact.curve.push_back({impact.t_release, 0, 0});
  return -closing;
}

// The law of 1975 rebounds more than its key says.
double restitution_of(const PairLaw& pair, double speed) {
  if (speed < pair.law.bounce_threshold) return 0;
  if (pair.keys.damping != DampingLaw::kHuntCrossley1975) return pair.restitution();
  Impact impact{.approach_speed = speed};
  return trace_impact(pair, 1, 1, 1, impact) / speed;
}

}  // namespace

// In a shower, or with no bounce to speak of, what gravity gives in a step is not worth an impact.
double Island::least_bounce(const Link& link) const {
  const bool is_dull = is_shower_ || law_of(link).restitution() <= laws::kLeastRestitution;
  // Nor is a bounce that a strong push turns round within the shortest substep.
  double pressing = length(stage_.movers[link.mover].acceleration.velocity);
  if (moves_other(*link.patch)) pressing += length(stage_.movers[link.patch->other].acceleration.velocity);
  return max(link.patch->least_bounce,
             max(is_dull ? acceleration_ * stage_.step : 0, is_shower_ ? 0 : 2 * pressing * shortest_));
}

Impact Island::impact_of(const Link& link) const {
  const Patch& patch = *link.patch;
  const auto [a, b] = patch.on_surface
                          ? std::pair(link.mover, link.mover)
                          : std::pair<std::uint32_t, std::uint32_t>(std::minmax(link.mover, patch.other));
  return {.t_touch = time_,
          .a = stage_.bodies[a].name,
          .b = patch.on_surface ? stage_.model.surfaces[patch.other].name : stage_.bodies[b].name};
}

// The points of a patch that close within the depth of the impact strike together, or a flat landing wanders.
bool Island::mark_struck() {
  bool any = false;
  for_each_link([&](const Link& link) {
    const double least = least_bounce(link);
    double fastest = 0;
    for (Point& point : points_of(link)) {
      point.speed = parting_speed(link, point);
      point.is_struck = false;
      if (point.speed < -least && point.gap <= -point.speed * 1.01 * shortest_)
        fastest = max(fastest, -point.speed);
    }
    if (fastest == 0) return;
    any = true;
    const double mass = stage_.bodies[link.mover].mass / link.patch->count;
    link.patch->depth = depth_of_impact(law_of(link), link.patch->radius, mass, fastest);
    const double together = min(link.patch->depth, 0.01 * size_of(link));
    for (Point& point : points_of(link))
      point.is_struck = point.speed < 0 && point.gap <= together - point.speed * 1.01 * shortest_;
  });
  return any;
}

void Island::log_rebound(const Link& link, double approach, double impulse) {
  Impact impact = impact_of(link);
  impact.approach_speed = approach;
  double points = 0;
  for (const Point& point : points_of(link)) {
    if (!point.is_struck) continue;
    if (point.speed == -approach) impact.separation_speed = parting_speed(link, point);
    points = min(points + 1, 4.0);  // A face is as stiff as four corners.
  }
  if (impact.separation_speed <= 1e-3 * approach) return;
  trace_impact(law_of(link), link.patch->radius, impulse / approach, points, impact);
  outcome_.impacts.push_back(std::move(impact));
}

void Island::rebound() {
  struct Blow {
    Link link;
    double approach, impulse;
  };
  thread_local std::vector<Blow> blows;
  thread_local std::vector<Motion> stopped;
  for (const std::uint32_t i : members_) stage_.traits[i].start_motion = stage_.movers[i].motion;
  const double before = kinetic_energy();
  for_each_link([&](const Link& link) {
    for (Point& point : points_of(link)) {
      point.is_row = point.is_struck || touches(link, point);
      point.impulse = point.bias = 0;
    }
    if (link.patch->count > 1) find_centre(link);
    link.patch->start_slip = link.patch->slip = slip_of(link);
    link.patch->bias = {};
    link.patch->impulse = {};
  });
  solve(Solve::kImpact, stage_.step);
  book_joints_in_impact();
  stopped.clear();
  for (const std::uint32_t i : members_) stopped.push_back(stage_.movers[i].motion);
  blows.clear();
  for_each_link([&](const Link& link) {
    book_surface_work(link);
    note_impulses(link);
    link.patch->impulse = {};
    double fastest = 0;
    for (const Point& point : points_of(link)) fastest = max(fastest, point.is_struck ? -point.speed : 0);
    const bool is_struck = fastest > 0;
    const double restitution = is_struck ? restitution_of(law_of(link), fastest) : 0;
    Blow blow{link, 0, 0};
    for (Point& point : points_of(link)) {
      const double impulse = std::exchange(point.impulse, 0);
      if (!is_struck || !point.is_row || (!point.is_struck && point.force > 0)) continue;
      blow = {link, max(blow.approach, -point.speed), blow.impulse + impulse};
      // Without loss, a point that still closes is struck again.
      point.is_row = restitution < 1;
      link.patch->preload += restitution * impulse;
      point.bias = restitution * impulse;
    }
    if (blow.impulse > 0) blows.push_back(blow);
  });
  const double stopping_work = surface_work_, most = before + 1e-5 * abs(before - kinetic_energy());
  const std::size_t stopping_impulses = outcome_.surface_impulses.size();
  for_each_link([&](const Link& link) {
    for (Point& point : points_of(link)) {
      if (point.bias <= 0) continue;
      note_impulse(link, point, {point.bias * point.normal, {}}, 0);
      surface_work_ += give(link, point.lever, std::exchange(point.bias, 0) * point.normal, {});
    }
  });
  if (std::ranges::any_of(blows, [](const Blow& blow) { return blow.link.patch->preload > 0; })) {
    solve(Solve::kImpact, stage_.step);
    book_joints_in_impact();
  }
  for_each_link([&](const Link& link) {
    book_surface_work(link);
    note_impulses(link);
    link.patch->preload = 0;
    link.patch->impulse = {};
    for (Point& point : points_of(link)) point.impulse = 0;
  });
  // With friction the rule can make energy, and the rebound is then left out.
  if (kinetic_energy() - surface_work_ > most) {
    for (std::size_t k = 0; k < members_.size(); ++k) stage_.movers[members_[k]].motion = stopped[k];
    surface_work_ = stopping_work;
    outcome_.surface_impulses.resize(stopping_impulses);
  }
  for (const auto& [link, approach, impulse] : blows) log_rebound(link, approach, impulse);
}

bool Island::resolve_impacts() {
  if (!mark_struck()) return false;
  int rounds = is_shower_ ? 2 : 16;
  do {
    const double before = kinetic_energy();
    if (is_shower_ || !resolve_cluster()) rebound();
    const double work = std::exchange(surface_work_, 0);
    outcome_.ledger.add({before - kinetic_energy() + work, work});
  } while (--rounds > 0 && mark_struck());
  for_each_link([&](const Link& link) {
    const double least = least_bounce(link);
    for (Point& point : points_of(link)) {
      if (parting_speed(link, point) > least) point.force = 0;
      point.is_struck = false;
    }
  });
  note_joint_speeds();
  // What has been thrown clear falls freely, and no longer as it did while it lay.
  for (const std::uint32_t i : members_) {
    Mover& mover = stage_.movers[i];
    const bool is_free =
        std::ranges::all_of(mover.contacts.points, [](const Point& point) { return point.force == 0; });
    if (is_free && !stage_.traits[i].is_jointed)
      mover.acceleration = {stage_.model.world.gravity + mover.push.force / stage_.bodies[i].mass, {}};
  }
  return true;
}

}  // namespace trundle::rigid
