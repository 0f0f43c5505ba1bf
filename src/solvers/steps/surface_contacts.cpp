#include "solvers/steps/surface_contacts.hpp"

#include <algorithm>

#include "solvers/solver.hpp"
#include "solvers/steps/follow.hpp"

namespace trundle {
namespace {

// No bounce with a restitution of 0.05 or more takes this long, in radians of its own oscillation.
constexpr double kLastingAge = 4 * kPi;
// A triangle has no inside, so a centre must be caught just before it passes through.
constexpr double kCollapsedDepth = 0.9;

Vec3 contact_point(const Sphere& sphere, const SurfaceContact& contact) {
  return sphere.position + contact.shift + contact.lever();
}

// The velocity of the centre and the spin, relative to the surface, at the instant of the sphere's own
// velocity.
Motion relative_motion(const StepContext& context, const Sphere& sphere, const SurfacePlace& contact) {
  if (!context.surfaces.moves(contact.surface)) return sphere.motion;
  const Vec3 centre = sphere.position + contact.shift - context.clock.lag() * sphere.motion.velocity;
  return {sphere.motion.velocity -
              context.surfaces.velocity(contact.surface, Surfaces::kBefore, centre, contact.normal),
          sphere.motion.spin - context.surfaces[contact.surface].motion.spin};
}

laws::Touch<double> touch_of(const StepContext& context, const Sphere& sphere,
                             const SurfaceContact& contact) {
  const auto [velocity, spin] = relative_motion(context, sphere, contact);
  const Vec3& normal = contact.normal;
  const double parting = dot(velocity, normal);
  return {.normal = normal,
          .depth = contact.depth,
          .closing_speed = -parting,
          .slip = velocity - parting * normal + laws::arm(sphere.radius, contact.depth) * cross(normal, spin),
          .spin = spin,
          .radius = sphere.radius,
          .mass = 1 / sphere.inverse_mass,
          .twirl = context.clock.elapsed() * dot(sphere.motion.spin - 0.5 * spin, normal)};
}

// With a body, the sphere is its pad.
void press(const StepContext& context, const Sphere& sphere, const RigidBody* body, SurfaceContact& contact) {
  const PairLaw& pair =
      context.model.materials.pair(sphere.material, context.surfaces[contact.surface].material);
  const laws::Touch<double> touch = touch_of(context, sphere, contact);
  laws::NormalSpring<double> spring = pair.spring(touch.radius, touch.depth, touch.closing_speed);
  if (pair.features.cohesion) laws::add_cohesion(pair.law, touch, contact.seated ? 1 : contact.rate, spring);
  const double elapsed = context.clock.elapsed();
  if (contact.rate == 0) contact.log.begin(context.clock, touch.depth, touch.closing_speed);
  contact.rate = sqrt(spring.stiffness * sphere.inverse_mass);
  contact.age += contact.rate * elapsed;
  contact.lasting = contact.lasting || contact.age > kLastingAge;

  laws::ContactLaw<double> law = pair.law;
  if (body != nullptr) {
    law.rolling_friction = body->rolling_friction(pair);
  } else if (pair.keys.rolling && pair.keys.rolling->is_resistance) {
    law.rolling_friction =
        laws::rolling_friction_from_resistance(pair.keys.rolling->value, sphere.inertia_ratio());
  }
  if (contact.lasting) {
    contact.history = {.approach_speed =
                           laws::raised_approach_speed(contact.history.approach_speed, touch.closing_speed)};
    const auto normal = laws::normal_force(law, pair.features, touch, spring, contact.history.approach_speed);
    contact.force = laws::frictionless_contact(law, pair.features, touch, spring, normal);
    contact.limits = laws::friction_limits(law, pair.features, touch, normal.load);
  } else {
    const double lever = body != nullptr ? widest_twisting_lever(sphere.inverse_mass,
                                                                 body->inverse_inertia_about(touch.normal))
                                         : touch.radius;
    laws::soften_friction(sphere.inertia_ratio(), law, spring);
    contact.force = laws::elastic_contact(law, pair.features, touch, spring, lever, elapsed, contact.history);
  }
  if (const double weight = contact.weight; weight != 1) {
    contact.force = weighted(weight, contact.force);
    for (double* limit : {&contact.limits.sliding, &contact.limits.rolling, &contact.limits.twisting})
      *limit *= weight;
  }
  contact.log.record(touch.depth, contact.force.normal);
}

bool has_collapsed(const SurfaceContact& contact) { return contact.depth > kCollapsedDepth * contact.radius; }

}  // namespace

double parting_speed(const StepContext& context, const Sphere& sphere, const SurfacePlace& place) {
  const auto [velocity, spin] = relative_motion(context, sphere, place);
  return dot(velocity + cross(spin, place.offset), place.normal);
}

// A contact's history carries over from face to face, and from surface to surface.
void SurfaceContacts::follow(std::span<const SurfaceTouch> touches, std::vector<SurfaceContact>* ended) {
  follow_touches(contacts_, touches);
  for (std::size_t k = 0; k < touches.size(); ++k) {
    const SurfaceTouch& touch = touches[k];
    static_cast<SurfacePlace&>(contacts_[k]) = {touch.face->surface, touch.face->shift, touch.normal,
                                                touch.depth,         touch.radius,      touch.offset,
                                                touch.weight};
  }
  if (contacts_.size() == touches.size()) return;
  const auto first_ended = contacts_.begin() + std::ssize(touches);
  if (ended != nullptr) ended->insert(ended->end(), first_ended, contacts_.end());
  contacts_.erase(first_ended, contacts_.end());
}

void SurfaceContacts::seat(const StepContext& context, const Sphere& sphere, const RigidBody* body,
                           std::uint32_t surface) {
  std::vector<SurfaceTouch> touches;
  context.surfaces.find_touches(
      sphere.position, body != nullptr ? body->shape() : PlacedSolid{nullptr, sphere.radius}, faces, touches);
  follow(touches, nullptr);
  for (SurfaceContact& contact : contacts_) {
    contact.seated = contact.lasting = contact.surface == surface || contacts_.size() == 1;
  }
}

Strain SurfaceContacts::touch(const StepContext& context, const Sphere& sphere, Load& load,
                              std::vector<SurfaceContact>* ended) {
  thread_local std::vector<SurfaceTouch> touches;
  context.surfaces.find_touches(sphere.position, sphere.radius, faces, touches);
  follow(touches, ended);
  Strain strain;
  for (SurfaceContact& contact : contacts_) {
    press(context, sphere, nullptr, contact);
    if (ended != nullptr && !contact.seated) contact.log.trace(context.clock, contact.force.normal);
    load.add(contact.force, contact.normal, laws::arm(sphere.radius, contact.depth));
    strain.include({square(contact.rate), has_collapsed(contact)});
  }
  return strain;
}

Strain SurfaceContacts::touch(const StepContext& context, const Sphere& whole, RigidBody& body, Load& load,
                              std::vector<SurfaceContact>* ended) {
  thread_local std::vector<SurfaceTouch> touches;
  context.surfaces.find_touches(whole.position, body.shape(), faces, touches);
  follow(touches, ended);
  Strain strain;
  for (SurfaceContact& contact : contacts_) {
    press(context, body.pad(whole, contact.offset, contact.radius, contact.normal), &body, contact);
    if (ended != nullptr && !contact.seated) contact.log.trace(context.clock, contact.force.normal);
    body.add(contact.force, contact.normal, contact.lever(), load);
    strain.include({square(contact.rate), has_collapsed(contact)});
  }
  return strain;
}

bool SurfaceContacts::has_lasting() const { return std::ranges::any_of(contacts_, &SurfaceContact::lasting); }

Ledger SurfaceContacts::power(const StepContext& context, const Sphere& sphere) const {
  Ledger power;
  for (const SurfaceContact& contact : contacts_) {
    if (!context.surfaces.moves(contact.surface)) continue;
    const Vec3 velocity = context.surfaces.velocity(contact.surface, Surfaces::kNow,
                                                    contact_point(sphere, contact), contact.normal);
    const double lossy = dot(contact.force.lossy, velocity) +
                         dot(contact.force.couple, context.surfaces[contact.surface].motion.spin);
    power.add({lossy, lossy + contact.force.elastic * dot(contact.normal, velocity)});
  }
  return power;
}

void SurfaceContacts::add_totals(const Model& model, const Sphere& sphere, Totals& totals) const {
  for (const SurfaceContact& contact : contacts_) {
    const PairLaw& pair = model.materials.pair(sphere.material, model.surfaces[contact.surface].material);
    add_contact(pair.energy(contact.radius, contact.depth), contact.history, totals, contact.weight);
  }
}

void SurfaceContacts::add_surface_loads(const StepContext& context, const Sphere& sphere,
                                        std::span<SurfaceLoad> loads) const {
  for (const SurfaceContact& contact : contacts_) {
    const Vec3 force = contact.total_force();
    const Vec3 lever = contact_point(sphere, contact) - context.surfaces.pose(contact.surface).position;
    SurfaceLoad& load = loads[contact.surface];
    load.force = to_public(from_public(load.force) - force);
    load.torque = to_public(from_public(load.torque) - cross(lever, force) - contact.force.couple);
  }
}

std::optional<std::uint32_t> SurfaceContacts::collapsed_into() const {
  for (const SurfaceContact& contact : contacts_) {
    if (has_collapsed(contact)) return contact.surface;
  }
  return std::nullopt;
}

}  // namespace trundle
