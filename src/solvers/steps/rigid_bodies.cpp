#include "solvers/steps/rigid_bodies.hpp"

#include "solvers/rigid/showing.hpp"

namespace trundle {

void RigidBodies::restart() {
  dynamics_.restart();
  if (model_.joints.empty()) return;
  // Joints may change the velocities, on which the loads depend.
  dynamics_.settle();
  Bodies& bodies = state_.bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i)
    rigid::show_motion(state_.rigid.movers[i], bodies.all[i], bodies.dynamics[i]);
}

void RigidBodies::resume() {
  dynamics_.resume();
  rigid::show_joints(model_, state_.rigid.joints, state_.joints);
}

// A push holds for a whole step, where leapfrog would change it half way. The jolt makes up for that, so that
// no energy is gained.
void RigidBodies::take_loads() {
  Bodies& bodies = state_.bodies;
  const Clock& clock = state_.clock;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies.all[i];
    rigid::Mover& mover = state_.rigid.movers[i];
    if (body.fixed) continue;
    const Load& load = bodies.load(i);
    const Vec3 force = load.elastic + load.lossy;
    Vec3 torque = load.torque - cross(rotate(body.rotation, body.centre_of_mass), force);
    if (const RigidBody* shaped = bodies.rigid(i)) torque += shaped->elastic_torque();
    if (force != mover.push.force || torque != mover.push.torque) mover.is_asleep = false;
    mover.jolt = {clock.lag() * (force - mover.push.force), clock.lag() * (torque - mover.push.torque)};
    mover.push = {force, torque};
  }
  if (clock.lag() == 0) dynamics_.settle();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies.all[i];
    const rigid::Mover& mover = state_.rigid.movers[i];
    const Vec3 lever = rotate(body.rotation, body.centre_of_mass);
    const auto of_centre = [&](const Motion& motion) {
      return Motion{motion.velocity - cross(motion.spin, lever), motion.spin};
    };
    // Reports look between the lagging velocities and these.
    bodies.dynamics[i].next =
        clock.lag() > 0 ? between({body.velocity, body.spin}, of_centre(mover.motion), 1 / clock.share())
                        : of_centre({mover.motion.velocity + clock.kick() * mover.acceleration.velocity,
                                     mover.motion.spin + clock.kick() * mover.acceleration.spin});
  }
  dynamics_.show_forces(state_.rigid);
}

Speeds RigidBodies::move() {
  Bodies& bodies = state_.bodies;
  rigid::Progress& progress = state_.rigid;
  const Clock& clock = state_.clock;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    BodyDynamics& own = bodies.dynamics[i];
    state_.ledger.dissipated += own.load.loss(bodies.sphere(i).motion, own.next, clock.kick());
  }
  progress.ledger = {};
  progress.time = clock.time();
  dynamics_.move(progress, clock.time() + clock.step(), impacts_);
  state_.ledger.add(progress.ledger);
  state_.loads.keep_ahead();
  std::ranges::move(std::exchange(impacts_, {}), std::back_inserter(state_.impacts));
  Speeds speeds;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Body& body = bodies.all[i];
    rigid::Mover& mover = progress.movers[i];
    const Vec3 start = body.position;
    if (body.gait) {  // Its feet keep it level.
      mover.position.z = start.z;
      mover.motion.velocity.z = mover.motion.spin.x = mover.motion.spin.y = 0;
    }
    rigid::show_motion(mover, body, bodies.dynamics[i]);
    if (RigidBody* shaped = bodies.rigid(i)) shaped->clear_elastic_torque();
    body.velocity = (body.position - start) / clock.step();
    body.spin = dynamics_.turn_of(i) / clock.step();
    if (body.radius == 0) continue;
    // Its outline meets grains faster than its centre does.
    const double speed = length(body.velocity) + (body.solid ? body.radius * length(body.spin) : 0);
    speeds.include(
        {{body.velocity - Vec3{speed - length(body.velocity), 0, 0}, body.velocity}, square(speed)});
  }
  return speeds;
}

}  // namespace trundle
