#include "systems/control.hpp"

#include <algorithm>

namespace trundle {
namespace {

// Null if it has gone with its body, or the solver has yet to take it up.
template <class AnyState>
auto* joint_state_in(AnyState& state, std::uint64_t joint) {
  auto& joints = state.rigid.joints;
  const auto key = [](const rigid::JointState& own) { return std::pair(own.is_rail, own.which); };
  const auto found = std::ranges::lower_bound(joints, std::pair(false, joint), {}, key);
  return found != joints.end() && key(*found) == std::pair(false, joint) ? &*found : nullptr;
}

HeldLoad acting_load(const Control& control, std::uint64_t body) {
  const auto found = control.loads.find(body);
  return found != control.loads.end() ? found->second : HeldLoad{};
}

std::optional<double> acting_target(const State& state, std::size_t joint) {
  const rigid::JointState* own = joint_state_in(state, joint);
  return own != nullptr ? own->target : std::nullopt;
}

void wake_body(std::uint64_t id, State& state) {
  const std::optional<std::uint32_t> i = state.bodies.find(id);
  if (!i || state.bodies.all[*i].fixed) return;
  state.bodies.dynamics[*i].settled = false;
  if (state.stepping.plan.rigid_step == 0) return;
  rigid::Mover& mover = state.rigid.movers[*i];
  mover.is_asleep = mover.is_settled = false;
}

}  // namespace

HeldLoad held_load(const State& state, std::uint64_t body) {
  const auto ordered = state.control.new_loads.find(body);
  return ordered != state.control.new_loads.end() ? ordered->second : acting_load(state.control, body);
}

double motor_target(const Model& model, const State& state, std::size_t joint) {
  const auto ordered = state.control.new_targets.find(joint);
  const std::optional<double> given =
      ordered != state.control.new_targets.end() ? ordered->second : acting_target(state, joint);
  return given ? *given : model.joints.all()[joint].motor->target.at(state.clock.time());
}

void order_load(std::uint64_t body, const HeldLoad& load, State& state) {
  const HeldLoad acting = acting_load(state.control, body);
  state.control.new_loads.erase(body);
  if (load.force != acting.force || load.torque != acting.torque) state.control.new_loads[body] = load;
}

void order_target(std::size_t joint, std::optional<double> target, State& state) {
  state.control.new_targets.erase(joint);
  if (target != acting_target(state, joint)) state.control.new_targets[joint] = target;
}

void carry_out_orders(const Model& model, State& state) {
  Control& control = state.control;
  // A load that has become zero is kept, so that the solvers take back the old one.
  for (const auto& [body, load] : std::exchange(control.new_loads, {})) {
    control.loads[body] = load;
    wake_body(body, state);
  }
  std::erase_if(control.loads, [&](const auto& held) { return !state.bodies.find(held.first); });
  for (const auto& [joint, target] : std::exchange(control.new_targets, {})) {
    rigid::JointState* own = joint_state_in(state, joint);
    if (own == nullptr) continue;
    own->target = target;
    for (const JointSide& side : model.joints.all()[joint].sides) {
      if (side.kind == JointSide::kBody) wake_body(side.which, state);
    }
  }
  state.resting = {};
}

bool is_whole(const Joint& joint, const Bodies& bodies) {
  return std::ranges::all_of(joint.sides, [&](const JointSide& side) {
    return side.kind != JointSide::kBody || bodies.find(side.which);
  });
}

}  // namespace trundle
