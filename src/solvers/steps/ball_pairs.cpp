#include "solvers/steps/ball_pairs.hpp"

#include <algorithm>

namespace trundle {
namespace {

double inertia_ratio(const Sphere& sphere) {
  return sphere.inverse_mass == 0 ? kInfinity
                                  : sphere.inverse_mass / (sphere.inverse_inertia * square(sphere.radius));
}

}  // namespace

void BallPairs::find(double skin, const Workers& workers) {
  std::vector<Pair> touching = std::move(pairs_);
  std::erase_if(touching, [](const Pair& pair) { return pair.depth == 0; });
  std::ranges::sort(touching, {}, &Pair::ids);
  pairs_.clear();

  const std::span<const Ball> balls = balls_.all();
  std::vector<Quad<double>> shapes;
  for (const Ball& ball : balls) shapes.push_back({ball.position, ball.radius});
  grid_.build(shapes, skin, model_.world.cell, workers);

  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    const Ball& ball = balls[i];
    if (ball.radius == 0) continue;
    const auto consider = [&](Pair pair) {
      const Sphere other = other_of(pair);
      const Vec3 offset = model_.world.cell.shortest(ball.position - other.position);
      if (length_squared(offset) > square(ball.radius + other.radius + skin)) return;
      if (ball.fixed && other.inverse_mass == 0) return;
      if (const auto old = std::ranges::lower_bound(touching, pair.ids, {}, &Pair::ids);
          old != touching.end() && old->ids == pair.ids) {
        pair = {pair.ball, pair.other, pair.with_grain, pair.ids, old->depth, old->history, old->log};
      }
      pairs_.push_back(pair);
    };
    grid_.for_each_near(ball.position, ball.radius + skin, [&](std::uint32_t place) {
      if (const std::uint32_t j = grid_.order()[place]; j > i)
        consider({i, j, false, {ball.id, balls[j].id}});
    });
    grains_.grid().for_each_near(ball.position, ball.radius + skin, [&](std::uint32_t grain) {
      consider({i, grain, true, {ball.id, grains_.all().id[grain]}});
    });
  }
}

Strain BallPairs::press(Pair& pair, const Vec3& offset, const Clock& clock) {
  const Sphere a = balls_.sphere(pair.ball), b = other_of(pair);
  const double distance = length(offset), depth = a.radius + b.radius - distance;
  const Vec3 normal = offset / distance;
  const laws::Touch<double> touch =
      laws::touch_of_spheres(a.side(), b.side(), normal, depth, clock.elapsed());
  if (pair.depth == 0) {
    pair.history = {};
    pair.log.begin(clock, depth, touch.closing_speed);
  }
  pair.depth = depth;

  const PairLaw& materials = model_.materials.pair(a.material, b.material);
  laws::ContactLaw<double> law = materials.law;
  laws::NormalSpring<double> spring = materials.spring(touch.radius, depth, touch.closing_speed);
  laws::soften_friction(min(inertia_ratio(a), inertia_ratio(b)), law, spring);
  const laws::ContactForce<double> force =
      laws::elastic_contact(law, materials.features, touch, spring, clock.elapsed(), pair.history);
  pair.log.record(depth, force.normal);
  pair.log.trace(clock, force.normal);

  balls_.load(pair.ball).add(force, normal, laws::arm(a.radius, depth));
  Load on_grain;
  (pair.with_grain ? on_grain : balls_.load(pair.other))
      .add({force.elastic, force.normal, -force.lossy, -force.couple}, -normal, laws::arm(b.radius, depth));
  if (pair.with_grain) grains_.add_load(pair.other, on_grain);
  return {spring.stiffness / touch.mass, depth > min(a.radius, b.radius)};
}

Strain BallPairs::touch(const Clock& clock, std::vector<Impact>& impacts) {
  Strain strain;
  const std::span<const Ball> balls = balls_.all();
  for (Pair& pair : pairs_) {
    const Ball& ball = balls[pair.ball];
    const Quad<double> other = pair.with_grain
                                   ? grains_.all().position[pair.other]
                                   : Quad<double>{balls[pair.other].position, balls[pair.other].radius};
    const Vec3 offset = model_.world.cell.shortest(ball.position - other.xyz);
    const double reach = ball.radius + other.w;
    if (length_squared(offset) < square(reach) && length(offset) < reach) {
      strain.include(press(pair, offset, clock));
    } else if (pair.depth > 0) {
      const double parting = dot(ball.velocity - other_of(pair).motion.velocity, normalized(offset));
      impacts.push_back(pair.log.end(clock, parting, ball.name, other_name(pair)));
      pair.depth = 0;
    }
  }
  return strain;
}

std::string BallPairs::other_name(const Pair& pair) const {
  return pair.with_grain ? model_.grain_name(pair.ids.second) : balls_.all()[pair.other].name;
}

void BallPairs::add_totals(Totals& totals) const {
  for (const Pair& pair : pairs_) {
    if (pair.depth == 0) continue;
    const Sphere a = balls_.sphere(pair.ball), b = other_of(pair);
    const double radius = laws::reduced_radius(a.radius, b.radius);
    add_contact(model_.materials.pair(a.material, b.material).energy(radius, pair.depth), pair.history,
                totals);
  }
}

std::optional<Collapse> BallPairs::find_collapse() const {
  for (const Pair& pair : pairs_) {
    const Ball& ball = balls_.all()[pair.ball];
    if (pair.depth <= min(ball.radius, other_of(pair).radius)) continue;
    return Collapse{"ball " + quoted_text(ball.name),
                    (pair.with_grain ? "grain " : "ball ") + quoted_text(other_name(pair))};
  }
  return std::nullopt;
}

}  // namespace trundle
