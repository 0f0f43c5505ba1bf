#include "setup/read_forces.hpp"

#include <fmt/format.h>

#include "core/suggest.hpp"
#include "setup/read_formula.hpp"
#include "systems/forces/spring_ends.hpp"

namespace trundle {
namespace {

using lang::Type;

constexpr Dimension kDashpot = dim::kForce / dim::kSpeed;

struct Scope {
  const Model& model;
  const BodyNames& bodies;
};

Selection read_selection(const Table& table, const Scope& scope) {
  Selection selection;
  const std::optional<Field> on = table.find("on");
  if (!on) return selection;
  for (const Field& item : on->is_list() ? on->list() : std::vector{*on}) {
    const std::string& name = item.text();
    const Body* ball = scope.bodies.find(name);
    const auto set = std::ranges::find(scope.model.grain_sets, name, &GrainSet::name);
    if (ball != nullptr) selection.ranges.emplace_back(ball->id, ball->id);
    if (set != scope.model.grain_sets.end()) {
      selection.ranges.emplace_back(set->first_id, set->last_id);
    } else if (ball == nullptr) {
      std::vector<std::string> names = scope.bodies.all();
      for (const GrainSet& other : scope.model.grain_sets) names.push_back(other.name);
      item.refuse(
          fmt::format("no body or grains are named {}; {}", quoted_text(name), suggestion(name, names)));
    }
  }
  if (selection.ranges.empty()) on->refuse("names nothing; leave it out to act on everything");
  std::ranges::sort(selection.ranges, {}, [](const auto& ids) { return std::pair(ids.second, ids.first); });
  return selection;
}

void read_fluid(const Table& table, laws::DragLaw& law) {
  const auto needed = [&](const char* key, Dimension dimension) {
    return table.get(key).number(dimension, Range::kPositive);
  };
  const bool is_stokes = law.kind == laws::DragKind::kStokes, is_newton = law.kind == laws::DragKind::kNewton;
  if (!is_newton) law.viscosity = needed("viscosity", dim::kPressure * dim::kTime);
  if (!is_stokes) law.density = needed("density", dim::kDensity);
  if (is_newton) {
    law.coefficient = table.number_if("coefficient", dim::kNone, Range::kNotNegative)
                          .value_or(laws::kSphereDragCoefficient);
  }
}

Drag read_drag(const Field& field, const Scope& scope) {
  constexpr double kDefaultMagnitude = 0.1;
  const Table table =
      field.table({"law", "magnitude", "viscosity", "density", "coefficient", "lift", "wind", "on"});
  Drag drag{field.origin(), read_selection(table, scope), {}, table.vector_or("wind", dim::kSpeed)};
  laws::DragLaw& law = drag.law;
  if (const auto name = table.find("law")) {
    law.kind = static_cast<laws::DragKind>(name->choice(kDragLawNames, "law"));
  }
  const bool is_newton = law.kind == laws::DragKind::kNewton;
  table.forbid({is_newton ? "viscosity" : "coefficient"},
               is_newton ? "plays no part in Newton's law" : "is for law = \"newton\"");
  const bool names_fluid =
      is_newton ? table.find("density") || table.find("coefficient") : table.find("viscosity").has_value();
  if (law.kind == laws::DragKind::kSchillerNaumann) {
    table.forbid({"magnitude"}, "this law takes the fluid's 'viscosity' and 'density' instead");
    read_fluid(table, law);
  } else if (names_fluid && !table.find("magnitude")) {
    read_fluid(table, law);
  } else {
    table.forbid({"viscosity", "coefficient"}, "give either 'magnitude' or the fluid's properties, not both");
    law.magnitude =
        table.number_if("magnitude", is_newton ? kDashpot / dim::kSpeed : kDashpot, Range::kNotNegative)
            .value_or(kDefaultMagnitude);
  }
  if (const auto lift = table.number_if("lift", dim::kNone)) {
    law.lift = *lift;
    law.density = table.get("density").number(dim::kDensity, Range::kPositive);
  } else if (law.density == 0 && law.viscosity == 0) {
    table.forbid({"density"}, "would have no effect: the drag is set by 'magnitude', and there is no 'lift'");
  }
  return drag;
}

// A vector of quantities becomes a formula too, so that the solvers know one kind of force.
lang::Formula read_vector_formula(const std::optional<Field>& field, Dimension dimension,
                                  const lang::Library& library) {
  static const std::vector<lang::Input> inputs{
      {"position", Type::vector(dim::kLength)}, {"velocity", Type::vector(dim::kSpeed)},
      {"spin", Type::vector(dim::kRate)},       {"mass", Type::scalar(dim::kMass)},
      {"radius", Type::scalar(dim::kLength)},   {"t", Type::scalar(dim::kTime)}};
  if (field && field->is_text()) return read_formula(*field, inputs, Type::vector(dimension), library);
  const Vec3 value = field ? field->vector(dimension) : Vec3{};
  return lang::compile_formula(fmt::format("vec({}, {}, {})", value.x, value.y, value.z), {}, "", inputs,
                               Type::vector(), library);
}

AppliedForce read_applied_force(const Field& field, const Scope& scope) {
  const Table table = field.table({"force", "torque", "on", "from", "until"});
  if (!table.find("force") && !table.find("torque")) table.refuse("needs a 'force' or a 'torque'");
  AppliedForce force{
      field.origin(), read_selection(table, scope),
      lang::Formula::join({read_vector_formula(table.find("force"), dim::kForce, scope.model.library),
                           read_vector_formula(table.find("torque"), dim::kTorque, scope.model.library)})};
  std::vector<lang::Formula> slopes;
  slopes.reserve(AppliedForce::kMass);
  for (std::size_t slot = 0; slot < AppliedForce::kMass; ++slot)
    slopes.push_back(force.formula.derivative(slot));
  force.slopes = lang::Formula::join(slopes);
  force.from = table.number_if("from", dim::kTime).value_or(force.from);
  force.until = table.number_if("until", dim::kTime).value_or(force.until);
  if (force.until <= force.from) table.get("until").refuse("must be later than 'from'");
  return force;
}

PairForce read_pair_force(const Field& field, const Scope& scope) {
  const Table table = field.table({"force", "cutoff", "on"});
  const Type length = Type::scalar(dim::kLength), mass = Type::scalar(dim::kMass);
  const lang::Formula force = read_formula(
      table.get("force"),
      {{"distance", length}, {"mass1", mass}, {"mass2", mass}, {"radius1", length}, {"radius2", length}},
      Type::scalar(dim::kForce), scope.model.library);
  const double cutoff = table.number_if("cutoff", dim::kLength, Range::kPositive).value_or(kInfinity);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const double period = scope.model.world.cell.period[axis]; period > 0 && cutoff > 0.5 * period) {
      table.refuse(fmt::format("needs a 'cutoff' of at most {}, half of the periodic cell",
                               si_text(0.5 * period, dim::kLength)));
    }
  }
  return {field.origin(), read_selection(table, scope),
          lang::Formula::join({force, force.derivative(PairForce::kDistance)}), cutoff};
}

// In the body's own frame or, with no body, in the world's.
Vec3 read_anchor(const Field& field, const Body* body, const PeriodicCell& cell) {
  if (field.is_text()) {
    if (field.text() != "centre") field.refuse("must be a place, as [0, 0, \"1 m\"], or \"centre\"");
    if (body == nullptr) field.refuse("the world has no centre; give a place");
    return {};
  }
  const Vec3 place = field.vector(dim::kLength);
  if (body == nullptr) return place;
  const Vec3 lever = cell.shortest(place - body->position);
  if (length(lever) <= 1e-14 * length(place)) return {};
  if (body->gait) field.refuse("a walker is tied at its centre; give \"centre\"");
  if (body->inertia == Matrix3{} && !body->fixed)
    field.refuse("a point (radius 0) cannot turn, and so is tied at its centre; give \"centre\"");
  return rotate(inverse(body->rotation), lever);
}

}  // namespace

BodyNames::BodyNames(std::span<const Body> balls) {
  for (const Body& ball : balls) balls_.emplace(ball.name, &ball);
}

const Body* BodyNames::find(const std::string& name) const {
  const auto found = balls_.find(name);
  return found == balls_.end() ? nullptr : found->second;
}

const Body& BodyNames::get(const Field& name) const {
  if (const Body* ball = find(name.text())) return *ball;
  name.refuse(fmt::format("unknown body {}; {}", quoted_text(name.text()), suggestion(name.text(), all())));
}

const Body* BodyNames::get_or_world(const Field& name) const {
  return name.text() == "world" ? find("world") : &get(name);
}

std::vector<std::string> BodyNames::all() const {
  std::vector<std::string> names;
  names.reserve(balls_.size());
  for (const auto& [name, ball] : balls_) names.emplace_back(name);
  return names;
}

Spring read_spring(const Field& field, const std::function<const Body*(const Field&)>& body,
                   const World& world) {
  const Table table = field.table({"between", "anchors", "stiffness", "length", "damping", "breaks_at"});
  const std::vector<Field> between = table.get("between").list(2);
  const std::array bodies{body(between[0]), body(between[1])};
  if (bodies[0] == bodies[1]) table.get("between").refuse("must name two different bodies");
  Spring spring{.name = field.name(), .origin = field.origin()};
  const std::optional<Field> anchors = table.find("anchors");
  if (anchors && world.is_precise)
    anchors->refuse("in the precise solver a spring runs from centre to centre; tie it to a fixed ball");
  std::array<Vec3, 2> places;
  for (std::size_t k = 0; k < 2; ++k) {
    if (bodies[k] == nullptr && !anchors)
      between[k].refuse("a spring to the world needs 'anchors', to say where it is tied");
    spring.ends[k] = bodies[k] != nullptr ? bodies[k]->id : Spring::kWorld;
    if (anchors) spring.anchors[k] = read_anchor(anchors->list(2)[k], bodies[k], world.cell);
    places[k] = end_on(bodies[k], spring.anchors[k]).place;
  }
  const double distance = length(world.cell.shortest(places[1] - places[0]));
  spring.law = {table.get("stiffness").number(dim::kStiffness, Range::kNotNegative),
                table.number_if("length", dim::kLength, Range::kNotNegative).value_or(distance),
                table.number_if("damping", kDashpot, Range::kNotNegative).value_or(0)};
  spring.breaks_at = table.number_if("breaks_at", dim::kForce, Range::kPositive).value_or(kInfinity);
  return spring;
}

Forces read_forces(const Table& scene, const Model& model, Start& start) {
  const BodyNames bodies(start.bodies);
  const Scope scope{model, bodies};
  Forces forces;
  for (const Field& field : scene.entries_of("spring")) {
    forces.springs
        .emplace_back(read_spring(field, std::bind_front(&BodyNames::get_or_world, &bodies), model.world))
        .id = ++start.last_id;
  }
  for (const Field& field : scene.entries_of("drag")) forces.drags.push_back(read_drag(field, scope));
  for (const Field& field : scene.entries_of("force"))
    forces.applied.push_back(read_applied_force(field, scope));
  for (const Field& field : scene.entries_of("pair_force"))
    forces.pairs.push_back(read_pair_force(field, scope));
  return forces;
}

}  // namespace trundle
