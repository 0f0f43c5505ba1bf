#include "app/view/live_state.hpp"

#include "app/report/grains.hpp"
#include "app/report/scene_json.hpp"
#include "app/report/table.hpp"
#include "app/results/bodies.hpp"
#include "app/results/tables.hpp"
#include "app/view/live_joints.hpp"

namespace trundle::view {
namespace {

using page::Json;

constexpr std::size_t kMostContacts = 2000, kMostImpacts = 20, kMostLiveGrains = 300'000;

void add_bodies(const RunView& run, Json& state) {
  report::Table bodies(kBodyColumns);
  report::Table walkers(kWalkerColumns);
  const std::vector<std::size_t> shown = report::shown_bodies(run);
  for (const std::size_t i : shown) {
    const BodyState body = body_state(run, i);
    bodies.number(time_of(run)).text(body.name).numbers(body.position).numbers(body.velocity);
    bodies.numbers(body.spin).numbers(body.rotation).numbers(body.surface_force);
    if (body.rest_since) state["summary"]["rest"][body.name] = *body.rest_since;
  }
  for (const auto& [ball, heading, turn_rate, speed, forward_force, side_force] : walker_reports(run)) {
    if (!std::ranges::binary_search(shown, ball)) continue;
    walkers.number(time_of(run)).text(run.state.bodies.all[ball].name);
    walkers.numbers(std::array{heading, turn_rate, speed, forward_force, side_force});
  }
  state["tables"]["bodies"] = bodies.json();
  state["tables"]["walkers"] = walkers.json();
}

void add_totals(const RunView& run, LoadMark& mark, Json& tables) {
  const double time = time_of(run);
  const Totals sums = totals_of(run);
  tables["totals"] =
      report::Table(kTotalColumns)
          .numbers(std::array{time, static_cast<double>(sums.spheres), static_cast<double>(sums.contacts),
                              sums.kinetic, sums.potential, sums.elastic, sums.dissipated, sums.work})
          .json();
  // The spare materials of a live run would only fill the outlets' table with zeros.
  for (const NamedRows& rows :
       {joint_rows(run), surface_rows(run, mark), pose_rows(run), outlet_rows(run, false), probe_rows(run)}) {
    report::Table table(rows.header());
    for (std::size_t k = 0; k < rows.names.size(); ++k)
      table.number(time).text(rows.names[k]).numbers(rows.row(k));
    tables[rows.table] = table.json();
  }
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

void add_grains(const RunView& run, Json& state) {
  std::vector<std::uint64_t> body_ids;
  for (const std::size_t i : report::shown_bodies(run)) body_ids.push_back(run.state.bodies.all[i].id);
  const VisibleSpheres spheres(run);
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
Json contacts_json(const RunView& run) {
  const ContactList all = contact_list(run);
  std::vector<ContactReport> contacts(all.size);
  for (std::size_t i = 0; i < all.size; ++i) contacts[i] = all.at(i);
  std::ranges::sort(contacts, std::greater(),
                    [](const ContactReport& contact) { return length_squared(contact.force); });
  contacts.resize(std::min(contacts.size(), kMostContacts));
  Json list = Json::array();
  for (const ContactReport& contact : contacts) {
    const Vec3 &point = contact.point, &force = contact.force;
    list.push_back({point.x, point.y, point.z, force.x, force.y, force.z});
  }
  return list;
}

}  // namespace

Json live_state(LiveRun& live, bool with_contacts) {
  const RunView run = live.run();
  Json state{{"summary",
              {{"status", "live"},
               {"time", time_of(run)},
               {"steps", run.state.clock.count()},
               {"step", run.state.stepping.plan.step},
               {"spheres", sphere_count(run)},
               {"warnings", run.state.warnings},
               {"rest", Json::object()},
               {"arrived", run.state.crowd.arrivals}}},
             {"tables", Json::object()},
             {"contacts", Json::array()}};
  // What is left of a run that blew up is not fit to be drawn.
  if (live.failure()) {
    state["summary"].update({{"status", "failed"}, {"error", *live.failure()}});
    return state;
  }
  for (const Spring& spring : run.model.forces.springs) {
    if (const std::optional<double> time = broken_at(run.state, spring))
      state["summary"]["broken"][spring.name] = *time;
  }
  add_bodies(run, state);
  add_totals(run, live.load_mark(), state["tables"]);
  state["targets"] = motor_targets(run);
  add_impacts(live.run().take_impacts(), state["tables"]);
  add_grains(run, state);
  if (with_contacts) state["contacts"] = contacts_json(run);
  return state;
}

}  // namespace trundle::view
