#include "solvers/steps/surface_contacts.hpp"

#include <algorithm>

#include "core/prefetch.hpp"
#include "solvers/steps/follow.hpp"
#include "solvers/steps/lasting_contacts.hpp"

namespace trundle {
namespace {

[[gnu::noinline]] std::vector<SurfaceTouch>& touches_of_this_thread() {
  thread_local std::vector<SurfaceTouch> touches;
  return touches;
}

// With a body, the sphere is its pad. Only contacts that may be reported as impacts keep a log.
TRUNDLE_INLINE void press(const StepContext& context, const Sphere& sphere, const RigidBody* body,
                          bool keeps_log, LoggedContact& contact) {
  const SurfaceBody& surface = context.surfaces.placements()[contact.surface];
  const PairLaw& pair = context.model.materials.pair(sphere.material, surface.material);
  Turning turning{pair.law.rolling_friction, sphere.radius};
  if (body != nullptr) {
    turning.rolling_friction = body->rolling_friction(pair);
    if (!contact.persistent)
      turning.widest_twisting_lever =
          widest_twisting_lever(sphere.inverse_mass, body->inverse_inertia_about(contact.normal));
  } else if (pair.keys.rolling && pair.keys.rolling->is_resistance) {
    turning.rolling_friction =
        laws::rolling_friction_from_resistance(pair.keys.rolling->value, sphere.inertia_ratio());
  }
  const bool is_new = contact.rate == 0;
  const double closing_speed = trundle::press(surface, context.clock, pair, turning, sphere, contact);
  if (const double weight = contact.weight; weight != 1) {
    contact.force = weighted(weight, contact.force);
    for (double* limit : {&contact.limits.sliding, &contact.limits.rolling, &contact.limits.twisting})
      *limit *= weight;
  }
  if (!keeps_log) return;
  if (is_new) contact.log.begin(context.clock, contact.depth, closing_speed);
  contact.log.record(contact.depth, contact.force.normal);
  if (!contact.seated) contact.log.trace(context.clock, contact.force.normal);
}

}  // namespace

double parting_speed(const StepContext& context, const Sphere& sphere, const SurfacePlace& place) {
  const auto [velocity, spin] =
      relative_motion(context.surfaces.placements()[place.surface], context.clock, sphere, place);
  return dot(velocity + cross(spin, place.offset), place.normal);
}

// A contact's history carries over from face to face, and from surface to surface.
[[gnu::noinline]] void SurfaceContacts::follow(std::span<const SurfaceTouch> touches,
                                               std::vector<LoggedContact>* ended) {
  follow_touches(contacts_, touches);
  for (std::size_t k = 0; k < touches.size(); ++k) contacts_[k].move_to(touches[k]);
  if (contacts_.size() == touches.size()) return;
  const auto first_ended = contacts_.begin() + std::ssize(touches);
  if (ended != nullptr) ended->insert(ended->end(), first_ended, contacts_.end());
  contacts_.erase(first_ended, contacts_.end());
}

// Most spheres are near one face, and touch it or not as they did. They need no lists.
inline bool SurfaceContacts::follow_lone_face(const Surfaces& surfaces, const Sphere& sphere,
                                              std::span<const Face> close) {
  if (close.size() != 1 || contacts_.size() > 1) return false;
  const SurfaceTouch touch = surfaces.nearest(close[0], sphere.position, sphere.radius);
  if (contacts_.empty()) return touch.depth <= 0;
  if (touch.depth <= 0 || likeness(contacts_[0], touch) <= kSameContact) return false;
  contacts_[0].move_to(touch);
  return true;
}

void SurfaceContacts::seat(const StepContext& context, const Sphere& sphere, const RigidBody* body,
                           std::uint32_t surface) {
  std::vector<SurfaceTouch> touches;
  context.surfaces.find_touches(
      sphere.position, body != nullptr ? body->shape() : Collider{nullptr, sphere.radius}, faces, touches);
  follow(touches, nullptr);
  for (LoggedContact& contact : contacts_) {
    contact.seated = contact.persistent = contact.surface == surface || contacts_.size() == 1;
  }
}

void SurfaceContacts::prefetch_contact() const {
  if (!contacts_.empty()) prefetch(std::span(&static_cast<const SurfaceContact&>(contacts_[0]), 1));
}

[[gnu::flatten]] StiffnessRate SurfaceContacts::touch(const StepContext& context, const Sphere& sphere,
                                                      std::span<const Face> close, Load& load,
                                                      std::vector<LoggedContact>* ended) {
  if (!follow_lone_face(context.surfaces, sphere, close)) {
    std::vector<SurfaceTouch>& touches = touches_of_this_thread();
    context.surfaces.find_touches(sphere.position, sphere.radius, close, touches);
    follow(touches, ended);
  }
  StiffnessRate stiffness_rate;
  for (LoggedContact& contact : contacts_) {
    press(context, sphere, nullptr, ended != nullptr, contact);
    load.add(contact.force, contact.normal, laws::arm(sphere.radius, contact.depth));
    stiffness_rate.include(contact.stiffness_rate());
  }
  return stiffness_rate;
}

StiffnessRate SurfaceContacts::touch(const StepContext& context, const Sphere& whole, RigidBody& body,
                                     Load& load, std::vector<LoggedContact>* ended) {
  std::vector<SurfaceTouch>& touches = touches_of_this_thread();
  context.surfaces.find_touches(whole.position, body.shape(), faces, touches);
  follow(touches, ended);
  StiffnessRate stiffness_rate;
  for (LoggedContact& contact : contacts_) {
    press(context, body.proxy_sphere(whole, contact.offset, contact.radius, contact.normal), &body,
          ended != nullptr, contact);
    body.add(contact.force, contact.normal, contact.lever(), load);
    stiffness_rate.include(contact.stiffness_rate());
  }
  return stiffness_rate;
}

bool SurfaceContacts::has_persistent() const {
  return std::ranges::any_of(contacts_, &LoggedContact::persistent);
}

[[gnu::flatten]] bool SurfaceContacts::resist(const StepContext& context, const Sphere& sphere, Load& load,
                                              Motion& next) {
  return resist_rigidly(context.surfaces.placements().data(), context.clock, sphere, std::span(contacts_),
                        load, next);
}

Ledger SurfaceContacts::power(const StepContext& context, const Sphere& sphere) const {
  Ledger power;
  for (const LoggedContact& contact : contacts_) {
    const SurfaceBody& surface = context.surfaces.placements()[contact.surface];
    if (surface.moves) power.add(power_of(surface, sphere, contact));
  }
  return power;
}

void SurfaceContacts::add_totals(const Model& model, const Sphere& sphere, Totals& totals) const {
  for (const LoggedContact& contact : contacts_) {
    const PairLaw& pair = model.materials.pair(sphere.material, model.surfaces[contact.surface].material);
    add_contact(pair.energy(contact.radius, contact.depth), contact.history, totals, contact.weight);
  }
}

void SurfaceContacts::add_surface_loads(const StepContext& context, const Sphere& sphere,
                                        std::span<SurfaceLoad> loads) const {
  for (const LoggedContact& contact : contacts_) {
    add_wrench(wrench_on(context.surfaces.placements()[contact.surface], sphere.position, contact),
               loads[contact.surface]);
  }
}

std::optional<std::uint32_t> SurfaceContacts::collapsed_into() const {
  for (const LoggedContact& contact : contacts_) {
    if (contact.stiffness_rate().collapsed) return contact.surface;
  }
  return std::nullopt;
}

}  // namespace trundle
