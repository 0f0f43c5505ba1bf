#include "solvers/steps/body_surfaces.hpp"

#include "contact/body_friction.hpp"
#include "contact/follow.hpp"
#include "contact/sphere_friction.hpp"
#include "solvers/steps/body_springs.hpp"

namespace trundle {

namespace {

double parting_speed(const StepContext& context, const Sphere& sphere, const SurfacePlace& place) {
  return parting_speed(context.surfaces.bodies[place.surface], context.clock, sphere, place);
}

// Afterwards the contacts that go on come first, one for each point of the manifold.
std::size_t follow_faces(const Surfaces& surfaces, const Body& body, BodyDynamics& own, Manifold& manifold) {
  manifold.clear();
  collide(body.position, body.radius, surfaces.set_of(own.faces), manifold);
  follow_manifold(own.contacts, manifold, own.faces.data());
  return manifold.size();
}

// The same for a solid's points, of which the contacts that have ended are removed.
void follow_points(const Surfaces& surfaces, const Body& body, BodyDynamics& own, BodyPoints& points) {
  thread_local std::vector<BodyTouch> touches;
  find_body_points(placed(body, body.position), surfaces.set_of(own.faces), own.contacts.empty(), points);
  touches.clear();
  for (const BodyPoint& point : points) touches.push_back({point.offset, point.normal, body.radius});
  follow_touches(own.contacts, std::span<const BodyTouch>(touches));
  own.contacts.resize(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    own.contacts[k].move_to(points[k], own.faces[points[k].face]);
    own.contacts[k].part = points[k].part;
  }
}

// Makes the contacts that there are now, with the seat or what continues it, persistent from the start.
void seat(const Surfaces& surfaces, const Body& body, BodyDynamics& own) {
  Manifold manifold;
  BodyPoints points;
  body.solid ? follow_points(surfaces, body, own, points)
             : own.contacts.resize(follow_faces(surfaces, body, own, manifold));
  for (SurfaceContact& contact : own.contacts)
    contact.seated = contact.persistent = contact.surface == body.seat || own.contacts.size() == 1;
}

// With a rigid body, the sphere is its proxy. Returns the closing speed.
inline double evaluate_contact(const StepContext& context, const Sphere& sphere, const RigidBody* body,
                               SurfaceContact& contact) {
  const SurfaceBody& surface = context.surfaces.bodies[contact.surface];
  const PairLaw& pair = context.model.materials.pair(sphere.material, surface.material);
  choose_friction(true, contact);
  Turning turning{pair.law.rolling_friction, sphere.radius,
                  contact.is_rigid ? 1 : laws::friction_softening(sphere.inertia_ratio())};
  if (body != nullptr) {
    turning.rolling_friction = body->rolling_friction(pair);
    if (!contact.is_rigid)
      turning.widest_twisting_lever =
          widest_twisting_lever(sphere.inverse_mass, body->inverse_inertia_about(contact.normal));
  } else if (pair.keys.rolling && pair.keys.rolling->is_resistance) {
    turning.rolling_friction =
        laws::rolling_friction_from_resistance(pair.keys.rolling->value, sphere.inertia_ratio());
  }
  return evaluate_on_surface(surface, context.clock, pair, turning, sphere, contact);
}

inline StiffnessRate add_forces_on_ball(const StepContext& context, const Sphere& whole, BodyDynamics& own) {
  const auto proxy_at = [&](const SurfaceContact& contact) {
    return own.rigid ? own.rigid->proxy_sphere(whole, contact.offset, contact.radius, contact.normal) : whole;
  };
  for (SurfaceContact& contact : own.contacts)
    contact.inverse_mass = own.rigid ? proxy_at(contact).inverse_mass : whole.inverse_mass;
  share_mass(std::span(own.contacts));
  StiffnessRate quickest;
  for (LoggedContact& contact : own.contacts) {
    const bool is_new = contact.rate == 0;
    const double closing_speed =
        evaluate_contact(context, proxy_at(contact), own.rigid ? &*own.rigid : nullptr, contact);
    own.rigid ? own.rigid->add(contact.force, contact.normal, contact.lever(), own.load)
              : own.load.add(contact.force, contact.normal, laws::arm(whole.radius, contact.depth));
    StiffnessRate rate = contact.stiffness_rate();
    // Mass is shared by depth, as suits Hertz's law. A linear contact is no quicker for being shallow.
    if (own.contacts.size() > 1 && !own.rigid &&
        context.model.materials.pair(whole.material, context.surfaces.bodies[contact.surface].material)
            .features.linear)
      rate.quickest = min(rate.quickest,
                          contact.stiffness * whole.inverse_mass * static_cast<double>(own.contacts.size()));
    quickest.include(rate);
    if (is_new) contact.log.begin(context.clock, contact.depth, closing_speed);
    contact.log.record(contact.depth, contact.force.normal);
    if (!contact.seated) contact.log.trace(context.clock, contact.force.normal);
  }
  return quickest;
}

// Sets the contact's forces, all but rigid friction.
void evaluate_on_solid(const StepContext& context, const Party& party, const PointSpring& spring,
                       LoggedContact& contact) {
  const Clock& clock = context.clock;
  const Sphere proxy = party.body->proxy_sphere(party.whole, contact.offset, contact.radius, contact.normal);
  choose_friction(true, contact);
  laws::ContactSetting<double> setting{laws::FrictionKind::kRigid, clock.elapsed(),
                                       contact.seated ? 1 : contact.rate, contact.radius, 1};
  if (!contact.is_rigid) {
    setting.friction = laws::FrictionKind::kElastic;
    setting.widest_lever =
        widest_twisting_lever(proxy.inverse_mass, party.body->inverse_inertia_about(contact.normal));
    setting.softening = laws::friction_softening(proxy.inertia_ratio());
  }
  const Motion relative = relative_motion(context.surfaces.bodies[contact.surface], clock, proxy, contact);
  static_cast<laws::ContactResponse<double>&>(contact) = evaluate_point(
      spring, laws::touch_of_surface(proxy.side(), relative, contact.normal, contact.depth, clock.elapsed()),
      setting, contact.history, contact.lagging_speed);
  contact.weight = spring.weight;
  contact.friction_shift = spring.friction_shift;
  contact.inverse_mass = proxy.inverse_mass;
  if (age_contact(contact.stiffness, contact.inverse_mass, clock.elapsed(), contact.rate, contact.age))
    contact.persistent = true;
}

[[gnu::noinline]] StiffnessRate add_forces_on_solid(const StepContext& context, const LoadPaths& paths,
                                                    std::uint32_t index, State& state) {
  Bodies& bodies = state.bodies;
  thread_local BodyPoints points;
  thread_local std::vector<PointSpring> springs;
  const Body& body = bodies.all[index];
  BodyDynamics& own = bodies.dynamics[index];
  const Party party{bodies.sphere(index), &*own.rigid, {}};
  const auto law_at = [&](const LoggedContact& contact) -> const PairLaw& {
    return context.model.materials.pair(body.material_of(contact.part),
                                        context.surfaces.bodies[contact.surface].material);
  };
  const bool carries = !body.solid->is_clump() && !own.contacts.empty();
  EnergyCarrier carrier(context.clock);
  double lasting_rate = 0;
  if (carries) {
    Sphere before = party.whole;
    before.motion = own.next;
    for (const LoggedContact& old : own.contacts)
      carrier.add_old(law_at(old), old.radius, old.depth, old.weight, -parting_speed(context, before, old));
    const SurfaceContact& deepest = *std::ranges::max_element(own.contacts, {}, &SurfaceContact::depth);
    if (deepest.persistent) lasting_rate = deepest.rate;
  }
  follow_points(context.surfaces, body, own, points);
  springs.clear();
  for (std::size_t k = 0; k < points.size(); ++k) {
    const LoggedContact& contact = own.contacts[k];
    const PairLaw& pair = law_at(contact);
    springs.push_back({&pair, contact.lever(), contact.normal, contact.depth, contact.weight, contact.radius,
                       points[k].rolling_radius * party.rolling_friction(pair), points[k].patch,
                       points[k].evenness});
    springs[k].heaviness = paths.heaviness(index, LoadPaths::kSurfaces, contact.normal);
    if (carries) carrier.add_new(springs[k], -parting_speed(context, party.whole, contact));
  }
  const double stiffening = carrier.stiffening(lasting_rate, state.ledger);
  for (PointSpring& spring : springs) spring.weight *= stiffening;
  join_springs(springs, party, nullptr);
  StiffnessRate quickest;
  for (std::size_t k = 0; k < springs.size(); ++k) {
    LoggedContact& contact = own.contacts[k];
    evaluate_on_solid(context, party, springs[k], contact);
    own.rigid->add(contact.force, contact.normal, contact.lever(), own.load);
    quickest.include(contact.stiffness_rate());
  }
  return quickest;
}

struct Pressure {
  const SurfaceContact* deepest = nullptr;
  double force = 0;
};

Pressure pressure_on(std::uint32_t surface, std::span<const LoggedContact> contacts) {
  Pressure pressure;
  for (const SurfaceContact& contact : contacts) {
    if (contact.surface != surface) continue;
    pressure.force += contact.force.normal;
    if (pressure.deepest == nullptr || contact.depth > pressure.deepest->depth) pressure.deepest = &contact;
  }
  return pressure;
}

[[gnu::noinline]] void follow_visits(const StepContext& context, const Sphere& whole, const std::string& name,
                                     BodyDynamics& own, std::vector<Impact>& impacts) {
  for (const SurfaceContact& contact : own.contacts) {
    if (std::ranges::any_of(
            own.visits, [&](const SurfaceVisit& visit) { return visit.deepest.surface == contact.surface; }))
      continue;
    const SurfaceContact& first = *pressure_on(contact.surface, own.contacts).deepest;
    own.visits.push_back({first, !first.persistent});
    own.visits.back().log.begin(context.clock, first.depth, -parting_speed(context, whole, first));
  }
  std::erase_if(own.visits, [&](SurfaceVisit& visit) {
    const auto [deepest, force] = pressure_on(visit.deepest.surface, own.contacts);
    if (visit.is_impact && deepest == nullptr) {
      impacts.push_back(visit.log.end(context.clock, parting_speed(context, whole, visit.deepest), name,
                                      context.model.surfaces[visit.deepest.surface].name));
    } else if (visit.is_impact) {
      visit.deepest = *deepest;
      visit.log.record(deepest->depth, force);
      visit.log.trace(context.clock, force);
    }
    return deepest == nullptr;
  });
}

// Removes a ball's contacts from `first` on. Each was an impact.
[[gnu::noinline]] void end_contacts(const StepContext& context, const Sphere& whole, const Body& body,
                                    std::size_t first, BodyDynamics& own, std::vector<Impact>& impacts) {
  for (const LoggedContact& contact : std::span(own.contacts).subspan(first)) {
    if (contact.seated) continue;
    impacts.push_back(contact.log.end(context.clock, parting_speed(context, whole, contact), body.name,
                                      context.model.surfaces[contact.surface].name));
  }
  own.contacts.resize(first);
}

[[gnu::noinline]] bool resist_rigid_body(const StepContext& context, const Sphere& whole,
                                         BodyDynamics& body) {
  thread_local std::vector<LeveredContact> rigid;
  rigid.clear();
  for (LoggedContact& contact : body.contacts) {
    if (contact.is_rigid) rigid.push_back({&contact, contact.lever() + contact.friction_shift});
  }
  const bool stopped =
      !rigid.empty() && resist_rigidly(context, whole, *body.rigid, rigid, body.load, body.next);
  // Reports take the force to act at the point itself.
  for (LoggedContact& contact : body.contacts)
    contact.force.couple += cross(contact.friction_shift, contact.rigid_force);
  return stopped;
}

}  // namespace

void find_faces_of_bodies(const Model& model, State& state, double skin) {
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    Body& body = state.bodies.all[i];
    BodyDynamics& own = state.bodies.dynamics[i];
    const Vec3 wrapped = model.world.cell.wrap(body.position);
    if (!body.fixed) state.ledger.work -= body.mass * dot(model.world.gravity, wrapped - body.position);
    if (body.rail) body.rail->rest += wrapped - body.position;
    body.position = wrapped;
    if (body.fixed || body.radius == 0) continue;
    state.surfaces.find_faces(body.position, body.radius + skin, own.faces);
    std::erase_if(own.faces,
                  [&](const Face& face) { return state.surfaces.is_passed(body.id, face.surface); });
    if (body.seat) seat(state.surfaces, body, own);
    body.seat.reset();
  }
}

[[gnu::flatten]] StiffnessRate add_surface_forces(const Model& model, const LoadPaths& paths, State& state) {
  thread_local Manifold of_this_thread;
  Manifold& manifold = of_this_thread;
  const StepContext context{model, state.surfaces, state.clock};
  StiffnessRate quickest;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    BodyDynamics& own = state.bodies.dynamics[i];
    if (own.faces.empty() && own.contacts.empty()) continue;
    const Body& body = state.bodies.all[i];
    const Sphere whole = state.bodies.sphere(i);
    if (body.solid) {
      quickest.include(add_forces_on_solid(context, paths, static_cast<std::uint32_t>(i), state));
      follow_visits(context, whole, body.name, own, state.impacts);
      continue;
    }
    const std::size_t count = follow_faces(state.surfaces, body, own, manifold);
    if (count < own.contacts.size()) end_contacts(context, whole, body, count, own, state.impacts);
    quickest.include(add_forces_on_ball(context, whole, own));
  }
  return quickest;
}

[[gnu::flatten]] bool resist_on_surfaces(const StepContext& context, const Sphere& whole,
                                         BodyDynamics& body) {
  if (body.rigid) return resist_rigid_body(context, whole, body);
  return resist_rigidly(context.surfaces.bodies.data(), context.clock, whole, std::span(body.contacts),
                        body.load, body.next);
}

std::optional<Collapse> find_collapse_into_surface(const Model& model, const Bodies& bodies) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (const SurfaceContact& contact : bodies.dynamics[i].contacts) {
      if (contact.stiffness_rate().collapsed)
        return Collapse{bodies.all[i].title(),
                        "surface " + quoted_text(model.surfaces[contact.surface].name)};
    }
  }
  return std::nullopt;
}

}  // namespace trundle
