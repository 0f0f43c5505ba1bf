#include "app/view/live_state.hpp"

#include "app/report/grains.hpp"
#include "app/report/scene_json.hpp"
#include "app/report/table.hpp"
#include "app/results/bodies.hpp"
#include "app/results/tables.hpp"
#include "app/view/contact_points.hpp"

namespace trundle::view {
namespace {

using page::Json;

constexpr std::size_t kMostContacts = 2000, kMostImpacts = 20, kMostLiveGrains = 300'000;

void add_bodies(const Solver& solver, Json& state) {
  report::Table bodies(kBodyColumns);
  report::Table walkers(kWalkerColumns);
  const std::vector<std::size_t> shown = report::shown_bodies(solver);
  for (const std::size_t i : shown) {
    const BodyState body = solver.body(i);
    bodies.number(solver.time()).text(body.name).numbers(body.position).numbers(body.velocity);
    bodies.numbers(body.spin).numbers(body.rotation).numbers(body.surface_force);
    if (body.rest_since) state["summary"]["rest"][body.name] = *body.rest_since;
  }
  for (const auto& [ball, heading, turn_rate, speed, forward_force, side_force] : solver.walkers()) {
    if (!std::ranges::binary_search(shown, ball)) continue;
    walkers.number(solver.time()).text(solver.balls()[ball].name);
    walkers.numbers(std::array{heading, turn_rate, speed, forward_force, side_force});
  }
  state["tables"]["bodies"] = bodies.json();
  state["tables"]["walkers"] = walkers.json();
}

void add_totals(const Model& model, const Solver& solver, Json& tables) {
  const double time = solver.time();
  const Totals sums = solver.totals();
  tables["totals"] =
      report::Table(kTotalColumns)
          .numbers(std::array{time, static_cast<double>(sums.spheres), static_cast<double>(sums.contacts),
                              sums.kinetic, sums.potential, sums.elastic, sums.dissipated, sums.work})
          .json();
  report::Table surfaces(kSurfaceColumns), outlets(kOutletColumns);
  for (const SurfaceLoad& load : solver.surface_loads())
    surfaces.number(time).text(load.name).numbers(load.force).numbers(load.torque);
  for (std::size_t k = 0; k < solver.outlets().size(); ++k) {
    const auto [count, mass] = solver.outlets()[k];
    outlets.number(time).text(model.outlets[k].name).number(static_cast<double>(count)).number(mass);
  }
  tables["surfaces"] = surfaces.json();
  tables["outlets"] = outlets.json();
}

void add_impacts(const std::vector<Impact>& ended, Json& tables) {
  report::Table impacts("t_touch,t_release,a,b,approach_speed,separation_speed"), curves(kCurveColumns);
  for (const Impact& impact : std::span(ended).first(std::min(ended.size(), kMostImpacts))) {
    impacts.number(impact.t_touch).number(impact.t_release).text(impact.a).text(impact.b);
    impacts.number(impact.approach_speed).number(impact.separation_speed);
    for (const auto& [t, depth, force] : impact.curve)
      curves.numbers(std::array{static_cast<double>(impacts.size()), t, depth, force});
  }
  tables["impacts"] = impacts.json();
  tables["impact_curves"] = curves.json();
}

void add_grains(const Solver& solver, Json& state) {
  std::vector<std::uint64_t> body_ids;
  for (const std::size_t i : report::shown_bodies(solver)) body_ids.push_back(solver.balls()[i].id);
  const VisibleSpheres spheres(solver);
  const std::size_t stride = spheres.size() / kMostLiveGrains + 1;
  std::vector<report::Grain> grains;
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    const SphereReport sphere = spheres[i];
    if (!report::is_one_in(stride, sphere.id) || std::ranges::binary_search(body_ids, sphere.id)) continue;
    grains.push_back({sphere.id, from_public(sphere.position), from_public(sphere.spin),
                      static_cast<float>(length(from_public(sphere.velocity))),
                      static_cast<float>(sphere.radius),
                      static_cast<std::uint8_t>(sphere.material - Materials::kPlain)});
  }
  state["grains"] = page::base64(report::GrainPacker().pack(grains));
  state["stride"] = stride;
}

// The strongest, each as its point and its force.
Json contacts_json(const Solver& solver) {
  std::vector<PointForce> contacts = contact_points(solver);
  std::ranges::sort(contacts, std::greater(),
                    [](const PointForce& contact) { return length_squared(contact.force); });
  contacts.resize(std::min(contacts.size(), kMostContacts));
  Json list = Json::array();
  for (const auto& [point, force] : contacts)
    list.push_back({point.x, point.y, point.z, force.x, force.y, force.z});
  return list;
}

}  // namespace

Json live_state(LiveRun& run, bool with_contacts) {
  Solver& solver = run.solver();
  Json state{{"summary",
              {{"status", "live"},
               {"time", solver.time()},
               {"steps", solver.steps()},
               {"step", solver.step()},
               {"spheres", solver.sphere_count()},
               {"warnings", solver.warnings()},
               {"rest", Json::object()},
               {"arrived", solver.arrivals()}}},
             {"tables", Json::object()},
             {"contacts", Json::array()}};
  // What is left of a run that blew up is not fit to be drawn.
  if (run.failure()) {
    state["summary"].update({{"status", "failed"}, {"error", *run.failure()}});
    return state;
  }
  for (const Spring& spring : run.model().forces.springs) {
    if (const std::optional<double> time = solver.broken_at(spring))
      state["summary"]["broken"][spring.name] = *time;
  }
  add_bodies(solver, state);
  add_totals(run.model(), solver, state["tables"]);
  add_impacts(solver.take_impacts(), state["tables"]);
  add_grains(solver, state);
  if (with_contacts) state["contacts"] = contacts_json(solver);
  return state;
}

}  // namespace trundle::view
