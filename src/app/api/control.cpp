// The part of Simulation that deals with joints, held forces and contacts.
#include "systems/control.hpp"

#include <fmt/format.h>

#include "app/api/engine.hpp"
#include "app/api/given_state.hpp"
#include "core/suggest.hpp"

namespace trundle {
namespace {

const Joint& joint_of(JointId id, const Model& model, const State& state) {
  const auto index = static_cast<std::size_t>(id);
  if (index >= model.joints.all().size()) refuse({}, "this handle is of no joint of this simulation");
  const Joint& joint = model.joints.all()[index];
  if (!is_whole(joint, state.bodies))
    refuse({}, fmt::format("joint {} is gone: one of its bodies has been removed", quoted_text(joint.name)));
  return joint;
}

void check_load(const HeldLoad& load, const Body& body) {
  const auto refuse_if = [&](bool fails, const char* why) {
    if (fails) refuse({}, fmt::format("{}: {}", body.title(), why));
  };
  refuse_if(!is_finite(load.force) || !is_finite(load.torque), "the force and the torque must be finite");
  refuse_if(body.fixed && !load.is_zero(), "it is fixed, so a force or a torque would do nothing");
  refuse_if(body.inertia == Matrix3{} && load.torque != Vec3{},
            "a point (radius 0) cannot turn, and so takes no torque");
}

}  // namespace

std::vector<JointId> Simulation::joints() const {
  std::vector<JointId> ids;
  const std::vector<Joint>& all = engine_->model().joints.all();
  for (std::uint32_t k = 0; k < all.size(); ++k) {
    if (is_whole(all[k], engine_->state().bodies)) ids.push_back(JointId{k});
  }
  return ids;
}

JointId Simulation::find_joint(std::string_view name) const {
  const std::vector<Joint>& all = engine_->model().joints.all();
  if (const auto found = std::ranges::find(all, name, &Joint::name); found != all.end()) {
    const JointId id{static_cast<std::uint32_t>(found - all.begin())};
    joint_of(id, engine_->model(), engine_->state());
    return id;
  }
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Joint::name);
  refuse({}, fmt::format("unknown joint {}; {}", quoted_text(name), suggestion(name, names)));
}

JointState Simulation::joint(JointId id) const {
  const State& state = engine_->settled().state();
  const Joint& joint = joint_of(id, engine_->model(), state);
  const auto index = static_cast<std::size_t>(id);
  const JointReading& now = *std::ranges::lower_bound(state.joints, index, {}, &JointReading::joint);
  return {joint.name,
          kJointTypeNames[static_cast<std::size_t>(joint.type)],
          joint.motor ? kMotorKindNames[joint.motor->kind] : "",
          now.position,
          now.speed,
          now.effort,
          to_public(now.reaction.force),
          to_public(now.reaction.torque),
          joint.motor ? std::optional(motor_target(engine_->model(), state, index)) : std::nullopt};
}

void Simulation::set_target(JointId id, std::optional<double> target) {
  const Joint& joint = joint_of(id, engine_->model(), engine_->state());
  if (!joint.motor) {
    refuse({}, fmt::format("joint {} has no motor, and so takes no target. A hinge, a slider or a universal "
                           "joint gets one in the scene, as with motor = {{ speed = 0 }}",
                           quoted_text(joint.name)));
  }
  if (target && !std::isfinite(*target))
    refuse({}, fmt::format("joint {}: the target must be finite", quoted_text(joint.name)));
  const auto index = static_cast<std::size_t>(id);
  engine_->order([&](State& state) { order_target(index, target, state); });
  note_order("target", index, std::array{engine_->time(), target.value_or(kInfinity)},
             engine_->fingerprint());
}

BodyLoad Simulation::load(BodyId id) const {
  const HeldLoad held = held_load(engine_->state(), engine_->balls()[engine_->index_of(id)].id);
  return {to_public(held.force), to_public(held.torque)};
}

void Simulation::set_load(BodyId id, const BodyLoad& load) {
  const Body& body = engine_->balls()[engine_->index_of(id)];
  const HeldLoad held{from_public(load.force), from_public(load.torque)};
  check_load(held, body);
  engine_->order([&](State& state) { order_load(body.id, held, state); });
  const auto& [force, torque] = held;
  note_order("load", body.id,
             std::array{engine_->time(), force.x, force.y, force.z, torque.x, torque.y, torque.z},
             engine_->fingerprint());
}

std::vector<ContactState> Simulation::contacts() const {
  const ContactList all = contact_list(engine_->settled());
  std::vector<ContactState> contacts(all.size);
  for (std::size_t i = 0; i < all.size; ++i) {
    const ContactReport own = all.at(i);
    contacts[i] = {own.id,
                   own.with_surface ? 0 : own.other_id,
                   std::nullopt,
                   to_public(own.point),
                   to_public(own.normal),
                   to_public(own.force)};
    if (own.with_surface) contacts[i].surface = SurfaceId{static_cast<std::uint32_t>(own.other_id - 1)};
  }
  return contacts;
}

}  // namespace trundle
