#include "solvers/steps/body_pairs.hpp"

#include "contact/follow.hpp"
#include "trundle/errors.hpp"

namespace trundle {

namespace {

// A point of contact, placed from the first side's centre.
struct PairTouch {
  Vec3 offset, normal;
  double radius;  // The smaller.
};

// One side of a pair.
struct Party {
  Sphere whole;
  RigidBody* body;  // Null for a plain sphere.
  Vec3 centre;      // From the first side's.

  [[nodiscard]] Collider shape() const {
    Collider placed = body != nullptr ? body->shape() : Collider{nullptr, whole.radius};
    placed.pose.position = centre;
    return placed;
  }
  [[nodiscard]] Sphere proxy_sphere(const Vec3& point, const Vec3& normal, double radius,
                                    double depth) const {
    return body != nullptr
               ? body->proxy_sphere(whole, point - centre + laws::arm(radius, depth) * normal, radius, normal)
               : whole;
  }
  [[nodiscard]] double inverse_inertia_about(const Vec3& axis) const {
    return body != nullptr ? body->inverse_inertia_about(axis) : whole.inverse_inertia;
  }
  [[nodiscard]] Vec3 velocity_at(const Vec3& point) const {
    return whole.motion.velocity + cross(whole.motion.spin, point - centre);
  }
  void add(const laws::ContactForce<double>& force, const Vec3& normal, const Vec3& point, Load& load) const {
    if (body != nullptr) return body->add(force, normal, point - centre, load);
    load.add(force, normal, dot(centre - point, normal));
  }
};

}  // namespace

void BodyPairs::rebuild_neighbours(double skin, const Workers& workers) {
  std::vector<BodyPair> touching = std::exchange(bodies_.pairs, {});
  if (bodies_.size() == 0) return;
  std::erase_if(touching, [](const BodyPair& pair) { return pair.depth == 0; });
  std::ranges::sort(touching, {}, &BodyPair::ids);

  const std::span<const Body> bodies = bodies_.all;
  std::vector<Quad<double>> shapes;
  for (const Body& body : bodies) shapes.push_back({body.position, body.radius});
  grid_.build(shapes, skin, model_.world.cell, workers);
  const std::vector<Encounter> encounters = particles_.find_near(bodies, skin);
  auto met = encounters.begin();

  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    if (body.radius == 0) continue;
    const bool is_plain = bodies_.rigid(i) == nullptr;
    const auto consider = [&](BodyPair pair) {
      const Sphere other = other_of(pair);
      const Vec3 offset = model_.world.cell.shortest(body.position - other.position);
      if (length_squared(offset) > square(body.radius + other.radius + skin)) return;
      if (body.fixed && other.inverse_mass == 0) return;
      if (const auto old = std::ranges::lower_bound(touching, pair.ids, {}, &BodyPair::ids);
          old != touching.end() && old->ids == pair.ids) {
        pair = {pair.body,  pair.other,   pair.with_particle,     pair.is_plain,      pair.ids,
                old->depth, old->history, std::move(old->points), std::move(old->log)};
      }
      bodies_.pairs.push_back(std::move(pair));
    };
    grid_.for_each_near(body.position, body.radius + skin, [&](std::uint32_t place) {
      if (const std::uint32_t j = grid_.order()[place];
          j > i && plan_.rigid_step == 0 && body.can_touch(bodies[j]))
        consider({i, j, false, is_plain && bodies_.rigid(j) == nullptr, {body.id, bodies[j].id}});
    });
    for (; met != encounters.end() && met->body == i; ++met)
      consider({i, met->particle, true, is_plain, {body.id, particles_.at_hand().id[met->particle]}});
  }
}

void BodyPairs::resume() {
  std::vector<std::uint64_t> particle_ids;
  for (const BodyPair& pair : bodies_.pairs) {
    if (pair.with_particle) particle_ids.push_back(pair.ids.second);
  }
  const std::vector<std::uint32_t> at_hand = particles_.take_in_hand(particle_ids);
  auto particle = at_hand.begin();
  for (BodyPair& pair : bodies_.pairs) {
    pair.body = bodies_.find(pair.ids.first).value_or(UINT32_MAX);
    pair.other = pair.with_particle ? *particle++ : bodies_.find(pair.ids.second).value_or(UINT32_MAX);
    if (pair.body == UINT32_MAX || pair.other == UINT32_MAX)
      throw RunError("the checkpoint does not fit this scene");
  }
}

inline BodyPairs::Evaluated BodyPairs::evaluate(const BodyPair& pair, const Sphere& a, const Sphere& b,
                                                const Vec3& normal, double depth, double widest_lever,
                                                laws::History<double>& history) const {
  laws::Side<double> other = b.side();
  if (pair.with_particle)
    other.inverse_mass = particles_.at_hand().felt_inverse_mass(model_, pair.other, normal);
  const laws::Touch<double> touch = laws::touch_of_spheres(a.side(), other, normal, depth, clock_.elapsed());
  const PairLaw& materials = model_.materials.pair(a.material, b.material);
  const laws::ContactSetting<double> setting{
      laws::FrictionKind::kElastic, clock_.elapsed(), history.shear_stiffness, widest_lever,
      laws::friction_softening(min(a.inertia_ratio(), b.inertia_ratio()))};
  const laws::ContactResponse<double> response =
      laws::evaluate(materials.law, materials.features, touch,
                     materials.spring(touch.radius, depth, touch.closing_speed), setting, history);
  return {response.force,
          {response.stiffness / touch.mass, depth > min(a.radius, b.radius)},
          touch.closing_speed};
}

[[gnu::flatten]] StiffnessRate BodyPairs::add_force_of_spheres(BodyPair& pair, const Vec3& offset) {
  const Sphere a = bodies_.sphere(pair.body), b = other_of(pair);
  const double distance = length(offset), depth = a.radius + b.radius - distance;
  const Vec3 normal = offset / distance;
  if (pair.depth == 0) pair.history = {};
  const auto [force, rate, closing_speed] =
      evaluate(pair, a, b, normal, depth, laws::reduced_radius(a.radius, b.radius), pair.history);
  log_impact(pair, depth, closing_speed, force.normal);
  pair.force = force.elastic * normal + force.lossy;
  bodies_.load(pair.body).add(force, normal, laws::arm(a.radius, depth));
  Load on_particle;
  (pair.with_particle ? on_particle : bodies_.load(pair.other))
      .add(reaction_to(force), -normal, laws::arm(b.radius, depth));
  if (pair.with_particle) particles_.add_load(pair.other, on_particle);
  return rate;
}

[[gnu::flatten]] StiffnessRate BodyPairs::add_forces_of_shapes(BodyPair& pair, const Vec3& offset) {
  using Point = BodyPair::Point;
  const Party a{bodies_.sphere(pair.body), bodies_.rigid(pair.body), {}};
  const Party b{other_of(pair), pair.with_particle ? nullptr : bodies_.rigid(pair.other), -offset};
  const auto parting_at = [&](const Point& point) {
    return dot(a.velocity_at(point.offset) - b.velocity_at(point.offset), point.normal);
  };
  thread_local Manifold found;
  collide(a.shape(), b.shape(), found);
  if (found.empty()) {
    if (pair.depth > 0) end_impact(pair, parting_at(std::ranges::max(pair.points, {}, &Point::depth)));
    pair.points.clear();
    return {};
  }
  thread_local std::vector<PairTouch> touches;
  touches.clear();
  for (const ContactPoint& point : found)
    touches.push_back({point.middle(), point.normal, min(point.radius, point.other_radius)});
  follow_touches(pair.points, std::span<const PairTouch>(touches));
  pair.points.resize(found.size());

  StiffnessRate stiffness_rate;
  Load on_particle;
  double pressing = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const auto& [on_b, normal, depth, weight, radius, other_radius, face, unused] = found[k];
    Point& point = pair.points[k];
    // With every member given, the whole is not cleared first.
    point = {touches[k].offset, normal, depth, weight, radius, other_radius, point.history, point.force};
    const Sphere proxy_a = a.proxy_sphere(point.offset, normal, radius, depth),
                 proxy_b = b.proxy_sphere(point.offset, -normal, other_radius, depth);
    const double lever =
        widest_twisting_lever(proxy_a.inverse_mass + proxy_b.inverse_mass,
                              a.inverse_inertia_about(normal) + b.inverse_inertia_about(normal));
    const Evaluated evaluated = evaluate(pair, proxy_a, proxy_b, normal, depth, lever, point.history);
    const laws::ContactForce<double> force = weighted(weight, evaluated.force);
    point.force = force.elastic * normal + force.lossy;
    a.add(force, normal, point.offset, bodies_.load(pair.body));
    b.add(reaction_to(force), -normal, point.offset,
          pair.with_particle ? on_particle : bodies_.load(pair.other));
    stiffness_rate.include(evaluated.rate);
    pressing += force.normal;
  }
  if (pair.with_particle) particles_.add_load(pair.other, on_particle);
  const Point& deepest = *std::ranges::max_element(pair.points, {}, &Point::depth);
  log_impact(pair, deepest.depth, -parting_at(deepest), pressing);
  return stiffness_rate;
}

void BodyPairs::log_impact(BodyPair& pair, double depth, double closing_speed, double force) const {
  if (pair.depth == 0) pair.log.begin(clock_, depth, closing_speed);
  pair.log.record(depth, force);
  pair.log.trace(clock_, force);
  pair.depth = depth;
}

void BodyPairs::end_impact(BodyPair& pair, double parting_speed) {
  pair.depth = 0;
  impacts_.push_back(pair.log.end(clock_, parting_speed, bodies_.all[pair.body].name, other_name(pair)));
}

StiffnessRate BodyPairs::add_forces() {
  StiffnessRate quickest;
  if (bodies_.pairs.empty()) return quickest;
  const std::span<const Body> bodies = bodies_.all;
  const Particles& grains = particles_.at_hand();
  for (BodyPair& pair : bodies_.pairs) {
    if (plan_.rigid_step > 0 && !pair.with_particle) break;  // Those only show the rigid solver's contacts.
    const Body& body = bodies[pair.body];
    const Quad<double> other = pair.with_particle
                                   ? grains.position[pair.other]
                                   : Quad<double>{bodies[pair.other].position, bodies[pair.other].radius};
    const Vec3 offset = model_.world.cell.shortest(body.position - other.xyz);
    const double reach = body.radius + other.w;
    const bool is_near = length_squared(offset) < square(reach) && length(offset) < reach;
    if (!is_near && pair.depth == 0) continue;
    if (!pair.is_plain) {
      quickest.include(add_forces_of_shapes(pair, offset));
    } else if (is_near) {
      quickest.include(add_force_of_spheres(pair, offset));
    } else {
      end_impact(pair, dot(body.velocity - other_of(pair).motion.velocity, normalized(offset)));
    }
  }
  return quickest;
}

std::string BodyPairs::other_name(const BodyPair& pair) const {
  return pair.with_particle ? model_.grain_name(pair.ids.second) : bodies_.all[pair.other].name;
}

std::optional<Collapse> BodyPairs::find_collapse() const {
  for (const BodyPair& pair : bodies_.pairs) {
    const Body& body = bodies_.all[pair.body];
    const auto has_collapsed = [](const BodyPair::Point& point) {
      return point.depth > min(point.radius, point.other_radius);
    };
    if (pair.is_plain ? pair.depth <= min(body.radius, other_of(pair).radius)
                      : std::ranges::none_of(pair.points, has_collapsed))
      continue;
    return Collapse{body.title(), pair.with_particle ? "grain " + quoted_text(other_name(pair))
                                                     : bodies_.all[pair.other].title()};
  }
  return std::nullopt;
}

}  // namespace trundle
