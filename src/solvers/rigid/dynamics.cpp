#include "solvers/rigid/dynamics.hpp"

#include <fmt/format.h>

#include "solvers/rigid/choice.hpp"
#include "solvers/rigid/joint_trees.hpp"
#include "solvers/rigid/showing.hpp"
#include "solvers/rigid/surface_impulses.hpp"
#include "systems/control.hpp"
#include "systems/drivers.hpp"
#include "trundle/errors.hpp"

namespace trundle::rigid {

namespace {

constexpr std::size_t kIslandsInBatch = 32;

// Those whose bodies are there and not all fixed, with their old states.
std::vector<JointState> joints_of(const Model& model, const Bodies& bodies,
                                  std::span<const JointState> before) {
  std::vector<JointState> joints;
  const auto key = [](const JointState& own) { return std::pair(own.is_rail, own.which); };
  const auto add = [&](const JointState& fresh) -> JointState& {
    const auto old = std::ranges::lower_bound(before, key(fresh), {}, key);
    return joints.emplace_back(old != before.end() && key(*old) == key(fresh) ? *old : fresh);
  };
  for (std::size_t k = 0; k < model.joints.all().size(); ++k) {
    const Joint& joint = model.joints.all()[k];
    if (is_whole(joint, bodies)) add({.which = k, .position = {joint.start}});
  }
  for (const Body& body : bodies.all) {
    if (!body.rail) continue;
    const Vec3 from_rest = dot(body.position - body.rail->rest, body.rail->axis) * body.rail->axis;
    add({.is_rail = true, .which = body.id}).rail_frame = {body.position - from_rest, body.rotation};
  }
  return joints;
}

Joint slider_for(const Body& body, const Rail& rail, const Pose& at_rest) {
  const Quaternion along = frame_along(rail.axis, {});
  return {.origin = body.origin,
          .type = JointType::kSlider,
          .sides = {JointSide{}, {JointSide::kBody, body.id}},
          .frames = {Pose{at_rest.position, along}, {{}, inverse(at_rest.rotation) * along}},
          .law = {.stiffness = rail.stiffness, .damping = rail.damping}};
}

// Of a body that is held at the joint's anchor, along or about its axis.
double mobility_in(const Joint& joint, std::size_t side, const Body& body) {
  if (joint.type == JointType::kSlider || joint.type == JointType::kFixed) return 1 / body.mass;
  const Pose& frame = joint.frames[side];
  const Vec3 axis = rotate(frame.rotation, Vec3{0, 0, 1});
  return 1 /
         dot(axis, (body.inertia + inertia_of_point(body.mass, frame.position - body.centre_of_mass)) * axis);
}

}  // namespace

void Dynamics::connect() {
  const Bodies& bodies = state_.bodies;
  traits_ = {bodies.all.begin(), bodies.all.end()};
  connections_.clear();
  rails_.clear();
  for (const JointState& state : state_.rigid.joints) {
    if (state.is_rail) {
      const Body& body = bodies.all[bodies.find(state.which).value()];
      rails_.push_back(slider_for(body, body.rail.value(), state.rail_frame));
    }
    Connection& own = connections_.emplace_back();
    const Joint& joint = *(own.joint = state.is_rail ? &rails_.back() : &model_.joints.all()[state.which]);
    for (std::size_t side = 0; side < 2; ++side) {
      if (joint.sides[side].kind != JointSide::kBody) continue;
      const std::uint32_t i = own.movers[side] = bodies.find(joint.sides[side].which).value();
      const Body& body = bodies.all[i];
      own.moves[side] = traits_[i].is_jointed = !body.fixed;
      if (body.fixed) continue;
      own.length =
          max(own.length, max(traits_[i].reach, length(joint.frames[side].position - body.centre_of_mass)));
      own.own_mobility += mobility_in(joint, side, body);
    }
    if (own.length == 0) own.length = 1;  // A point on a rail has no size.
    traits_[own.owner()].joints.push_back(static_cast<std::uint32_t>(connections_.size() - 1));
  }
  plant_trees(bodies.all, connections_, tree_order_);
}

void Dynamics::restart() {
  Progress& progress = state_.rigid;
  for (Body& body : state_.bodies.all) body.seat.reset();
  progress = {
      state_.clock.time(), state_.clock.count(),    movers_of(state_.bodies, std::move(progress.movers)),
      state_.ledger,       progress.reported_until, joints_of(model_, state_.bodies, progress.joints)};
  connect();
}

void Dynamics::resume() { connect(); }

Stage Dynamics::stage_of(Progress& progress) {
  if (Surfaces& surfaces = state_.surfaces; surfaces.vary()) {
    const double step = state_.stepping.plan.rigid_step;
    foresee_surfaces(model_, progress.time, progress.time + 2 * step, surfaces);
    surfaces.next_kink = first_kink(surfaces, progress.time, progress.time + step / kSurfaceTurn);
  }
  for (std::size_t i = 0; i < traits_.size(); ++i) {
    traits_[i].place(state_.bodies.all[i], progress.movers[i]);
    traits_[i].turn = {};
    traits_[i].is_driven = false;
  }
  const double end = model_.world.duration.value_or(kInfinity);
  for (std::size_t k = 0; k < connections_.size(); ++k) {
    const Joint& joint = *connections_[k].joint;
    const auto moves = [&](const JointSide& side) {
      return side.kind == JointSide::kSurface && state_.surfaces.bodies[side.which].moves;
    };
    const bool changes =
        joint.motor && !progress.joints[k].target &&
        !joint.motor->target.is_level_after(progress.time, progress.time < end ? end : kInfinity);
    if (changes || std::ranges::any_of(joint.sides, moves)) traits_[connections_[k].owner()].is_driven = true;
  }
  return {model_,          state_.surfaces, state_.bodies.all,
          progress.movers, traits_,         state_.stepping.plan.rigid_step,
          progress.steps,  connections_,    progress.joints};
}

void Dynamics::settle() {
  const Stage stage = stage_of(state_.rigid);
  partition_.build(stage, workers_);
  Outcome unused;
  for (std::size_t k = 0; k < partition_.size(); ++k)
    Island(stage, partition_[k], state_.rigid.time, unused).settle();
}

void Dynamics::move(Progress& progress, double end, std::vector<Impact>& impacts) {
  const Stage stage = stage_of(progress);
  partition_.build(stage, workers_);
  outcomes_.assign((partition_.size() + kIslandsInBatch - 1) / kIslandsInBatch, {});
  workers_.for_each(outcomes_.size(), [&](std::size_t batch) {
    for (std::size_t k = batch * kIslandsInBatch;
         k < std::min(partition_.size(), (batch + 1) * kIslandsInBatch); ++k)
      Island(stage, partition_[k], progress.time, outcomes_[batch]).advance(end - progress.time);
  });
  state_.loads.ahead = impulses_on_surfaces(stage, partition_, outcomes_, progress.time, end - progress.time);
  for (Outcome& outcome : outcomes_) {
    progress.ledger.add(outcome.ledger);
    std::ranges::move(outcome.impacts, std::back_inserter(impacts));
  }
  std::ranges::stable_sort(impacts, {}, &Impact::t_release);
  if (!std::isfinite(progress.ledger.dissipated))
    throw RunError(fmt::format("the run blew up at t = {:.6g} s: a velocity is not a number", progress.time));
  // What has slept through a change of the drives is settled again.
  for (Mover& mover : progress.movers) mover.is_settled = mover.is_settled || mover.is_asleep;
  progress.time = end;
  ++progress.steps;
}

void Dynamics::show_forces(const Progress& progress) {
  show_contacts(progress.movers, state_.bodies);
  show_joints(model_, progress.joints, state_.joints);
}

}  // namespace trundle::rigid
