#include "setup/read_walkers.hpp"

#include <fmt/format.h>

#include <set>

#include "core/suggest.hpp"
#include "laws/friction_limits.hpp"
#include "setup/reachable_goals.hpp"
#include "setup/read_forces.hpp"
#include "setup/read_formula.hpp"
#include "setup/read_people.hpp"
#include "systems/fill.hpp"

namespace trundle {
namespace {

constexpr std::uint64_t kLargestCrowd = 10'000'000;

struct Setting {
  const char* key;
  double laws::WalkingLaw::* member;
  Dimension dimension;
  Range range;
};

constexpr std::array<Setting, 11> kSettings{{
    {"stand_off", &laws::WalkingLaw::stand_off, dim::kLength, Range::kNotNegative},
    {"bearing", &laws::WalkingLaw::bearing, dim::kNone, Range::kAny},
    {"turn_gain", &laws::WalkingLaw::turn_gain, dim::kRate, Range::kNotNegative},
    {"turn_limit", &laws::WalkingLaw::turn_limit, dim::kRate, Range::kNotNegative},
    {"relaxation_time", &laws::WalkingLaw::relaxation, dim::kTime, Range::kPositive},
    {"approach_time", &laws::WalkingLaw::approach_time, dim::kTime, Range::kPositive},
    {"headway", &laws::WalkingLaw::headway, dim::kTime, Range::kPositive},
    {"avoidance", &laws::WalkingLaw::avoidance, dim::kNone, Range::kNotNegative},
    {"avoidance_limit", &laws::WalkingLaw::avoidance_limit, dim::kNone, Range::kNotNegative},
    {"personal_space", &laws::WalkingLaw::personal_space, dim::kLength, Range::kPositive},
    {"sight", &laws::WalkingLaw::sight, dim::kLength, Range::kPositive},
}};

Table checked_table(const Field& field, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"heading", "goal", "route", "speed", "from", "radius", "mass", "material",
                           "turn_law", "speed_law"});
  for (const Setting& setting : kSettings) keys.emplace_back(setting.key);
  return field.table(keys);
}

Vec3 read_point(const Field& field) {
  const std::vector<Field> items = field.list(2);
  return {items[0].number(dim::kLength), items[1].number(dim::kLength), 0};
}

std::optional<lang::Formula> read_own_law(const std::optional<Field>& field, Dimension result,
                                          const lang::Library& library) {
  if (!field) return std::nullopt;
  const lang::Type pure = lang::Type::scalar(), length = lang::Type::scalar(dim::kLength);
  return read_formula(*field,
                      {{"error", pure},
                       {"goal_bearing", pure},
                       {"distance", length},
                       {"left", pure},
                       {"right", pure},
                       {"gap", length},
                       {"speed", lang::Type::scalar(dim::kSpeed)},
                       {"t", lang::Type::scalar(dim::kTime)}},
                      lang::Type::scalar(result), library);
}

Gait read_gait(const Table& table, std::optional<std::size_t> crowd_size, const Model& model) {
  const lang::Library& library = model.library;
  Gait gait{.origin = table.origin(),
            .name = table.name(),
            .is_crowd = crowd_size.has_value(),
            .walkers = crowd_size.value_or(1),
            .people = read_people(table, crowd_size, Random(~model.world.seed, model.gaits.size())),
            .material = material_of(table, model.materials, model.materials.of_walkers()),
            .turn_law = read_own_law(table.find("turn_law"), dim::kRate, library),
            .speed_law = read_own_law(table.find("speed_law"), dim::kSpeed, library)};
  for (const auto& [key, member, dimension, range] : kSettings) {
    gait.law.*member = table.number_if(key, dimension, range).value_or(gait.law.*member);
  }
  if (!gait.people.empty()) {
    gait.law.speed = std::ranges::max(gait.people, {}, &Gait::Person::speed).speed;
    gait.largest_radius = gait.people[0].radius;
  }
  if (const auto route = table.find("route")) {
    for (const Field& point : route->list()) gait.route.push_back(read_point(point));
  }
  if (!table.find("goal") && !gait.route.empty()) {
    gait.goal = gait.route.back();
    gait.route.pop_back();
  }
  gait.route_after.resize(gait.route.size());
  for (std::size_t k = gait.route.size(); k-- > 1;) {
    gait.route_after[k - 1] = gait.route_after[k] + length(gait.route[k] - gait.route[k - 1]);
  }
  return gait;
}

// Appends a sphere for each of the gait's people, standing on z = 0.
void add_figures(const Table& table, Gait gait, std::span<const Vec3> places, Model& model, Start& start) {
  Body figure{.origin = table.origin(),
              .material = gait.material,
              .mass = table.number_if("mass", dim::kMass, Range::kPositive).value_or(70),
              .rotation = rotation_by({0, 0, table.number_if("heading", dim::kNone).value_or(0)}),
              .gait = static_cast<std::uint32_t>(model.gaits.size())};
  for (std::size_t k = 0; k < places.size(); ++k) {
    figure.name = gait.name_of(k);
    figure.radius = gait.people[k].radius;
    figure.inertia = diagonal(laws::kSolidInertiaRatio * figure.mass * square(figure.radius));
    figure.position = {places[k].x, places[k].y, figure.radius};
    start.bodies.push_back(figure);
  }
  model.gaits.push_back(std::move(gait));
}

// The people must descend in size. Those within 5 % are placed together, on the room of the largest.
std::vector<Vec3> place_crowd(const Table& table, std::span<const Gait::Person> people, const Model& model,
                              const Start& start) {
  const Table corners = table.get("region").table({"min", "max"});
  const Vec3 low = read_point(corners.get("min")), high = read_point(corners.get("max"));
  if (!(high.x > low.x && high.y > low.y)) corners.refuse("'max' must be above 'min' along both axes");
  Random random(model.world.seed, ~model.gaits.size());
  std::vector<Vec3> places;
  std::vector<Quad<double>> placed;
  while (places.size() < people.size()) {
    const double radius = people[places.size()].radius;
    const auto alike = static_cast<std::size_t>(
        std::ranges::count_if(people.subspan(places.size()),
                              [&](const Gait::Person& each) { return each.radius > 0.95 * radius; }));
    // A hair above the floor, which would otherwise count as touched.
    const Region region({low + Vec3{0, 0, 1e-6 * radius}, high + Vec3{0, 0, 2.00001 * radius}});
    const std::vector<Vec3> more = fill_region(region, std::vector<double>(alike, radius), model,
                                               {0, start.bodies, start.grains, placed}, random);
    for (const Vec3& place : more) {
      const double own = people[places.size()].radius;
      placed.push_back({{place.x, place.y, own}, own});
      places.push_back(place);
    }
    if (more.size() < alike) {
      table.get("count").refuse(
          fmt::format("only {} of {} walkers fit into the region without touching; make it larger",
                      places.size(), people.size()));
    }
  }
  return places;
}

// Neighbours in space are then neighbours in memory.
void sort_by_place(Gait& gait, std::vector<Vec3>& places) {
  std::vector<std::pair<Vec3, Gait::Person>> all;
  all.reserve(places.size());
  for (std::size_t k = 0; k < places.size(); ++k) all.emplace_back(places[k], gait.people[k]);
  std::ranges::sort(all, {}, [&](const auto& each) {
    return std::pair(std::floor(each.first.x / (16 * gait.largest_radius)), each.first.y);
  });
  for (std::size_t k = 0; k < places.size(); ++k) std::tie(places[k], gait.people[k]) = all[k];
}

void refuse_repeated_names(std::span<const Body> bodies) {
  std::set<std::string_view> names;
  for (const Body& ball : bodies) {
    if (!names.insert(ball.name).second)
      ball.origin.refuse(fmt::format("there is already a body named {}", quoted_text(ball.name)));
  }
}

Gait::ToOutlets read_outlets(const std::vector<Field>& names, const Model& model, const Gait& gait) {
  Gait::ToOutlets outlets;
  for (const Field& name : names) {
    const auto outlet = std::ranges::find(model.outlets, name.text(), &Outlet::name);
    if (outlet == model.outlets.end()) {
      std::vector<std::string> known(model.outlets.size());
      std::ranges::transform(model.outlets, known.begin(), &Outlet::name);
      name.refuse(fmt::format("a list of goals holds outlets, and none is named {}; {}",
                              quoted_text(name.text()), suggestion(name.text(), known)));
    }
    if (!outlet->removes || !outlet->region.is_plain_box()) {
      name.refuse(
          fmt::format("outlet {} cannot be a goal, as it must remove what is in a box of 'min' and 'max'",
                      quoted_text(name.text())));
    }
    const auto& [low, high] = outlet->region.bounds();
    for (const Gait::Person& person : gait.people) {
      if (low.z <= person.radius && person.radius <= high.z) continue;
      name.refuse(fmt::format(
          "outlet {} cannot be reached: its region must take in z = {}, the height of a walker's centre",
          quoted_text(name.text()), si_text(person.radius, dim::kLength)));
    }
    outlets.indices.push_back(static_cast<std::uint32_t>(outlet - model.outlets.begin()));
  }
  return outlets;
}

// A name is that of a body before a surface's, and of either before an outlet's.
void read_goal(const Field& field, const Model& model, const BodyNames& bodies, std::uint32_t own_index,
               Gait& gait) {
  if (!field.is_text()) {
    const std::vector<Field> items = field.list();
    // A coordinate with a unit is text too.
    const auto is_name = [&](const Field& item) {
      return item.is_text() && (std::ranges::count(model.outlets, item.text(), &Outlet::name) > 0 ||
                                item.text().find_first_of("0123456789+-. ") != 0);
    };
    if (std::ranges::any_of(items, is_name)) {
      gait.goal = read_outlets(items, model, gait);
    } else {
      gait.goal = read_point(field);
    }
  } else if (const Body* body = bodies.find(field.text())) {
    if (body->gait == own_index && gait.walkers == 1) field.refuse("a walker cannot be its own goal");
    gait.goal = Gait::ToBody{body->id};
  } else if (const auto surface = std::ranges::find(model.surfaces, field.text(), &Surface::name);
             surface != model.surfaces.end()) {
    gait.goal = Gait::ToSurface{static_cast<std::uint32_t>(surface - model.surfaces.begin())};
  } else if (std::ranges::count(model.outlets, field.text(), &Outlet::name) > 0) {
    gait.goal = read_outlets({field}, model, gait);
  } else {
    std::vector<std::string> known = bodies.all();
    for (const Surface& each : model.surfaces) known.push_back(each.name);
    for (const Outlet& each : model.outlets) known.push_back(each.name);
    field.refuse(fmt::format("no body, walker, surface or outlet is named {}; {}", quoted_text(field.text()),
                             suggestion(field.text(), known)));
  }
}

}  // namespace

void read_walkers(const Table& scene, Model& model, Start& start) {
  for (const Field& field : scene.entries_of("walker")) {
    const Table table = checked_table(field, {"position"});
    const auto position = table.find("position");
    add_figures(table, read_gait(table, {}, model), std::array{position ? read_point(*position) : Vec3{}},
                model, start);
  }
  for (const Field& field : scene.entries_of("crowd")) {
    const Table table = checked_table(field, {"region", "count"});
    Gait gait = read_gait(table, table.get("count").whole_number(kLargestCrowd), model);
    std::vector<Vec3> places = place_crowd(table, gait.people, model, start);
    sort_by_place(gait, places);
    add_figures(table, std::move(gait), places, model, start);
  }
  if (!model.gaits.empty()) refuse_repeated_names(start.bodies);
}

void read_goals(const Table& scene, Model& model, Start& start) {
  if (model.gaits.empty()) return;
  for (const Body& body : start.bodies) {
    if (body.gait && model.gaits[*body.gait].first_id == 0) model.gaits[*body.gait].first_id = body.id;
  }
  const BodyNames bodies(start.bodies);
  std::uint32_t index = 0;
  for (const char* kind : {"walker", "crowd"}) {
    for (const Field& field : scene.entries_of(kind)) {
      if (const auto goal = Table(field).find("goal"))
        read_goal(*goal, model, bodies, index, model.gaits[index]);
      ++index;
    }
  }
  start.charts = refuse_unreachable_goals(model, start.bodies);
}

}  // namespace trundle
