#include "setup/solver_limits.hpp"

#include <fmt/format.h>

#include "collision/patch.hpp"

#include "state/flow.hpp"

namespace trundle {
namespace {

constexpr double kLeastTolerance = 1e-14, kMostTolerance = 1e-3;
constexpr std::array kPreciseTables{"world", "output", "constants", "material", "contact",   "surface",
                                    "ball",  "spring", "drag",      "force",    "pair_force"};

std::string not_precise(std::string_view what) {
  return fmt::format(
      "the precise solver does not take {}; for that, use world.solver = \"steps\", with no surface that "
      "holds",
      what);
}

Origin key_of(const Origin& table, std::string_view key) {
  return {table.where, fmt::format("{}.{}", table.key, key)};
}

bool some_surface_holds(const Table& scene) {
  return std::ranges::any_of(scene.entries_of("surface"), [](const Field& field) {
    return field.is_table() && Table(field).flag_or("hold", false);
  });
}

void read_precise_world(const Table& table, World& world) {
  table.forbid({"step"}, "the precise solver chooses its own steps; set world.tolerance instead");
  table.forbid({"periodic"}, not_precise("a periodic cell"));
  if (world.precision != Precision::kDouble) table.forbid({"precision"}, not_precise("mixed precision"));
  world.tolerance = table.number_if("tolerance", dim::kNone).value_or(world.tolerance);
  if (world.tolerance < kLeastTolerance || world.tolerance > kMostTolerance) {
    table.get("tolerance")
        .refuse(fmt::format("must be from {} to {}, but is {}", kLeastTolerance, kMostTolerance,
                            world.tolerance));
  }
}

// The soft-contact solver writes a row a step at most, but this one would write every row that is asked for.
void refuse_endless_rows(const Table& scene, const World& world) {
  constexpr double kMostRows = 1e9;
  const std::optional<Field> output = scene.find("output");
  const std::optional<Field> every =
      output && output->is_table() ? Table(*output).find("every") : std::nullopt;
  if (every && world.duration.value_or(0) > kMostRows * every->number(dim::kTime, Range::kPositive)) {
    every->refuse(fmt::format("asks for over {:g} rows in the duration", kMostRows));
  }
}

// `who` is the key that gives the radius.
void check_fit(const Surface& surface, double radius, const Origin& who) {
  const auto refuse_above = [&](double most, const std::string& where) {
    if (radius < most) return;
    who.refuse(fmt::format("{} is too large for surface {}: only a radius under {:.3g} m fits {}",
                           si_text(radius, dim::kLength), quoted_text(surface.name), most, where));
  };
  if (const auto* ground = std::get_if<TerrainShape>(&surface.shape)) {
    const TerrainSurvey::Hollow& hollow = ground->terrain->survey().hollow;
    refuse_above(hollow.radius, "its tightest hollow, at " + place_text(hollow.place));
  }
  if (const auto* bowl = std::get_if<SphereShape>(&surface.shape);
      bowl != nullptr && bowl->inside && surface.holds) {
    refuse_above(bowl->radius, "inside it");
  }
}

void check_fits(const Model& model, std::span<const Body> bodies, const Particles& grains) {
  for (const Surface& surface : model.surfaces) {
    if (!surface.holds && !std::holds_alternative<TerrainShape>(surface.shape)) continue;
    for (const Body& ball : bodies) {
      if (!ball.fixed && !ball.solid) check_fit(surface, ball.radius, key_of(ball.origin, "radius"));
    }
    for (const Source& source : model.sources) {
      if (!source.clump_shape)
        check_fit(surface, source.mix.most(), key_of(model.grain_sets[source.grain_set].origin, "radius"));
    }
    std::optional<std::size_t> largest;
    for (std::size_t i = 0; i < grains.size(); ++i) {
      if (!grains.is_fixed(i) && (!largest || grains.radius(i) > grains.radius(*largest))) largest = i;
    }
    if (largest)
      check_fit(surface, grains.radius(*largest),
                key_of(model.set_of_grain(grains.id[*largest]).origin, "radius"));
  }
}

// Elastic friction has a history that no differential equation describes.
template <class Other>
void refuse_friction(const Model& model, const Body& ball, const char* kind, const Other& other) {
  const PairLaw& pair = model.materials.pair(ball.material, other.material);
  const char* key = pair.law.friction > 0 ? "friction"
                    : pair.features.rolling
                        ? (pair.keys.rolling->is_resistance ? "rolling_resistance" : "rolling_friction")
                    : pair.features.twisting ? "twisting_friction"
                                             : nullptr;
  if (key == nullptr) return;
  key_of(ball.origin, "material")
      .refuse(fmt::format("the ball can hit {} {} with {} above 0, but in the precise solver only a surface "
                          "that holds a ball has friction. Set it to 0 "
                          "in a [material] or [contact] table (slip_damping can stand in for it), or use "
                          "world.solver = \"steps\"",
                          kind, quoted_text(other.name), key));
}

void check_precise_balls(const Model& model, std::span<const Body> bodies) {
  if (!model.forces.functions.empty()) refuse({}, not_precise("force functions"));
  if (model.materials.have_cohesion()) model.world.origin.refuse(not_precise("cohesion"));
  for (const Body& ball : bodies) {
    if (ball.solid || ball.is_shapeless()) ball.origin.refuse(not_precise("bodies"));
    if (ball.rail) key_of(ball.origin, "rail").refuse(not_precise("rails"));
    if (ball.radius == 0 || ball.fixed) continue;
    for (const Body& other : bodies) {
      if (&other != &ball && other.radius > 0) refuse_friction(model, ball, "ball", other);
    }
    for (std::size_t i = 0; i < model.surfaces.size(); ++i) {
      if (!model.surfaces[i].holds || ball.seat != i)
        refuse_friction(model, ball, "surface", model.surfaces[i]);
    }
  }
}

}  // namespace

void choose_solver(const Table& scene, World& world) {
  world.is_precise = some_surface_holds(scene);
  if (const std::optional<Field> field = scene.find("world")) {
    const Table table(*field);
    if (const auto solver = table.find("solver")) {
      const std::size_t choice = solver->choice({"steps", "precise", "rigid"}, "solver");
      world.is_precise = choice == 1;
      world.is_rigid = choice == 2;
    }
    if (world.is_precise) {
      read_precise_world(table, world);
    } else {
      table.forbid({"tolerance"},
                   "belongs to world.solver = \"precise\"; the soft-contact solver has world.step");
    }
  }
  if (!world.is_precise) return;
  refuse_endless_rows(scene, world);
  if (const auto output = scene.find("output");
      output && output->is_table() && Table(*output).flag_or("contacts", false))
    Table(*output).get("contacts").refuse(not_precise("contacts in frames"));
  for (const Field& field : scene.entries()) {
    if (std::ranges::count(kPreciseTables, field.name()) == 0)
      field.refuse(not_precise(fmt::format("[{}] tables", field.name())));
  }
}

void check_surface_for_solver(const Table& table, const Surface& surface, const World& world) {
  if (surface.holds && !world.is_precise) {
    table.get("hold").refuse(
        "only world.solver = \"precise\" holds balls; in the soft-contact solver friction does that, so "
        "leave this key out");
  }
  if (surface.holds && !has_patches(surface.shape))
    table.get("hold").refuse("only a plane, a sphere or a terrain can hold balls");
  if (!world.is_precise) return;
  if (std::holds_alternative<MeshShape>(surface.shape)) table.get("shape").refuse(not_precise("meshes"));
  const auto refuse_if = [&](bool moves, const char* key) {
    if (moves) table.get(key).refuse(not_precise("moving surfaces"));
  };
  refuse_if(!surface.motion.travel.rate().is_zero(), "velocity");
  refuse_if(!surface.motion.turn.rate().is_zero(), "spin");
  refuse_if(surface.motion.shakes(), "shake");
  refuse_if(surface.motion.has_belt(), "belt");
  refuse_if(surface.motion.servo.has_value(), "servo");
  table.forbid({"from", "until"}, not_precise("surfaces that appear or vanish"));
}

void check_spheres_for_solver(const Model& model, std::span<const Body> bodies, const Particles& grains) {
  check_fits(model, bodies, grains);
  check_fits(model, {}, grains_to_come(model));
  if (model.world.is_precise) check_precise_balls(model, bodies);
}

}  // namespace trundle
