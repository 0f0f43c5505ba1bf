// The contacts of pairs in which one side is not a plain sphere.
#include "solvers/steps/ball_pairs.hpp"
#include "solvers/steps/follow.hpp"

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

[[gnu::flatten]] StiffnessRate BallPairs::touch_bodies(Pair& pair, const Vec3& offset, const Clock& clock,
                                                       std::vector<Impact>& impacts) {
  const Party a{balls_.sphere(pair.ball), balls_.body(pair.ball), {}};
  const Party b{other_of(pair), pair.with_grain ? nullptr : balls_.body(pair.other), -offset};
  const auto parting_at = [&](const Point& point) {
    return dot(a.velocity_at(point.offset) - b.velocity_at(point.offset), point.normal);
  };
  thread_local std::vector<ContactPoint> found;
  find_contacts(a.shape(), b.shape(), found);
  if (found.empty()) {
    if (pair.depth > 0)
      end_impact(pair, parting_at(std::ranges::max(pair.points, {}, &Point::depth)), clock, impacts);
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
  Load on_grain;
  double pressing = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const auto& [on_b, normal, depth, weight, radius, other_radius, face] = found[k];
    Point& point = pair.points[k];
    // With every member given, the whole is not cleared first.
    point = {touches[k].offset, normal, depth, weight, radius, other_radius, point.history, point.force};
    const Sphere proxy_a = a.proxy_sphere(point.offset, normal, radius, depth),
                 proxy_b = b.proxy_sphere(point.offset, -normal, other_radius, depth);
    const double lever =
        widest_twisting_lever(proxy_a.inverse_mass + proxy_b.inverse_mass,
                              a.inverse_inertia_about(normal) + b.inverse_inertia_about(normal));
    const Pressed pressed = press(proxy_a, proxy_b, normal, depth, lever, clock, point.history);
    const laws::ContactForce<double> force = weighted(weight, pressed.force);
    point.force = force.elastic * normal + force.lossy;
    a.add(force, normal, point.offset, balls_.load(pair.ball));
    b.add(reaction_to(force), -normal, point.offset, pair.with_grain ? on_grain : balls_.load(pair.other));
    stiffness_rate.include(pressed.stiffness_rate);
    pressing += force.normal;
  }
  if (pair.with_grain) grains_.add_load(pair.other, on_grain);
  const Point& deepest = *std::ranges::max_element(pair.points, {}, &Point::depth);
  log_impact(pair, deepest.depth, -parting_at(deepest), pressing, clock);
  return stiffness_rate;
}

}  // namespace trundle
