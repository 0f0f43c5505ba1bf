#include "solvers/steps/body_pairs.hpp"

#include "collision/proximity.hpp"
#include "contact/follow.hpp"
#include "contact/surface_force.hpp"
#include "trundle/errors.hpp"

namespace trundle {

namespace {

Collider shape_of(const Party& party) {
  Collider placed = party.body != nullptr ? party.body->shape() : Collider{nullptr, party.whole.radius};
  placed.pose.position = party.centre;
  return placed;
}

// The sphere that stands for one side at a point. The normal points to that side.
Sphere proxy_of(const Party& party, const Vec3& point, const Vec3& normal, double radius, double other_radius,
                double depth) {
  if (party.body == nullptr) return party.whole;
  if (radius == kFlatRadius) radius = max(other_radius, party.body->shape().solid->contact_radius());
  return party.body->proxy_sphere(party.whole, point - party.centre + laws::arm(radius, depth) * normal,
                                  radius, normal);
}

double inverse_inertia_about(const Party& party, const Vec3& axis) {
  return party.body != nullptr ? party.body->inverse_inertia_about(axis) : party.whole.inverse_inertia;
}

void add_to(const Party& party, const laws::ContactForce<double>& force, const Vec3& normal,
            const Vec3& point, Load& load) {
  if (party.body != nullptr) return party.body->add(force, normal, point - party.centre, load);
  load.add(force, normal, dot(party.centre - point, normal));
}

double closing_speed_at(const Party& a, const Party& b, const Vec3& point, const Vec3& normal) {
  return dot(b.velocity_at(point) - a.velocity_at(point), normal);
}

PointSpring spring_at(const BodyPoint& point, const PairLaw& pair, const Party& a, const Party& b) {
  const double own = point.rolling_radius, other = point.other_rolling_radius;
  const double rolling_radius = own > 0 && other > 0 ? laws::reduced_radius(own, other) : own + other;
  return {&pair,
          point.middle(),
          point.normal,
          point.depth,
          point.weight,
          laws::reduced_radius(point.radius, point.other_radius),
          pair.features.rolling ? rolling_radius * (own > 0 ? a : b).rolling_friction(pair) : 0,
          point.patch,
          point.evenness};
}

// A body sinks a little into what carries it, and must not trip over the side of another that is flush with
// that.
bool is_flush_side(const BodyPoint& point, const Party& rider, const Party& other,
                   std::span<const LoadPaths::Support> supports) {
  thread_local NearPoints near;
  return std::ranges::any_of(supports, [&](const LoadPaths::Support& carrier) {
    const auto height = [&](const Vec3& at) { return dot(at - rider.centre - carrier.foot, carrier.normal); };
    if (abs(dot(point.normal, carrier.normal)) > 0.7 || abs(height(point.point)) > 2 * carrier.depth)
      return false;
    const Vec3 above = point.point + (8 * carrier.depth) * carrier.normal;
    Collider shape = shape_of(other);
    shape.pose.position -= above;
    find_near_points({nullptr, carrier.depth, {}}, shape, 16 * carrier.depth, near);
    return !near.empty() && std::ranges::all_of(near, [&](const NearPoint& top) {
      return height(above + top.point - top.gap * top.normal) < 0.5 * carrier.depth;
    });
  });
}

}  // namespace

void BodyPairs::rebuild_neighbours(double skin, const Workers& workers) {
  touching_.clear();
  for (BodyPair& pair : bodies_.pairs) {
    if (pair.depth != 0) touching_.push_back(std::move(pair));
  }
  bodies_.pairs.clear();
  if (bodies_.size() == 0) return;
  // Pairs are large, so their places are sorted.
  std::vector<std::pair<decltype(BodyPair::ids), std::size_t>> places;
  places.reserve(touching_.size());
  for (const BodyPair& pair : touching_) places.emplace_back(pair.ids, places.size());
  std::ranges::sort(places);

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
    const auto is_near = [&](const Quad<double>& other) {
      return length_squared(model_.world.cell.shortest(body.position - other.xyz)) <=
             square(body.radius + other.w + skin);
    };
    const auto own =
        std::ranges::equal_range(places, body.id, {}, [](const auto& at) { return at.first.first; });
    const auto add = [&](std::uint32_t other, bool with_particle, bool are_plain, std::uint64_t other_id) {
      const auto old =
          std::ranges::lower_bound(own, other_id, {}, [](const auto& at) { return at.first.second; });
      BodyPair& pair = old != own.end() && old->first.second == other_id
                           ? bodies_.pairs.emplace_back(std::move(touching_[old->second]))
                           : bodies_.pairs.emplace_back();
      pair.body = i;
      pair.other = other;
      pair.with_particle = with_particle;
      pair.is_plain = are_plain;
      pair.ids = {body.id, other_id};
    };
    grid_.for_each_near(body.position, body.radius + skin, [&](std::uint32_t place) {
      const std::uint32_t j = grid_.order()[place];
      if (j > i && plan_.rigid_step == 0 && is_near(shapes[j]) && body.can_touch(bodies[j]) &&
          !(body.fixed && bodies[j].fixed))
        add(j, false, is_plain && bodies_.rigid(j) == nullptr, bodies[j].id);
    });
    for (; met != encounters.end() && met->body == i; ++met) {
      const Particles& grains = particles_.at_hand();
      if (is_near(grains.position[met->particle]) && !(body.fixed && grains.is_fixed(met->particle)))
        add(met->particle, true, is_plain, grains.id[met->particle]);
    }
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
    const auto fits = [&](const BodyPair::Point& point) {
      return bodies_.all[pair.body].has_part(point.part) &&
             (pair.with_particle || bodies_.all[pair.other].has_part(point.other_part));
    };
    if (pair.body == UINT32_MAX || pair.other == UINT32_MAX || !std::ranges::all_of(pair.points, fits))
      throw RunError("the checkpoint does not fit this scene");
  }
}

inline laws::Touch<double> BodyPairs::touch_of(const BodyPair& pair, const Sphere& a, const Sphere& b,
                                               const Vec3& normal, double depth) const {
  laws::Side<double> other = b.side();
  if (pair.with_particle)
    other.inverse_mass = particles_.at_hand().felt_inverse_mass(model_, pair.other, normal);
  return laws::touch_of_spheres(a.side(), other, normal, depth, clock_.elapsed());
}

[[gnu::flatten]] StiffnessRate BodyPairs::add_force_of_spheres(BodyPair& pair, const Vec3& offset) {
  const Sphere a = bodies_.sphere(pair.body), b = other_of(pair);
  const double distance = length(offset), depth = a.radius + b.radius - distance;
  const Vec3 normal = offset / distance;
  if (pair.depth == 0) pair.history = {};
  const laws::Touch<double> touch = touch_of(pair, a, b, normal, depth);
  const PairLaw& materials = model_.materials.pair(a.material, b.material);
  laws::ContactSetting<double> setting{laws::FrictionKind::kRigid, clock_.elapsed(),
                                       pair.history.shear_stiffness, touch.radius, 1};
  // Walkers slip past one another, and the springs of friction are most of a contact's cost.
  const laws::Features& features = materials.features;
  if (materials.law.friction > 0 || features.rolling || features.twisting || features.cohesion) {
    setting.friction = laws::FrictionKind::kElastic;
    setting.softening = laws::friction_softening(min(a.inertia_ratio(), b.inertia_ratio()));
  }
  const auto [force, limits, stiffness] =
      laws::evaluate(materials.law, materials.features, touch,
                     materials.spring(touch.radius, depth, touch.closing_speed), setting, pair.history);
  log_impact(pair, depth, touch.closing_speed, force.normal);
  pair.force = force.elastic * normal + force.lossy;
  bodies_.load(pair.body).add(force, normal, laws::arm(a.radius, depth));
  Load on_particle;
  (pair.with_particle ? on_particle : bodies_.load(pair.other))
      .add(reaction_to(force), -normal, laws::arm(b.radius, depth));
  if (pair.with_particle) particles_.add_load(pair.other, on_particle);
  return {stiffness / touch.mass, depth > min(a.radius, b.radius)};
}

double BodyPairs::stiffening(const BodyPair& pair, const Party& a, const Party& b,
                             std::span<const PointSpring> springs) const {
  if (pair.depth == 0) return 1;
  const PointSpring& first = springs[0];
  const Wrench<double> blow{first.normal, cross(first.lever, first.normal)};
  const double rate_squared =
      first.pair->spring(first.radius, pair.depth).stiffness * (a.mobility_to(blow) + b.mobility_to(blow));
  const bool lasts = rate_squared * square(clock_.time() - pair.log.t_touch) > square(kPersistentAge);
  Party old_a = a, old_b = b;
  old_a.whole.motion = bodies_.next(pair.body);
  old_b.whole.motion = bodies_.next(pair.other);
  old_b.centre += clock_.elapsed() * (a.whole.motion.velocity - b.whole.motion.velocity);
  EnergyCarrier carrier(clock_);
  for (const BodyPair::Point& old : pair.points) {
    carrier.add_old(bodies_.law_at(model_.materials, pair, b.whole.material, old.part, old.other_part),
                    first.radius, old.depth, old.weight,
                    closing_speed_at(old_a, old_b, old.offset, old.normal));
  }
  for (const PointSpring& spring : springs)
    carrier.add_new(spring, closing_speed_at(a, b, spring.lever, spring.normal));
  return carrier.stiffening(lasts ? sqrt(rate_squared) : 0, ledger_);
}

inline StiffnessRate BodyPairs::add_force_at(const BodyPair& pair, const Party& a, const Party& b,
                                             const PointSpring& spring, BodyPair::Point& point,
                                             Load& on_other, double& pressing) {
  const Vec3& normal = point.normal;
  const Sphere proxy_a = proxy_of(a, point.offset, normal, point.radius, point.other_radius, point.depth),
               proxy_b = proxy_of(b, point.offset, -normal, point.other_radius, point.radius, point.depth);
  laws::Touch<double> touch = touch_of(pair, proxy_a, proxy_b, normal, point.depth);
  touch.radius = spring.radius;
  const laws::ContactSetting<double> setting{
      laws::FrictionKind::kElastic, clock_.elapsed(), point.history.shear_stiffness,
      widest_twisting_lever(proxy_a.inverse_mass + proxy_b.inverse_mass,
                            inverse_inertia_about(a, normal) + inverse_inertia_about(b, normal)),
      laws::friction_softening(min(proxy_a.inertia_ratio(), proxy_b.inertia_ratio()))};
  const auto [force, limits, stiffness] =
      evaluate_point(spring, touch, setting, point.history, point.lagging_speed);
  point.force = force.elastic * normal + force.lossy;
  add_to(a, force, normal, point.offset, bodies_.load(pair.body));
  add_to(b, reaction_to(force), -normal, point.offset, on_other);
  pressing += force.normal;
  return {stiffness / touch.mass, point.depth > min(point.radius, point.other_radius)};
}

[[gnu::flatten]] StiffnessRate BodyPairs::add_forces_of_shapes(BodyPair& pair, const Vec3& offset) {
  using Point = BodyPair::Point;
  thread_local BodyPoints found;
  thread_local std::vector<BodyTouch> touches;
  thread_local std::vector<PointSpring> springs;
  const Party a{bodies_.sphere(pair.body), bodies_.rigid(pair.body), {}};
  const Party b{other_of(pair), pair.with_particle ? nullptr : bodies_.rigid(pair.other), -offset};
  const auto closing_speed = [&] {
    const Point& deepest = *std::ranges::max_element(pair.points, {}, &Point::depth);
    return closing_speed_at(a, b, deepest.offset, deepest.normal);
  };
  const Collider shape_a = shape_of(a), shape_b = shape_of(b);
  const bool are_solids = !is_of_spheres(shape_a.solid) && !is_of_spheres(shape_b.solid);
  find_body_points(shape_a, shape_b, pair.depth == 0, found);
  if (are_solids && pair.depth == 0) {
    std::erase_if(found, [&](const BodyPoint& point) {
      return is_flush_side(point, a, b, paths_.supports_of(pair.body)) ||
             is_flush_side(point, b, a, paths_.supports_of(pair.other));
    });
  }
  if (found.empty()) {
    if (pair.depth > 0) end_impact(pair, -closing_speed());
    pair.points.clear();
    return {};
  }
  touches.clear();
  springs.clear();
  for (const BodyPoint& point : found) {
    touches.push_back({point.middle(), point.normal, min(a.whole.radius, b.whole.radius)});
    const PairLaw& law =
        bodies_.law_at(model_.materials, pair, b.whole.material, point.part, point.other_part);
    springs.push_back(spring_at(point, law, a, b));
    if (!pair.with_particle) springs.back().heaviness = paths_.heaviness(pair.body, pair.other, point.normal);
  }
  const double factor = are_solids ? stiffening(pair, a, b, springs) : 1;
  for (PointSpring& spring : springs) spring.weight *= factor;
  if (!pair.with_particle) join_springs(springs, a, &b);
  follow_touches(pair.points, std::span<const BodyTouch>(touches));
  pair.points.resize(found.size());

  StiffnessRate quickest;
  Load on_particle;
  double pressing = 0, depth = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const PointSpring& spring = springs[k];
    Point& point = pair.points[k];
    // With every member given, the whole is not cleared first.
    point = {spring.lever,        spring.normal,         spring.depth,       spring.weight,
             found[k].radius,     found[k].other_radius, point.history,      point.force,
             point.lagging_speed, found[k].part,         found[k].other_part};
    quickest.include(add_force_at(pair, a, b, spring, point,
                                  pair.with_particle ? on_particle : bodies_.load(pair.other), pressing));
    depth = max(depth, point.depth);
  }
  if (pair.with_particle) particles_.add_load(pair.other, on_particle);
  log_impact(pair, depth, pair.depth == 0 ? closing_speed() : 0, pressing);
  return quickest;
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
  paths_.clear();
  if (bodies_.pairs.empty()) return quickest;
  bool has_paths = false;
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
      if (!pair.with_particle && !std::exchange(has_paths, true)) paths_.trace(model_, bodies_);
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
