#include <algorithm>
#include <map>

#include "setup/holding.hpp"
#include "setup/read_body.hpp"
#include "setup/read_mass.hpp"
#include "setup/read_solid.hpp"
#include "setup/readers.hpp"
#include "setup/seating.hpp"

namespace trundle {
namespace {

// Whether the spin is given, and the velocity follows from it.
bool rolls_by_spin(const Table& table) {
  const bool has_spin = table.find("spin").has_value();
  if (has_spin && table.find("velocity")) {
    table.get("rolling").refuse("completes 'velocity' or 'spin' from the other, so give only one of them");
  }
  return has_spin;
}

void put_on_body(const Table& table, const Body& carrier, const Model& model, Body& ball) {
  const Field on = table.get("on");
  if (carrier.radius == 0 || !ball.can_touch(carrier)) on.refuse("it cannot touch " + carrier.title());
  const std::optional<Seat> seat = seat_on_body(ball, carrier, model);
  if (!seat) {
    on.refuse("it finds no place where " + carrier.title() +
              " carries it; is its position over that, and are the materials stiff enough?");
  }
  if (!table.flag_or("rolling", false)) return;
  const Vec3 lever = ball.position - seat->arm * seat->normal - carrier.position;
  complete_rolling(ball, carrier.velocity + cross(carrier.spin, lever), *seat, rolls_by_spin(table));
}

void read_seat(const Table& table, const Surroundings& around, Body& ball) {
  const Model& model = around.model;
  const double time = around.time;
  const bool rolling = table.flag_or("rolling", false);
  const std::optional<Field> on = table.find("on");
  if (!on) {
    if (rolling) table.get("rolling").refuse("needs 'on', the surface or body to roll on");
    return;
  }
  std::vector<std::string> names(model.surfaces.size());
  std::ranges::transform(model.surfaces, names.begin(), &Surface::name);
  for (const Body& body : around.bodies) names.push_back(body.name);
  const std::size_t choice = on->choice(names, "surface or body");
  if (choice >= model.surfaces.size())
    return put_on_body(table, around.bodies[choice - model.surfaces.size()], model, ball);
  ball.seat = static_cast<std::uint32_t>(choice);
  const Surface& surface = model.surfaces[*ball.seat];
  if (!surface.period.holds(time)) table.get("on").refuse("that surface is not there at this time");
  if (surface.holds) return hold_ball(table, surface, ball);
  const std::optional<Seat> seat =
      ball.solid ? seat_body(ball, surface, model, time) : seat_ball(ball, surface, model, time);
  if (!seat) {
    on->refuse(ball.solid ? "the body finds no place where this surface carries it; is there room, and is "
                            "its material stiff enough?"
                          : "the ball would sink by over half its radius under its own weight; is its "
                            "material too soft?");
  }
  if (!rolling) return;
  const Vec3 ground =
      surface.motion.velocity_at(time, ball.position - seat->arm * seat->normal, seat->normal);
  complete_rolling(ball, ground, *seat, rolls_by_spin(table));
}

void read_rail(const Table& table, Body& ball) {
  const std::optional<Field> field = table.find("rail");
  if (!field) return;
  if (ball.fixed) field->refuse("what is fixed cannot move along a rail");
  const Table rail = field->table({"axis", "stiffness", "damping", "offset"});
  const Vec3 axis = rail.get("axis").direction();
  ball.rail = {axis, ball.position + rail.number_if("offset", dim::kLength).value_or(0) * axis,
               rail.number_if("stiffness", dim::kStiffness, Range::kNotNegative).value_or(0),
               rail.number_if("damping", dim::kMass / dim::kTime, Range::kNotNegative).value_or(0)};
  if (ball.spin != Vec3{})
    field->refuse("a rail keeps it from turning, so it cannot have a spin or be rolling");
  if (length(tangential(ball.velocity, axis)) > 1e-6 * length(ball.velocity)) {
    table.get("velocity").refuse("must lie along the rail's axis");
  }
}

Table table_with(const Field& field, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"material", "mass", "centre_of_mass", "inertia", "load", "position", "velocity",
                           "spin", "rotation", "fixed", "on", "rolling", "rail", "group"});
  return field.table(keys);
}

// Completes a ball or body that has only its shape so far.
Body read_common_keys(const Table& table, const Surroundings& around, Body ball) {
  const Model& model = around.model;
  ball.name = table.name();
  ball.origin = table.origin();
  ball.material = material_of(table, model.materials, Materials::kPlain);
  // A material that no part is made of must have no say in the run.
  const auto is_of_own = [&](const BodyPart& part) {
    return part.material.value_or(ball.material) == ball.material;
  };
  if (ball.solid && std::ranges::none_of(ball.solid->parts(), is_of_own))
    ball.material = *ball.solid->parts()[0].material;
  ball.fixed = table.flag_or("fixed", false);
  ball.position = table.vector_or("position", dim::kLength);
  ball.velocity = table.vector_or("velocity", dim::kSpeed);
  ball.spin = table.vector_or("spin", dim::kRate);
  if (const auto rotation = table.find("rotation")) ball.rotation = rotation->rotation();
  if (const auto group = table.find("group")) ball.group = group->text();
  read_mass(table, model.materials, ball);
  read_seat(table, around, ball);
  read_rail(table, ball);
  if (ball.fixed && (ball.velocity != Vec3{} || ball.spin != Vec3{})) {
    table.get("fixed").refuse(
        ball.solid ? "a fixed body cannot move; for a shape on a given path, use a [surface]"
                   : "a fixed ball cannot move; for a sphere on a given path, use a [surface]");
  }
  return ball;
}

// For each of the fields, the one that it is `on`, if that is no surface.
std::vector<std::optional<std::size_t>> find_carriers(const std::vector<Field>& fields, const Model& model) {
  std::map<std::string, std::size_t> places;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    if (!places.emplace(fields[k].name(), k).second) fields[k].refuse("a ball already has this name");
  }
  for (const Surface& surface : model.surfaces) places.erase(surface.name);
  std::vector<std::optional<std::size_t>> carriers(fields.size());
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const std::optional<Field> on = fields[k].is_table() ? Table(fields[k]).find("on") : std::nullopt;
    if (on && places.contains(on->text())) carriers[k] = places[on->text()];
  }
  return carriers;
}

}  // namespace

Body read_ball(const Field& field, const Surroundings& around) {
  const Table table = table_with(field, {"radius"});
  return read_common_keys(table, around,
                          {.radius = table.get("radius").number(dim::kLength, Range::kNotNegative)});
}

Body read_body(const Field& field, const Surroundings& around) {
  const Table table = table_with(field, solid_keys());
  const std::shared_ptr<const BodyShape> solid = read_solid(table, around.model, around.files);
  return read_common_keys(table, around, {.solid = solid, .radius = solid ? solid->radius() : 0});
}

std::vector<Body> read_bodies(const Table& scene, const Model& model, InputFiles& files) {
  std::vector<Field> fields = scene.entries_of("ball");
  const std::size_t balls = fields.size();
  for (const Field& field : scene.entries_of("body")) fields.push_back(field);
  const std::vector<std::optional<std::size_t>> carriers = find_carriers(fields, model);
  std::vector<Body> bodies(fields.size());
  std::vector<bool> is_read(fields.size());
  std::vector<std::size_t> stack;
  for (std::size_t top = 0; top < fields.size(); ++top) {
    for (std::optional<std::size_t> k = top; k && !is_read[*k]; k = carriers[*k]) {
      if (stack.size() == fields.size())
        Table(fields[*k]).get("on").refuse("it would stand on itself, or on something that stands on it");
      stack.push_back(*k);
    }
    for (; !stack.empty(); stack.pop_back()) {
      const std::size_t k = stack.back();
      const Surroundings around{model, files, 0,
                                std::span(bodies).subspan(carriers[k].value_or(0), carriers[k] ? 1 : 0)};
      bodies[k] = k < balls ? read_ball(fields[k], around) : read_body(fields[k], around);
      is_read[k] = true;
    }
  }
  return bodies;
}

}  // namespace trundle
