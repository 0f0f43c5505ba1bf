#include "solvers/rigid/showing.hpp"

#include "solvers/rigid/share_out.hpp"

namespace trundle::rigid {
namespace {

void show_patch(std::uint32_t i, const Mover& mover, const Patch& patch, Bodies& bodies) {
  const Vec3 centre_of_mass = mover.position - bodies.all[i].position;
  const auto on_surface = [&](const Point& point, const Vec3& friction, const Vec3& couple) {
    SurfaceContact& contact = bodies.dynamics[i].contacts.emplace_back();
    contact.normal = point.normal;
    contact.shift = patch.apart;
    contact.offset = centre_of_mass + point.lever;
    contact.surface = patch.other;
    contact.force = {point.force, point.force, friction, couple};
  };
  if (patch.on_surface)
    return share_out(patch, mover.contacts.of(patch), &Point::force, patch.friction, on_surface);

  BodyPair pair{.body = i,
                .other = patch.other,
                .ids = {mover.id, bodies.all[patch.other].id},
                .depth = std::numeric_limits<double>::min()};
  const auto on_body = [&](const Point& point, const Vec3& friction, const Vec3& /*couple*/) {
    const Vec3 force = point.force * point.normal + friction;
    pair.points.push_back(
        {centre_of_mass + point.lever, point.normal, 0, 1, patch.radius, patch.radius, {}, force});
  };
  share_out(patch, mover.contacts.of(patch), &Point::force, patch.friction, on_body);
  if (!pair.points.empty()) bodies.pairs.push_back(std::move(pair));
}

}  // namespace

std::vector<Mover> movers_of(const Bodies& bodies, std::vector<Mover> before) {
  std::vector<Mover> movers(bodies.size());
  for (Mover& old : before) {
    const std::optional<std::uint32_t> i = bodies.find(old.id);
    if (!i || bodies.all[*i].fixed) continue;
    Contacts& kept = movers[*i].contacts;
    kept.points = std::move(old.contacts.points);
    for (Patch patch : old.contacts.patches) {
      const auto other = patch.on_surface ? patch.other : bodies.find(before[patch.other].id);
      if (!other) continue;
      patch.other = *other;
      kept.patches.push_back(patch);
    }
  }
  for (std::size_t i = 0; i < movers.size(); ++i) {
    const Body& body = bodies.all[i];
    Mover& mover = movers[i];
    const Vec3 lever = rotate(body.rotation, body.centre_of_mass);
    mover.id = body.id;
    mover.position = body.position + lever;
    mover.rotation = body.rotation;
    if (!body.fixed) mover.motion = {body.velocity + cross(body.spin, lever), body.spin};
    mover.rest_since = bodies.dynamics[i].rest_since;
    mover.is_settled = body.fixed;
    if (body.fixed && !mover.rest_since) mover.rest_since = 0;
  }
  return movers;
}

void show_motion(const Mover& mover, Body& body, BodyDynamics& dynamics) {
  const Vec3 lever = rotate(mover.rotation, body.centre_of_mass);
  body.position = mover.position - lever;
  body.rotation = mover.rotation;
  body.velocity = mover.motion.velocity - cross(mover.motion.spin, lever);
  body.spin = mover.motion.spin;
  dynamics.next = {body.velocity, body.spin};
  dynamics.load = {};
  if (dynamics.rigid) dynamics.rigid->turn_to(body);
}

void show_contacts(std::span<const Mover> movers, Bodies& bodies) {
  std::erase_if(bodies.pairs, [](const BodyPair& pair) { return !pair.with_particle; });
  for (std::uint32_t i = 0; i < movers.size(); ++i) {
    const Mover& mover = movers[i];
    BodyDynamics& own = bodies.dynamics[i];
    own.rest_since = mover.rest_since;
    own.settled = mover.is_settled;
    own.contacts.clear();
    for (const Patch& patch : mover.contacts.patches) show_patch(i, mover, patch, bodies);
  }
}

void show_joints(const Model& model, std::span<const JointState> joints,
                 std::vector<JointReading>& readings) {
  readings.clear();
  for (const JointState& state : joints) {
    if (state.is_rail) break;
    const Joint& joint = model.joints.all()[state.which];
    const auto shown = [&](const std::array<double, 3>& own) {
      return joint.type == JointType::kBall ? std::hypot(own[0], own[1], own[2]) : own[0];
    };
    double energy = laws::joint_energy(joint.law, state.position[0]);
    if (joint.type == JointType::kUniversal) energy += laws::joint_energy(joint.law, state.position[1]);
    readings.push_back({state.which, shown(state.position), shown(state.speed), state.efforts[0].motor,
                        energy, state.reaction});
  }
}

}  // namespace trundle::rigid
