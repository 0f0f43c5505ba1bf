#include "setup/read_joints.hpp"

#include <fmt/format.h>

#include "core/suggest.hpp"
#include "setup/read_forces.hpp"
#include "setup/read_schedule.hpp"
#include "solvers/rigid/joint_frames.hpp"

namespace trundle {

namespace {

// Null if it is no body, or has been removed.
const Body* body_of(const JointSide& side, std::span<const Body> bodies) {
  const auto found = std::ranges::lower_bound(bodies, side.which, {}, &Body::id);
  return side.kind == JointSide::kBody && found != bodies.end() && found->id == side.which ? &*found
                                                                                           : nullptr;
}

Pose pose_of(const JointSide& side, const Model& model, double time, std::span<const Body> bodies) {
  if (const Body* body = body_of(side, bodies)) return {body->position, body->rotation};
  return side.kind == JointSide::kSurface ? model.surfaces[side.which].motion.pose_at(time) : Pose{};
}

JointSide read_side(const Field& field, const Model& model, const BodyNames& bodies) {
  const std::string& name = field.text();
  const Body* body = bodies.find(name);
  const auto surface = std::ranges::find(model.surfaces, name, &Surface::name);
  const bool is_surface = surface != model.surfaces.end();
  if (int{body != nullptr} + int{is_surface} + int{name == "world"} > 1)
    field.refuse(fmt::format("more than one thing is named {}; rename one", quoted_text(name)));
  if (name == "world") return {};
  if (is_surface) {
    if (surface->period.from > 0 || surface->period.until < kInfinity)
      field.refuse("a surface that appears or vanishes cannot hold a joint");
    return {JointSide::kSurface, static_cast<std::uint64_t>(surface - model.surfaces.begin())};
  }
  if (body == nullptr) {
    std::vector<std::string> names = bodies.all();
    for (const Surface& other : model.surfaces) names.push_back(other.name);
    names.emplace_back("world");
    field.refuse(fmt::format("unknown body {}; {}", quoted_text(name), suggestion(name, names)));
  }
  if (body->gait) field.refuse("a walker cannot have a joint; tie it with a [spring]");
  if (!body->fixed && body->inertia == Matrix3{})
    field.refuse("a point (radius 0) cannot turn, and so cannot have a joint; give it a radius");
  return {JointSide::kBody, body->id};
}

void read_frames(const Table& table, const Model& model, std::span<const Body> bodies, Joint& joint) {
  const JointType type = joint.type;
  const Body* second = body_of(joint.sides[1], bodies);
  const bool turns = type != JointType::kSlider && type != JointType::kFixed;
  const bool has_axis = type != JointType::kBall && type != JointType::kFixed;
  if (!has_axis) table.forbid({"axis"}, "this kind of joint has no axis");
  const Vec3 anchor =
      turns ? table.get("anchor").vector(dim::kLength)
            : table.vector_or("anchor", dim::kLength,
                              pose_of(joint.sides[second != nullptr ? 1 : 0], model, 0, bodies).position);
  const Vec3 axis = has_axis ? table.get("axis").direction() : Vec3{0, 0, 1};
  const Vec3 other = type == JointType::kUniversal ? table.get("second_axis").direction() : Vec3{};
  const Quaternion along = rigid::frame_along(axis, other);
  if (type == JointType::kUniversal) {
    if (length(cross(axis, other)) < 0.01) table.get("second_axis").refuse("must not lie along 'axis'");
    joint.second_axis = rotate(inverse(along), other);
  }
  for (std::size_t k = 0; k < 2; ++k) {
    const Pose side = pose_of(joint.sides[k], model, 0, bodies);
    joint.frames[k] = {side.to_local(anchor), inverse(side.rotation) * along};
  }
}

JointLimits read_limits(const std::optional<Field>& field, Dimension unit, double start) {
  if (!field) return {};
  const std::vector<Field> ends = field->list(2);
  const JointLimits limits{ends[0].bound(unit), ends[1].bound(unit)};
  if (limits.low > limits.high) field->refuse("the low limit is above the high one");
  if (start < limits.low || start > limits.high) {
    field->refuse(fmt::format("the joint starts at {}, outside its limits. Give its 'position' at the start",
                              si_text(start, unit)));
  }
  return limits;
}

Motor read_motor(const Field& field, Dimension unit, const lang::Library& library) {
  constexpr double kUsualSpeed = 1, kUsualSpin = 10;
  const Table table = field.table({"speed", "position", "effort", "max_effort", "max_speed"});
  const std::array<std::pair<const char*, Dimension>, 3> kinds{
      {{"speed", unit / dim::kTime}, {"position", unit}, {"effort", dim::kTorque / unit}}};
  const auto is_given = [&](const auto& kind) { return table.find(kind.first).has_value(); };
  if (std::ranges::count_if(kinds, is_given) != 1)
    table.refuse("needs one of 'speed', 'position' and 'effort'");
  const auto* kind = std::ranges::find_if(kinds, is_given);
  Motor motor{static_cast<Motor::Kind>(kind - kinds.data()),
              read_schedule(table.get(kind->first), kind->second, library),
              table.number_if("max_effort", dim::kTorque / unit, Range::kNotNegative).value_or(kInfinity),
              table.number_if("max_speed", unit / dim::kTime, Range::kPositive)
                  .value_or(unit == dim::kLength ? kUsualSpeed : kUsualSpin)};
  if (motor.kind != Motor::kPosition)
    table.forbid({"max_speed"}, "is for a motor that is given a 'position'");
  return motor;
}

Joint read_joint(const Field& field, const Model& model, std::span<const Body> bodies,
                 const BodyNames& names) {
  const Table table = field.table({"type", "between", "anchor", "axis", "second_axis", "position", "limits",
                                   "second_limits", "friction", "damping", "stiffness", "rest", "motor"});
  const std::vector<Field> between = table.get("between").list(2);
  Joint joint{field.name(),
              field.origin(),
              static_cast<JointType>(table.get("type").choice(kJointTypeNames, "type")),
              {read_side(between[0], model, names), read_side(between[1], model, names)}};
  if (joint.sides[0] == joint.sides[1]) table.get("between").refuse("must name two different things");
  if (std::ranges::all_of(joint.sides, [&](const JointSide& side) {
        const Body* body = body_of(side, bodies);
        return body == nullptr || body->fixed;
      }))
    table.get("between").refuse("must name a ball or body that is free to move");
  if (joint.type != JointType::kUniversal)
    table.forbid({"second_axis", "second_limits"}, "is for a universal joint");
  if (joint.type == JointType::kFixed) table.forbid({"friction", "damping"}, "a fixed joint does not move");
  if (joint.type == JointType::kFixed || joint.type == JointType::kBall)
    table.forbid({"position", "limits", "stiffness", "rest", "motor"},
                 "is for a hinge, a slider or a universal joint");
  read_frames(table, model, bodies, joint);

  const Dimension unit = joint.type == JointType::kSlider ? dim::kLength : dim::kNone,
                  effort = dim::kTorque / unit;
  joint.start = table.number_if("position", unit).value_or(0);
  joint.limits = {read_limits(table.find("limits"), unit, joint.start),
                  read_limits(table.find("second_limits"), unit, 0)};
  joint.law = {table.number_if("stiffness", effort / unit, Range::kNotNegative).value_or(0),
               table.number_if("rest", unit).value_or(0),
               table.number_if("damping", effort * dim::kTime / unit, Range::kNotNegative).value_or(0),
               table.number_if("friction", effort, Range::kNotNegative).value_or(0)};
  if (const auto motor = table.find("motor")) joint.motor = read_motor(*motor, unit, model.library);
  return joint;
}

}  // namespace

Joints read_joints(const Table& scene, const Model& model, std::span<const Body> bodies) {
  const std::vector<Field> fields = scene.entries_of("joint");
  if (fields.empty()) return {};
  if (model.world.is_rigid == false) fields[0].refuse("joints need the rigid solver; leave out world.solver");
  const BodyNames names(bodies);
  std::vector<Joint> joints;
  joints.reserve(fields.size());
  for (const Field& field : fields) joints.push_back(read_joint(field, model, bodies, names));
  return Joints(std::move(joints));
}

void check_joints(const Model& model, double time, std::span<const Body> bodies) {
  constexpr double kMostMisfit = 2e-3;  // In radians, or as a share of the sides' sizes.
  for (const Joint& joint : model.joints.all()) {
    std::array<Pose, 2> frames;
    double size = 0;
    for (std::size_t k = 0; k < 2; ++k) {
      const Body* body = body_of(joint.sides[k], bodies);
      frames[k] = rigid::in_world(pose_of(joint.sides[k], model, time, bodies), joint.frames[k]);
      if (joint.sides[k].kind != JointSide::kBody) continue;
      size += body == nullptr ? kInfinity
                              : body->radius + length(joint.frames[k].position) +
                                    sqrt(trace(body->inertia) / max(body->mass, 1e-300));
    }
    if (size == kInfinity) continue;  // The joint has gone with its body.
    const double middle = 0.5 * (joint.limits[0].low + joint.limits[0].high);
    const rigid::Six at = rigid::place_joint(joint, frames, {std::isfinite(middle) ? middle : 0}).coordinates;
    const auto is_off = [&](std::size_t k, double miss) { return miss > kMostMisfit * (k < 3 ? size : 1); };
    if (std::ranges::any_of(rigid::locked_axes(joint.type),
                            [&](std::size_t k) { return is_off(k, abs(at[k])); }))
      joint.origin.refuse("its two sides have been moved apart; move all the bodies of a mechanism together");
    if (!std::isfinite(middle)) continue;
    const std::size_t k = rigid::free_axes(joint.type)[0];
    if (is_off(k, abs(at[k] - middle) - (joint.limits[0].high - middle)))
      joint.origin.refuse("its two sides have been moved beyond its limits");
  }
}

}  // namespace trundle
