#include "solvers/steps/load_paths.hpp"

#include <algorithm>

namespace trundle {
namespace {

using Support = LoadPaths::Support;

constexpr double kOneSupport = 0.7;    // The least cosine between the normals of surfaces that act as one.
constexpr double kMostSoftening = 16;  // A contact that has only just closed has no stiffness.
constexpr int kRounds = 4;             // Each follows the loads through one more body at least.

void add_point(const laws::NormalSpring<double>& spring, double weight, const Vec3& lever, const Vec3& normal,
               double depth, Support& support) {
  support.push.include({weight * spring.force * normal, weight * spring.force * cross(lever, normal)});
  support.stiffness += weight * spring.stiffness;
  if (depth <= support.depth) return;
  support.normal = normal;
  support.foot = lever + 0.5 * depth * normal;
  support.depth = depth;
}

// Only a body that is lighter than what presses on it hands the load on within an impact.
double share_handed_on(const Support& own, const Support& other) {
  return own.bare > other.backed ? 1 - square(other.backed / own.bare) : 0;
}

}  // namespace

void LoadPaths::gather(const Model& model, const Bodies& bodies) {
  supports_.clear();
  for (const BodyPair& pair : bodies.pairs) {
    if (pair.with_particle || pair.is_plain || pair.depth == 0) continue;
    const Body &a = bodies.all[pair.body], &b = bodies.all[pair.other];
    const Vec3 apart = model.world.cell.shortest(a.position - b.position);
    Support of_a{pair.body, pair.other}, of_b{pair.other, pair.body};
    for (const BodyPair::Point& point : pair.points) {
      const PairLaw& law = bodies.law_at(model.materials, pair, b.material, point.part, point.other_part);
      const auto spring = law.spring(laws::reduced_radius(point.radius, point.other_radius), point.depth);
      add_point(spring, point.weight, point.offset, point.normal, point.depth, of_a);
      add_point(spring, point.weight, point.offset + apart, -point.normal, point.depth, of_b);
    }
    if (of_a.depth > 0) supports_.insert(supports_.end(), {of_a, of_b});
  }
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    if (!bodies.all[i].solid) continue;
    const std::size_t first = supports_.size();
    for (const LoggedContact& contact : bodies.dynamics[i].contacts) {
      if (contact.depth == 0) continue;
      std::size_t k = first;
      while (k < supports_.size() && dot(supports_[k].normal, contact.normal) < kOneSupport) ++k;
      if (k == supports_.size()) supports_.push_back({i});
      const PairLaw& law = model.materials.pair(bodies.all[i].material_of(contact.part),
                                                model.surfaces[contact.surface].material);
      add_point(law.spring(contact.radius, contact.depth), contact.weight, contact.lever(), contact.normal,
                contact.depth, supports_[k]);
    }
  }
  std::ranges::stable_sort(supports_, {},
                           [](const Support& own) { return std::pair(own.body, own.partner); });
}

std::span<const Support> LoadPaths::supports_of(std::uint32_t body) const {
  return std::ranges::equal_range(supports_, body, {}, &Support::body);
}

const Support& LoadPaths::other_side(const Support& support) const {
  static const Support of_surface;
  if (support.partner == kSurfaces) return of_surface;
  return *std::ranges::lower_bound(supports_of(support.partner), support.body, {}, &Support::partner);
}

// What counts is how squarely the other pushes oppose this one, and not how strong they are just now. A body
// that is free to slide or tip out of the way passes nothing on.
void LoadPaths::back(Support& support, const RigidBody& body) const {
  constexpr double kLeastPassed = 0.4, kAllPassed = 0.8;  // Squares of the cosine between the pushes.
  Wrench<double> against;
  double mass = 0, stiffness = 0;
  for (const Support& next : supports_of(support.body)) {
    if (dot(next.normal, support.normal) > -0.5 || next.stiffness <= 0) continue;
    const Support& beyond = other_side(next);
    against.include(next.push);
    mass += 1 / beyond.backed;
    stiffness += 1 / (1 / next.stiffness + beyond.compliance);
  }
  const Motion answer = body.response(support.push.force, support.push.torque);
  const double opposed = -dot(against.force, answer.velocity) - dot(against.torque, answer.spin);
  if (opposed <= 0) return;
  const double share = square(opposed) / (support.bare * length_squared(support.push.force) *
                                          body.mobility_to(against.force, against.torque));
  const double passed = std::clamp((share - kLeastPassed) / (kAllPassed - kLeastPassed), 0.0, 1.0);
  const double own_share = 1 / (1 + support.bare * mass);  // Of the mass that swings.
  support.backed = support.bare * (1 - passed * (1 - own_share));
  support.compliance = passed * square(1 - own_share) / stiffness;
}

void LoadPaths::trace(const Model& model, const Bodies& bodies) {
  gather(model, bodies);
  for (Support& support : supports_) {
    const BodyDynamics& own = bodies.dynamics[support.body];
    const double size = max(length_squared(support.push.force), laws::kTiny);
    support.backed = support.bare =
        own.rigid ? own.rigid->mobility_to(support.push.force, support.push.torque) / size : own.inverse_mass;
  }
  for (int round = 0; round < kRounds; ++round) {
    for (Support& support : supports_) {
      if (bodies.all[support.body].solid && support.bare > 0)
        back(support, *bodies.dynamics[support.body].rigid);
    }
  }
  // What is squeezed between two surfaces has no mass behind it that could swing.
  double whole_mass = 0;
  for (const Body& body : bodies.all) whole_mass += body.fixed ? 0 : body.mass;
  for (Support& a : supports_) {
    const Support& b = other_side(a);
    const double of_a = share_handed_on(a, b), of_b = share_handed_on(b, a);
    const double mobility = std::lerp(a.bare, a.backed, of_a) + std::lerp(b.bare, b.backed, of_b);
    if (mobility * whole_mass < 0.5) continue;
    const double softening = 1 + max(a.stiffness, 0.0) * (of_a * a.compliance + of_b * b.compliance);
    a.heaviness = (a.bare + b.bare) / mobility * min(softening, kMostSoftening);
  }
}

double LoadPaths::heaviness(std::uint32_t body, std::uint32_t partner, const Vec3& normal) const {
  for (const Support& support : supports_of(body)) {
    if (support.partner == partner && dot(support.normal, normal) >= kOneSupport) return support.heaviness;
  }
  return 1;
}

}  // namespace trundle
