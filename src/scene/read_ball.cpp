#include <algorithm>

#include "laws/friction_limits.hpp"
#include "scene/holding.hpp"
#include "scene/readers.hpp"
#include "scene/seating.hpp"

namespace trundle {
namespace {

void read_mass(const Table& table, const Materials& materials, Ball& ball) {
  if (ball.radius == 0) {
    if (!table.find("mass") && !ball.fixed) table.refuse("a point (radius 0) needs a 'mass'");
    table.forbid({"on", "spin", "inertia", "load"}, "a point (radius 0) neither touches nor turns");
  }
  ball.mass = table.number_if("mass", dim::kMass, Range::kPositive)
                  .value_or(materials[ball.material].density * sphere_volume(ball.radius));
  ball.inertia = diagonal(table.number_if("inertia", dim::kInertia, Range::kPositive)
                              .value_or(laws::kSolidInertiaRatio * ball.mass * square(ball.radius)));
}

void read_load(const Table& table, Ball& ball) {
  const std::optional<Field> field = table.find("load");
  if (!field) return;
  const Table load = field->table({"mass", "offset"});
  const double mass = load.get("mass").number(dim::kMass, Range::kNotNegative), total = ball.mass + mass;
  ball.load_offset = load.get("offset").vector(dim::kLength);
  const Vec3 lever = *ball.load_offset - ball.centre_of_mass;
  ball.inertia = ball.inertia + inertia_of_point(ball.mass * mass / total, lever);
  ball.centre_of_mass += (mass / total) * lever;
  ball.mass = total;
}

void read_seat(const Table& table, const Model& model, double time, Ball& ball) {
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
  if (surface.holds) return hold_ball(table, surface, ball);
  const Nearest seat = seat_ball(ball, surface, model, time);
  if (seat.distance < 0.5 * ball.radius) {
    on->refuse("the ball would sink by over half its radius under its own weight; is its material too soft?");
  }
  if (!rolling) return;
  const bool has_spin = table.find("spin").has_value();
  if (has_spin && table.find("velocity")) {
    table.get("rolling").refuse("completes 'velocity' or 'spin' from the other, so give only one of them");
  }
  complete_rolling(ball, surface, time, seat, has_spin);
}

}  // namespace

Ball read_ball(const Field& field, const Model& model, double time) {
  const Table table = field.table({"radius", "material", "mass", "inertia", "position", "velocity", "spin",
                                   "rotation", "fixed", "on", "rolling", "load"});
  Ball ball{.name = field.name(),
            .origin = field.origin(),
            .material = model.materials.of(table, Materials::kPlain),
            .radius = table.get("radius").number(dim::kLength, Range::kNotNegative),
            .fixed = table.flag_or("fixed", false),
            .position = table.vector_or("position", dim::kLength),
            .velocity = table.vector_or("velocity", dim::kSpeed),
            .spin = table.vector_or("spin", dim::kRate)};
  if (const auto rotation = table.find("rotation")) ball.rotation = rotation->rotation();
  read_mass(table, model.materials, ball);
  read_load(table, ball);
  read_seat(table, model, time, ball);
  if (ball.fixed && (ball.velocity != Vec3{} || ball.spin != Vec3{})) {
    table.get("fixed").refuse("a fixed ball cannot move; for a sphere on a given path, use a [surface]");
  }
  return ball;
}

}  // namespace trundle
