#include "solvers/rigid/surface_impulses.hpp"

#include "laws/wear.hpp"
#include "solvers/rigid/share_out.hpp"

namespace trundle::rigid {
namespace {

// The surfaces stand as they did at the step's start, `elapsed` earlier.
void add_impulse(const Stage& stage, const SurfaceImpulse& given, double elapsed, LoadSample& sample) {
  const std::uint32_t k = given.surface;
  const SurfaceVelocity<double>& path = stage.surfaces.bodies[k].now;
  const Vec3 lever = given.point - path.origin - elapsed * path.velocity;
  sample.surfaces[k].include({{-given.impulse, -cross(lever, given.impulse) - given.angular}, given.work});
  if (stage.model.measures.map_of(k) == nullptr) return;
  const Vec3 at_start = path.origin + lever - elapsed * cross(path.spin, lever);
  sample.spots.push_back(
      {k,
       Spot::kUnknown,
       stage.surfaces.placed[k].pose.to_local(at_start),
       {dot(given.impulse, given.normal), length(tangential(given.impulse, given.normal)), given.rubbed}});
}

void add_sleeper(const Stage& stage, const Mover& mover, double duration, LoadSample& sample) {
  for (const Patch& patch : mover.contacts.patches) {
    if (!patch.on_surface) continue;
    share_out(patch, mover.contacts.of(patch), &Point::force, patch.friction,
              [&](const Point& point, const Vec3& friction, const Vec3& couple) {
                const Vec3 force = point.force * point.normal + friction;
                add_impulse(stage,
                            {patch.other, 0, mover.position + point.lever + patch.apart, point.normal,
                             duration * force, duration * couple},
                            0, sample);
              });
  }
}

}  // namespace

void Island::note_impulse(const Link& link, const Point& point, const Wrench<double>& given, double rubbed,
                          double duration) {
  const Patch& patch = *link.patch;
  if (!patch.on_surface) return;
  // An impulse acts in the middle of its time. A ball takes its contact with it, and a shape pivots on it.
  const auto& [velocity, spin] = stage_.traits[link.mover].mean_motion;
  const Vec3 drift = stage_.bodies[link.mover].solid ? velocity + cross(spin, point.lever) : velocity;
  const Motion surface = other_motion(link, point.lever, point.normal);
  outcome_.surface_impulses.push_back(
      {patch.other, time_ - 0.5 * duration,
       stage_.movers[link.mover].position + point.lever + patch.apart - (0.5 * duration) * drift,
       point.normal, given.force, given.torque,
       dot(given.force, surface.velocity) + dot(given.torque, surface.spin), rubbed});
}

// Slip changes evenly with the normal impulse, until friction has stopped it.
void Island::note_impulses(const Link& link, double duration) {
  Patch& patch = *link.patch;
  if (!patch.on_surface) return;
  const SurfaceMap* map = stage_.model.measures.map_of(patch.other);
  const bool wears = map != nullptr && map->wear;
  const Vec3 before = patch.start_slip, after = wears ? patch.start_slip = slip_of(link) : before;
  double pressing = patch.preload;
  for (const Point& point : points_of(link)) pressing += point.impulse;
  const double friction = std::hypot(patch.impulse[0], patch.impulse[1]);
  const double most_friction = law_of(link).law.friction * pressing;
  const bool has_stopped = std::hypot(after.x, after.y) < 1e-3 * std::hypot(before.x, before.y) &&
                           abs(after.z) * patch.spread < 1e-3 * std::hypot(before.x, before.y);
  const double sliding_share = has_stopped && friction < most_friction ? friction / most_friction : 1;
  // A face rubs evenly all over, and not at its corners alone.
  double reach = 0;
  for (const Point& point : points_of(link))
    reach += wears ? point.impulse * length(point.lever - patch.centre) : 0;
  const double inward = patch.spread > 0 && reach > 0 ? patch.spread * pressing / reach : 1;
  const auto rubbed = [&](const Vec3& lever, double impulse) {
    if (!wears) return 0.0;
    const auto speed = [&](const Vec3& slip) {
      return length(slip.x * patch.tangent +
                    cross(patch.normal, slip.y * patch.tangent + (inward * slip.z) * (lever - patch.centre)));
    };
    return laws::rubbing(sliding_share * impulse, 0.5 * (speed(before) + speed(after)));
  };
  if (patch.preload == 0) {
    return share_out(patch, points_of(link), &Point::impulse, patch.impulse,
                     [&](const Point& point, const Vec3& share, const Vec3& angular) {
                       const Vec3 impulse = point.impulse * point.normal + share;
                       note_impulse(link, point, {impulse, angular}, rubbed(point.lever, point.impulse),
                                    duration);
                     });
  }
  // The rebound has been noted already, but not the friction that goes with it.
  const Rubbing& rub = patch.impulse;
  const Vec3 across = cross(patch.normal, patch.tangent);
  for (const Point& point : points_of(link)) {
    if (point.impulse > 0) note_impulse(link, point, {point.impulse * point.normal, {}}, 0);
  }
  note_impulse(link, {patch.centre, patch.normal},
               {rub[0] * patch.tangent + rub[1] * across,
                rub[2] * patch.normal + rub[3] * patch.tangent + rub[4] * across},
               rubbed(patch.centre, pressing));
}

LoadSample impulses_on_surfaces(const Stage& stage, const Partition& partition,
                                std::span<const Outcome> outcomes, double time, double duration) {
  LoadSample sample{std::vector<SurfaceSum>(stage.model.surfaces.size())};
  if (sample.surfaces.empty()) return sample;
  for (const Outcome& outcome : outcomes) {
    for (const SurfaceImpulse& given : outcome.surface_impulses)
      add_impulse(stage, given, given.time - time, sample);
  }
  std::vector<bool> has_moved(stage.movers.size());
  for (std::size_t k = 0; k < partition.size(); ++k) {
    for (const std::uint32_t i : partition[k]) has_moved[i] = true;
  }
  for (std::size_t i = 0; i < stage.movers.size(); ++i) {
    if (!has_moved[i]) add_sleeper(stage, stage.movers[i], duration, sample);
  }
  find_triangles(stage.model.measures, sample.spots);
  return sample;
}

}  // namespace trundle::rigid
