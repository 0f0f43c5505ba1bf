#include "setup/reachable_goals.hpp"

#include <fmt/format.h>

#include "systems/drivers.hpp"
#include "systems/walkers/wayfinder.hpp"

namespace trundle {
namespace {

struct StandingGoal {
  Vec3 point;
  std::string title;
};

std::string point_title(const Vec3& point) { return fmt::format("[{:.6g}, {:.6g}]", point.x, point.y); }

std::optional<StandingGoal> standing_goal(const Model& model, const Surfaces& surfaces,
                                          std::span<const Body> bodies, const Gait& gait) {
  if (const auto* point = std::get_if<Vec3>(&gait.goal)) return {{*point, "its goal " + point_title(*point)}};
  if (const auto* outlets = std::get_if<Gait::ToOutlets>(&gait.goal)) {
    std::string title;
    for (const std::uint32_t k : outlets->indices)
      title += (title.empty() ? "outlet " : " or ") + quoted_text(model.outlets[k].name);
    return {{{}, title}};
  }
  if (const auto* goal = std::get_if<Gait::ToSurface>(&gait.goal)) {
    if (surfaces.bodies[goal->index].moves) return std::nullopt;
    return {{walking::flat(surfaces.placed[goal->index].pose.position),
             "surface " + quoted_text(model.surfaces[goal->index].name)}};
  }
  const Body& body = *std::ranges::lower_bound(bodies, std::get<Gait::ToBody>(gait.goal).id, {}, &Body::id);
  if (!body.fixed || model.world.cell.repeats()) return std::nullopt;
  return {{walking::flat(body.position), body.title()}};
}

}  // namespace

std::shared_ptr<const walking::Charts> refuse_unreachable_goals(const Model& model,
                                                                std::span<const Body> bodies) {
  const Surfaces surfaces = make_surfaces(model);
  walking::Wayfinder wayfinder(model, nullptr);
  wayfinder.use(walking::find_landmarks(model, surfaces, bodies), bodies);
  std::vector<std::optional<StandingGoal>> goals;
  goals.reserve(model.gaits.size());
  for (const Gait& gait : model.gaits)
    goals.push_back(gait.makes_for_goal() ? standing_goal(model, surfaces, bodies, gait) : std::nullopt);
  for (const Body& body : bodies) {
    if (!body.gait) continue;
    const Gait& gait = model.gaits[*body.gait];
    if (!gait.makes_for_goal() || gait.person(body.id).speed == 0) continue;
    const std::optional<StandingGoal>& goal = goals[*body.gait];
    for (std::uint32_t leg = 0; leg < gait.route.size() + (goal ? 1 : 0); ++leg) {
      const walking::Destination destination =
          wayfinder.destination(*body.gait, leg, goal ? goal->point : Vec3{});
      if (wayfinder.can_ever_reach(*body.gait, destination, walking::flat(body.position))) continue;
      body.origin.refuse(
          fmt::format("walker {} at {} cannot reach {}: there is no way to it that is {:.3g} m wide",
                      quoted_text(body.name), point_title(body.position),
                      leg < gait.route.size() ? point_title(gait.route[leg]) + " on its route" : goal->title,
                      2.08 * wayfinder.plan_of(*body.gait).radius()));
    }
  }
  return wayfinder.charts();
}

}  // namespace trundle
