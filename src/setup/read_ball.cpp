#include <algorithm>

#include "setup/holding.hpp"
#include "setup/read_body.hpp"
#include "setup/read_mass.hpp"
#include "setup/read_solid.hpp"
#include "setup/readers.hpp"
#include "setup/seating.hpp"

namespace trundle {
namespace {

void read_seat(const Table& table, const Model& model, double time, Body& ball) {
  const bool rolling = table.flag_or("rolling", false);
  const std::optional<Field> on = table.find("on");
  if (!on) {
    if (rolling) table.get("rolling").refuse("needs 'on', the surface to roll on");
    return;
  }
  std::vector<std::string> names(model.surfaces.size());
  std::ranges::transform(model.surfaces, names.begin(), &Surface::name);
  ball.seat = static_cast<std::uint32_t>(on->choice(names, "surface"));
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
  const bool has_spin = table.find("spin").has_value();
  if (has_spin && table.find("velocity")) {
    table.get("rolling").refuse("completes 'velocity' or 'spin' from the other, so give only one of them");
  }
  complete_rolling(ball, surface, time, *seat, has_spin);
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
Body read_common_keys(const Table& table, const Model& model, double time, Body ball) {
  ball.name = table.name();
  ball.origin = table.origin();
  ball.material = material_of(table, model.materials, Materials::kPlain);
  ball.fixed = table.flag_or("fixed", false);
  ball.position = table.vector_or("position", dim::kLength);
  ball.velocity = table.vector_or("velocity", dim::kSpeed);
  ball.spin = table.vector_or("spin", dim::kRate);
  if (const auto rotation = table.find("rotation")) ball.rotation = rotation->rotation();
  if (const auto group = table.find("group")) ball.group = group->text();
  read_mass(table, model.materials, ball);
  read_seat(table, model, time, ball);
  read_rail(table, ball);
  if (ball.fixed && (ball.velocity != Vec3{} || ball.spin != Vec3{})) {
    table.get("fixed").refuse(
        ball.solid ? "a fixed body cannot move; for a shape on a given path, use a [surface]"
                   : "a fixed ball cannot move; for a sphere on a given path, use a [surface]");
  }
  return ball;
}

}  // namespace

Body read_ball(const Field& field, const Model& model, double time) {
  const Table table = table_with(field, {"radius"});
  return read_common_keys(table, model, time,
                          {.radius = table.get("radius").number(dim::kLength, Range::kNotNegative)});
}

Body read_body(const Field& field, const Model& model, double time) {
  const Table table = table_with(field, {"shape", "size", "radius", "length", "spheres"});
  const std::shared_ptr<const BodyShape> solid = read_solid(table);
  return read_common_keys(table, model, time, {.solid = solid, .radius = solid->radius()});
}

void read_bodies(const Table& scene, const Model& model, std::vector<Body>& bodies) {
  const std::optional<Field> of_balls = scene.find("ball");
  for (const Field& field : scene.entries_of("body")) {
    if (of_balls && Table(*of_balls).find(field.name())) field.refuse("a ball already has this name");
    bodies.push_back(read_body(field, model, 0));
  }
}

}  // namespace trundle
