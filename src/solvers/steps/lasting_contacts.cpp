// Rigid friction for one sphere on any number of surfaces.
#include <algorithm>

#include "solvers/steps/surface_contacts.hpp"

namespace trundle {
namespace {

constexpr int kSweeps = 4;

// How the surface will move under the sphere's centre, half a step from now.
Motion ground_motion(const StepContext& context, const Sphere& sphere, const SurfaceContact& contact) {
  if (!context.surfaces.moves(contact.surface)) return {};
  const Vec3 centre = sphere.position + contact.shift + (0.5 * context.clock.step()) * sphere.motion.velocity;
  return {context.surfaces.velocity(contact.surface, Surfaces::kAfter, centre, contact.normal),
          context.surfaces[contact.surface].motion.spin};
}

void apply_last_solution(const Sphere& sphere, const SurfaceContact& contact, double duration,
                         Motion& motion) {
  const double arm = laws::arm(sphere.radius, contact.depth);
  motion.velocity += (duration * sphere.inverse_mass) * contact.rigid_force;
  motion.spin += (duration * sphere.inverse_inertia) *
                 (contact.rigid_couple - arm * cross(contact.normal, contact.rigid_force));
}

bool solve(const StepContext& context, const Sphere& sphere, SurfaceContact& contact, Motion& motion) {
  const double kick = context.clock.kick();
  const Motion ground = ground_motion(context, sphere, contact);
  const Motion relative{motion.velocity - ground.velocity, motion.spin - ground.spin};
  const laws::RigidFriction<double> friction = laws::rigid_friction<double>(
      {1 / sphere.inverse_mass, 1 / sphere.inverse_inertia, laws::arm(sphere.radius, contact.depth)},
      contact.normal, relative,
      {kick * contact.limits.sliding, kick * contact.limits.rolling, kick * contact.limits.twisting});
  contact.rigid_force = (1 / kick) * friction.sliding;
  contact.rigid_couple = (1 / kick) * friction.couple;
  motion = {
      ground.velocity + dot(relative.velocity, contact.normal) * contact.normal + friction.left.velocity,
      ground.spin + friction.left.spin};
  return friction.stopped;
}

// Several contacts reach a standstill together only to within rounding of their impulses.
bool stopped_but_for_rounding(const StepContext& context, const Sphere& sphere, const SurfaceContact& contact,
                              Motion& motion) {
  const Motion ground = ground_motion(context, sphere, contact);
  const Vec3 along = tangential(motion.velocity - ground.velocity, contact.normal);
  const double rounding = 1e-13 * context.clock.kick() * sphere.inverse_mass * abs(contact.force.normal);
  if (length(along) + sphere.radius * length(motion.spin - ground.spin) > rounding) return false;
  motion = {ground.velocity + dot(motion.velocity - ground.velocity, contact.normal) * contact.normal,
            ground.spin};
  return true;
}

// The normal dashpot brings a stopped sphere to the depth that carries it as nearly as its coordinates can
// tell. What is left of its speed could not change their last bit, and is rounding too.
// The test leaves the dashpot out, so that a sphere which passes it once passes it at every later step.
void drop_rounding(const StepContext& context, const Sphere& sphere, const SurfaceContact& contact,
                   Motion& motion) {
  if (context.surfaces.moves(contact.surface)) return;
  const Vec3 &n = contact.normal, &at = sphere.position;
  const double last_bit = 0x1p-51 * (abs(n.x * at.x) + abs(n.y * at.y) + abs(n.z * at.z) + sphere.radius);
  const double speed = dot(motion.velocity, n);
  const double from_dashpot =
      context.clock.kick() * sphere.inverse_mass * (contact.force.normal - contact.force.elastic);
  const double gain = speed - dot(sphere.motion.velocity, n) - from_dashpot;
  // The strongest dashpot slows the last creep to under a bit a step from four times as far off.
  if (abs(speed) * context.clock.step() <= last_bit && abs(gain) <= 4 * last_bit * contact.rate)
    motion.velocity = {};
}

// A sphere that is wedged with friction at its limit creeps toward a balance that its coordinates are too
// coarse to reach. It takes more to start it than to stop it, because stopping takes the dashpots' force
// away.
bool stopped_in_wedge(const StepContext& context, const Sphere& sphere, const SurfaceContact& contact,
                      Motion& motion) {
  if (context.surfaces.moves(contact.surface)) return false;
  const double last_bit = 0x1p-51 * (length(sphere.position) + sphere.radius);
  const double speed = length(motion.velocity) + sphere.radius * length(motion.spin);
  if (speed * context.clock.step() > last_bit) return false;
  const double gain = length(motion.velocity - sphere.motion.velocity) +
                      sphere.radius * length(motion.spin - sphere.motion.spin);
  if (gain > (sphere.motion.velocity == Vec3{} ? 16 : 1) * last_bit * contact.rate) return false;
  motion = {};
  return true;
}

}  // namespace

bool SurfaceContacts::resist(const StepContext& context, const Sphere& sphere, Load& load, Motion& next) {
  const double kick = context.clock.kick();
  const bool several = std::ranges::count_if(contacts_, &SurfaceContact::lasting) > 1;
  for (const SurfaceContact& contact : contacts_) {
    if (several && contact.lasting) apply_last_solution(sphere, contact, kick, next);
  }
  bool stopped = false;
  const SurfaceContact* last = nullptr;
  for (int sweep = 0; sweep < (several ? kSweeps : 1); ++sweep) {
    for (SurfaceContact& contact : contacts_) {
      if (!contact.lasting) continue;
      if (several) apply_last_solution(sphere, contact, -kick, next);
      stopped = solve(context, sphere, contact, next);
      last = &contact;
    }
  }
  if (last == nullptr) return false;
  if (several && !stopped) stopped = stopped_but_for_rounding(context, sphere, *last, next);
  if (several && stopped_in_wedge(context, sphere, *last, next)) stopped = true;
  if (stopped) drop_rounding(context, sphere, *last, next);
  for (SurfaceContact& contact : contacts_) {
    if (!contact.lasting) continue;
    contact.force.lossy += contact.rigid_force;
    contact.force.couple = contact.rigid_couple;
    load.add({0, 0, contact.rigid_force, contact.rigid_couple}, contact.normal,
             laws::arm(sphere.radius, contact.depth));
  }
  return stopped;
}

}  // namespace trundle
