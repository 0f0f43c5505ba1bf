#include "solvers/steps/ball_pairs.hpp"

#include <algorithm>

namespace trundle {

void BallPairs::find(double skin, const Workers& workers) {
  std::vector<Pair> touching = std::move(pairs_);
  std::erase_if(touching, [](const Pair& pair) { return pair.depth == 0; });
  std::ranges::sort(touching, {}, &Pair::ids);
  pairs_.clear();

  const std::span<const Body> balls = balls_.all();
  std::vector<Quad<double>> shapes;
  for (const Body& ball : balls) shapes.push_back({ball.position, ball.radius});
  grid_.build(shapes, skin, model_.world.cell, workers);
  const std::vector<Encounter> encounters = grains_.find_near(balls, skin);
  auto met = encounters.begin();

  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    const Body& ball = balls[i];
    if (ball.radius == 0) continue;
    const bool is_plain = balls_.body(i) == nullptr;
    const auto consider = [&](Pair pair) {
      const Sphere other = other_of(pair);
      const Vec3 offset = model_.world.cell.shortest(ball.position - other.position);
      if (length_squared(offset) > square(ball.radius + other.radius + skin)) return;
      if (ball.fixed && other.inverse_mass == 0) return;
      if (const auto old = std::ranges::lower_bound(touching, pair.ids, {}, &Pair::ids);
          old != touching.end() && old->ids == pair.ids) {
        pair = {pair.ball,  pair.other,   pair.with_grain,        pair.is_plain,      pair.ids,
                old->depth, old->history, std::move(old->points), std::move(old->log)};
      }
      pairs_.push_back(std::move(pair));
    };
    grid_.for_each_near(ball.position, ball.radius + skin, [&](std::uint32_t place) {
      if (const std::uint32_t j = grid_.order()[place]; j > i && ball.can_touch(balls[j]))
        consider({i, j, false, is_plain && balls_.body(j) == nullptr, {ball.id, balls[j].id}});
    });
    for (; met != encounters.end() && met->ball == i; ++met)
      consider({i, met->grain, true, is_plain, {ball.id, grains_.at_hand().id[met->grain]}});
  }
}

BallPairs::Pressed BallPairs::press(const Sphere& a, const Sphere& b, const Vec3& normal, double depth,
                                    double widest_lever, const Clock& clock,
                                    laws::History<double>& history) const {
  const laws::Touch<double> touch =
      laws::touch_of_spheres(a.side(), b.side(), normal, depth, clock.elapsed());
  const PairLaw& materials = model_.materials.pair(a.material, b.material);
  laws::ContactLaw<double> law = materials.law;
  laws::NormalSpring<double> spring = materials.spring(touch.radius, depth, touch.closing_speed);
  if (materials.features.cohesion) laws::add_cohesion(law, touch, history.shear_stiffness, spring);
  laws::soften_friction(min(a.inertia_ratio(), b.inertia_ratio()), law, spring);
  return {
      laws::elastic_contact(law, materials.features, touch, spring, widest_lever, clock.elapsed(), history),
      {spring.stiffness / touch.mass, depth > min(a.radius, b.radius)},
      touch.closing_speed};
}

[[gnu::flatten]] StiffnessRate BallPairs::touch_spheres(Pair& pair, const Vec3& offset, const Clock& clock) {
  const Sphere a = balls_.sphere(pair.ball), b = other_of(pair);
  const double distance = length(offset), depth = a.radius + b.radius - distance;
  const Vec3 normal = offset / distance;
  if (pair.depth == 0) pair.history = {};
  const auto [force, stiffness_rate, closing_speed] =
      press(a, b, normal, depth, laws::reduced_radius(a.radius, b.radius), clock, pair.history);
  log_impact(pair, depth, closing_speed, force.normal, clock);
  pair.force = force.elastic * normal + force.lossy;

  balls_.load(pair.ball).add(force, normal, laws::arm(a.radius, depth));
  Load on_grain;
  (pair.with_grain ? on_grain : balls_.load(pair.other))
      .add(reaction_to(force), -normal, laws::arm(b.radius, depth));
  if (pair.with_grain) grains_.add_load(pair.other, on_grain);
  return stiffness_rate;
}

// Clumps of grains come before the named balls and bodies.
bool BallPairs::is_reported(const Pair& pair) const {
  return !balls_.all()[pair.with_grain ? pair.ball : pair.other].is_grain;
}

void BallPairs::log_impact(Pair& pair, double depth, double closing_speed, double force,
                           const Clock& clock) const {
  if (is_reported(pair)) {
    if (pair.depth == 0) pair.log.begin(clock, depth, closing_speed);
    pair.log.record(depth, force);
    pair.log.trace(clock, force);
  }
  pair.depth = depth;
}

void BallPairs::end_impact(Pair& pair, double parting_speed, const Clock& clock,
                           std::vector<Impact>& impacts) const {
  pair.depth = 0;
  if (!is_reported(pair)) return;
  const Body& ball = balls_.all()[pair.ball];
  Impact& impact = impacts.emplace_back(pair.log.end(clock, parting_speed, ball.name, other_name(pair)));
  if (ball.is_grain) std::swap(impact.a, impact.b);
}

StiffnessRate BallPairs::touch(const Clock& clock, std::vector<Impact>& impacts) {
  StiffnessRate stiffness_rate;
  const std::span<const Body> balls = balls_.all();
  const Particles& grains = grains_.at_hand();
  for (Pair& pair : pairs_) {
    const Body& ball = balls[pair.ball];
    const Quad<double> other = pair.with_grain
                                   ? grains.position[pair.other]
                                   : Quad<double>{balls[pair.other].position, balls[pair.other].radius};
    const Vec3 offset = model_.world.cell.shortest(ball.position - other.xyz);
    const double reach = ball.radius + other.w;
    const bool is_near = length_squared(offset) < square(reach) && length(offset) < reach;
    if (!is_near && pair.depth == 0) continue;
    if (!pair.is_plain) {
      stiffness_rate.include(touch_bodies(pair, offset, clock, impacts));
    } else if (is_near) {
      stiffness_rate.include(touch_spheres(pair, offset, clock));
    } else {
      end_impact(pair, dot(ball.velocity - other_of(pair).motion.velocity, normalized(offset)), clock,
                 impacts);
    }
  }
  return stiffness_rate;
}

std::string BallPairs::other_name(const Pair& pair) const {
  return pair.with_grain ? model_.grain_name(pair.ids.second) : balls_.all()[pair.other].name;
}

void BallPairs::add_totals(Totals& totals) const {
  for (const Pair& pair : pairs_) {
    if (pair.depth == 0) continue;
    const Sphere a = balls_.sphere(pair.ball), b = other_of(pair);
    const PairLaw& materials = model_.materials.pair(a.material, b.material);
    if (pair.is_plain)
      add_contact(materials.energy(laws::reduced_radius(a.radius, b.radius), pair.depth), pair.history,
                  totals);
    for (const Point& point : pair.points) {
      add_contact(materials.energy(laws::reduced_radius(point.radius, point.other_radius), point.depth),
                  point.history, totals, point.weight);
    }
  }
}

std::optional<Collapse> BallPairs::find_collapse() const {
  for (const Pair& pair : pairs_) {
    const Body& ball = balls_.all()[pair.ball];
    const auto has_collapsed = [](const Point& point) {
      return point.depth > min(point.radius, point.other_radius);
    };
    if (pair.is_plain ? pair.depth <= min(ball.radius, other_of(pair).radius)
                      : std::ranges::none_of(pair.points, has_collapsed))
      continue;
    return Collapse{ball.title(), pair.with_grain ? "grain " + quoted_text(other_name(pair))
                                                  : balls_.all()[pair.other].title()};
  }
  return std::nullopt;
}

}  // namespace trundle
