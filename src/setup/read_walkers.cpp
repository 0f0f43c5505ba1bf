#include "setup/read_walkers.hpp"

#include <fmt/core.h>

#include <set>

#include "core/suggest.hpp"
#include "laws/friction_limits.hpp"
#include "setup/read_forces.hpp"
#include "setup/read_formula.hpp"
#include "systems/fill.hpp"

namespace trundle {
namespace {

constexpr std::uint64_t kLargestCrowd = 10'000'000;

struct Setting {
  const char* key;
  double laws::WalkingLaw::*member;
  Dimension dimension;
  Range range;
};

constexpr std::array<Setting, 12> kSettings{{
    {"speed", &laws::WalkingLaw::speed, dim::kSpeed, Range::kNotNegative},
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
  keys.insert(keys.end(),
              {"heading", "goal", "route", "radius", "mass", "material", "turn_law", "speed_law"});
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

Gait read_gait(const Table& table, const Body& figure, const lang::Library& library) {
  Gait gait{.origin = table.origin(),
            .material = figure.material,
            .turn_law = read_own_law(table.find("turn_law"), dim::kRate, library),
            .speed_law = read_own_law(table.find("speed_law"), dim::kSpeed, library)};
  for (const auto& [key, member, dimension, range] : kSettings) {
    gait.law.*member = table.number_if(key, dimension, range).value_or(gait.law.*member);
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

// A sphere that stands on z = 0, at the origin.
Body read_figure(const Table& table, const Model& model) {
  Body ball{.name = table.name(),
            .origin = table.origin(),
            .material = material_of(table, model.materials, model.materials.of_walkers()),
            .radius = table.number_if("radius", dim::kLength, Range::kPositive).value_or(0.2),
            .mass = table.number_if("mass", dim::kMass, Range::kPositive).value_or(70)};
  ball.inertia = diagonal(laws::kSolidInertiaRatio * ball.mass * square(ball.radius));
  ball.position.z = ball.radius;
  ball.rotation = rotation_by({0, 0, table.number_if("heading", dim::kNone).value_or(0)});
  ball.gait = static_cast<std::uint32_t>(model.gaits.size());
  return ball;
}

std::vector<Vec3> place_crowd(const Table& table, double radius, const Model& model, const Start& start) {
  const Table corners = table.get("region").table({"min", "max"});
  // A hair above the floor, which would otherwise count as touched.
  const Bounds region{read_point(corners.get("min")) + Vec3{0, 0, 1e-6 * radius},
                      read_point(corners.get("max")) + Vec3{0, 0, 2.00001 * radius}};
  if (!(region.size().x > 0 && region.size().y > 0))
    corners.refuse("'max' must be above 'min' along both axes");
  const std::uint64_t count = table.get("count").whole_number(kLargestCrowd);
  Random random(model.world.seed, ~model.gaits.size());
  std::vector<Vec3> places = fill_region(Region(region), std::vector<double>(count, radius), model,
                                         {0, start.bodies, start.grains}, random);
  if (places.size() < count) {
    table.get("count").refuse(fmt::format(
        "only {} of {} walkers fit into the region without touching; make it larger", places.size(), count));
  }
  // Neighbours in space are then neighbours in memory.
  std::ranges::sort(
      places, {}, [&](const Vec3& place) { return std::pair(std::floor(place.x / (16 * radius)), place.y); });
  return places;
}

void refuse_repeated_names(std::span<const Body> bodies) {
  std::set<std::string_view> names;
  for (const Body& ball : bodies) {
    if (!names.insert(ball.name).second)
      ball.origin.refuse(fmt::format("there is already a body named {}", quoted_text(ball.name)));
  }
}

void read_goal(const Field& field, const Model& model, const BodyNames& bodies, std::uint32_t own_index,
               Gait& gait) {
  if (!field.is_text()) {
    gait.goal = read_point(field);
  } else if (const Body* body = bodies.find(field.text())) {
    if (body->gait == own_index && gait.walkers == 1) field.refuse("a walker cannot be its own goal");
    gait.goal = Gait::ToBody{body->id};
  } else if (const auto surface = std::ranges::find(model.surfaces, field.text(), &Surface::name);
             surface != model.surfaces.end()) {
    gait.goal = Gait::ToSurface{static_cast<std::uint32_t>(surface - model.surfaces.begin())};
  } else {
    field.refuse(fmt::format("no body, walker or surface is named {}; {}", quoted_text(field.text()),
                             suggestion(field.text(), bodies.all())));
  }
}

}  // namespace

void read_walkers(const Table& scene, Model& model, Start& start) {
  for (const Field& field : scene.entries_of("walker")) {
    const Table table = checked_table(field, {"position"});
    Body& walker = start.bodies.emplace_back(read_figure(table, model));
    if (const auto position = table.find("position")) walker.position += read_point(*position);
    model.gaits.push_back(read_gait(table, walker, model.library));
  }
  for (const Field& field : scene.entries_of("crowd")) {
    const Table table = checked_table(field, {"region", "count"});
    const Body figure = read_figure(table, model);
    const std::vector<Vec3> places = place_crowd(table, figure.radius, model, start);
    for (std::size_t k = 0; k < places.size(); ++k) {
      Body& walker = start.bodies.emplace_back(figure);
      walker.name += "." + std::to_string(k + 1);
      walker.position += Vec3{places[k].x, places[k].y, 0};
    }
    model.gaits.emplace_back(read_gait(table, figure, model.library)).walkers = places.size();
  }
  if (!model.gaits.empty()) refuse_repeated_names(start.bodies);
}

void read_goals(const Table& scene, Model& model, const Start& start) {
  if (model.gaits.empty()) return;
  const BodyNames bodies(start.bodies);
  std::uint32_t index = 0;
  for (const char* kind : {"walker", "crowd"}) {
    for (const Field& field : scene.entries_of(kind)) {
      if (const auto goal = Table(field).find("goal"))
        read_goal(*goal, model, bodies, index, model.gaits[index]);
      ++index;
    }
  }
}

}  // namespace trundle
