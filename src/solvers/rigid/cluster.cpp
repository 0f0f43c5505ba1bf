// An impact among a few balls. The contact laws are integrated with the balls held where they are, in no time
// of the scene's, and an open gap is a depth below 0. A wave then runs through a cradle or a rack as it
// should, which no rule for impulses can tell.
#include "laws/wear.hpp"
#include "solvers/rigid/island.hpp"
#include "state/impact_curve.hpp"

namespace trundle::rigid {
namespace {

struct Pressing {
  Link link;
  const Point* point;
  const PairLaw* pair;
  double mass, depth, duration;
  double last_closing = 0;
  laws::History<double> history{};
  std::optional<Impact> impact;  // While it is pressed.
  ImpactCurve curve;
  Wrench<double> load, given;  // The second is the integral of the first.
  double rubbed = 0;
};

void end_pressing(Pressing& own, double time, double closing, double least_speed,
                  std::vector<Impact>& impacts) {
  Impact& impact = *own.impact;
  impact.separation_speed = -closing;
  impact.t_release = time + (closing < 0 ? own.depth / -closing : 0);
  if (impact.approach_speed > least_speed && closing < 0) {
    impact.curve = own.curve.closed(impact.t_touch, impact.t_release);
    impacts.push_back(std::move(impact));
  }
  own.impact.reset();
  own.curve = {};
  own.history = {};
}

// Returns true unless it has let go.
bool press(Pressing& own, const Motion& relative, double time, double step) {
  const Vec3& normal = own.point->normal;
  const double closing = -dot(relative.velocity, normal), radius = own.link.patch->radius;
  // The dashpot gets the speed of this instant, and not that of half a step ago.
  const double now = closing + 0.5 * (closing - std::exchange(own.last_closing, closing));
  const laws::Touch<double> touch{normal,        own.depth, now,      tangential(relative.velocity, normal),
                                  relative.spin, radius,    own.mass, 0};
  const PairLaw& pair = *own.pair;
  const auto [force, limits, stiffness] =
      laws::evaluate(pair.law, pair.features, touch, pair.spring(radius, own.depth),
                     laws::between_spheres(touch, step, own.history), own.history);
  own.load = {force.elastic * normal + force.lossy, force.couple};
  if (own.link.patch->on_surface) {
    own.given.include({step * own.load.force, step * own.load.torque});
    if (length(tangential(force.lossy, normal)) >= 0.99 * limits.sliding)
      own.rubbed += step * laws::rubbing(force.normal, length(touch.slip));
  }
  own.impact->peak_depth = max(own.impact->peak_depth, own.depth);
  own.impact->peak_force = max(own.impact->peak_force, force.normal);
  own.curve.add({time, own.depth, force.normal});
  return force.normal != 0 || closing > 0;
}

}  // namespace

// The contacts that the first struck one reaches, with their depths; none unless they are all between balls.
std::vector<Link> Island::find_cluster() const {
  constexpr std::size_t kMostContacts = 64;
  std::vector<Link> links;
  std::vector<std::uint32_t> reached;
  double reach = 0;
  for_each_link([&](const Link& link) {
    if (!reached.empty() || std::ranges::none_of(points_of(link), &Point::is_struck)) return;
    reached.push_back(link.mover);
    reach = 4 * link.patch->depth;
  });
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for_each_link([&](const Link& link) {
      const Patch& patch = *link.patch;
      const auto is_near = [&](const Point& point) { return point.is_struck || point.gap <= reach; };
      if ((link.mover != reached[next] && (patch.on_surface || patch.other != reached[next])) ||
          std::ranges::none_of(points_of(link), is_near) ||
          std::ranges::count(links, link.patch, &Link::patch) > 0)
        return;
      links.push_back(link);
      const std::uint32_t other = link.mover == reached[next] ? patch.other : link.mover;
      if (moves_other(patch) && std::ranges::count(reached, other) == 0) reached.push_back(other);
    });
  }
  const auto is_of_balls = [&](const Link& link) {
    return link.patch->count == 1 && stage_.bodies[link.mover].is_plain() &&
           (link.patch->on_surface || stage_.bodies[link.patch->other].is_plain()) &&
           law_of(link).restitution() >= 0.1 && law_of(link).law.bounce_threshold == 0 &&
           stage_.traits[link.mover].resistance_factor >
               1.3;  // Friction springs would outrun the step on a lighter rim.
  };
  if (links.size() > kMostContacts || !std::ranges::all_of(links, is_of_balls)) links.clear();
  return links;
}

// Balls on joints count as free if the joints then have next to nothing to take back, as in a cradle.
bool Island::resolve_cluster() {
  constexpr double kMostTakenBack = 0.01;
  const std::vector<Link> links = find_cluster();
  const auto is_jointed = [&](const Link& link) {
    return stage_.traits[link.mover].is_jointed ||
           (moves_other(*link.patch) && stage_.traits[link.patch->other].is_jointed);
  };
  const bool has_joints = std::ranges::any_of(links, is_jointed);
  if (links.size() < (has_joints ? 2 : 1)) return false;
  if (!has_joints) {
    integrate_cluster(links);
    return true;
  }
  const std::size_t impacts = outcome_.impacts.size(), impulses = outcome_.surface_impulses.size();
  const double work = surface_work_;
  for (const std::uint32_t i : members_) stage_.traits[i].start_motion = stage_.movers[i].motion;
  integrate_cluster(links);
  double passed_on = 0;
  for (const std::uint32_t i : members_)
    passed_on += 0.25 * stage_.bodies[i].mass *
                 length_squared(stage_.movers[i].motion.velocity - stage_.traits[i].start_motion.velocity);
  const double free_energy = kinetic_energy();
  meet_joints();
  if (abs(free_energy - kinetic_energy()) <= kMostTakenBack * passed_on) {
    book_joints_in_impact();
    return true;
  }
  for (const std::uint32_t i : members_) stage_.movers[i].motion = stage_.traits[i].start_motion;
  outcome_.impacts.resize(impacts);
  outcome_.surface_impulses.resize(impulses);
  surface_work_ = work;
  return false;
}

void Island::integrate_cluster(std::span<const Link> links) {
  constexpr int kStepsInImpact = 100, kMostSteps = 30 * kStepsInImpact;
  double speed = 0, quickest = kInfinity;
  for (const Link& link : links)
    speed = max(speed, points_of(link)[0].is_struck ? -points_of(link)[0].speed : 0);
  std::vector<Pressing> pressings;
  for (const Link& link : links) {
    const Point& point = points_of(link)[0];
    const double mass = 1 / (1 / stage_.bodies[link.mover].mass +
                             (moves_other(*link.patch) ? 1 / stage_.bodies[link.patch->other].mass : 0));
    const double duration = 3 * depth_of_impact(law_of(link), link.patch->radius, mass, speed) / speed;
    pressings.push_back({link, &point, &law_of(link), mass, point.is_struck ? 0 : min(0.0, -point.gap),
                         duration, -point.speed});
    quickest = min(quickest, duration);
  }
  const double step = quickest / kStepsInImpact;
  double time = time_;
  bool goes_on = true;
  for (int count = 0; goes_on && count < kMostSteps; ++count) {
    time += step;
    goes_on = false;
    for (Pressing& own : pressings) {
      const Motion relative = relative_motion(own.link, own.point->lever, own.point->normal);
      const double closing = -dot(relative.velocity, own.point->normal);
      own.depth += step * closing;
      if (own.depth <= 0) {
        if (own.impact) end_pressing(own, time, closing, own.link.patch->least_bounce, outcome_.impacts);
        own.last_closing = closing;
        continue;
      }
      if (!own.impact) {
        own.impact = impact_of(own.link);
        own.impact->t_touch = max(time_, time - own.depth / closing);
        own.impact->approach_speed = closing;
      }
      // A soft floor yields long after the balls have parted, and a faint touch lasts long too.
      const bool matters = (own.point->force == 0 || own.duration < 3 * quickest);
      if (press(own, relative, time, step) && matters)
        goes_on = goes_on || abs(closing) > 1e-3 * speed || own.depth > 1e-3 * speed * own.duration ||
                  own.point->is_struck;
    }
    for (const Pressing& own : pressings) {
      if (own.depth > 0)
        surface_work_ += give(own.link, own.point->lever, step * own.load.force, step * own.load.torque);
    }
  }
  for (Pressing& own : pressings) {
    note_impulse(own.link, *own.point, own.given, own.rubbed);
    if (own.impact)
      end_pressing(own, time, -parting_speed(own.link, *own.point), own.link.patch->least_bounce,
                   outcome_.impacts);
  }
}

}  // namespace trundle::rigid
