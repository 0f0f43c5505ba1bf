#pragma once

#include "state/impact_log.hpp"
#include "state/rigid_body.hpp"
#include "state/surface_contact.hpp"

namespace trundle {

struct LoggedContact : SurfaceContact {
  ImpactLog log;
  std::uint16_t part = 0;  ///< This and the rest are for a solid's points; see PointSpring.
  double lagging_speed = 0;
  Vec3 friction_shift{};
};

/// An impact of a box, cylinder or clump on one surface. It lasts from the first point that touches to the
/// last that leaves, and has the depth and speeds of the deepest point and the force of all.
struct SurfaceVisit {
  SurfacePlace deepest;
  bool is_impact = false;  ///< Not so if the body started on the surface, or slid on to it from another.
  ImpactLog log;
};

/// What acts on a body, and how it will move. What a point needs at each step comes first, in few cache
/// lines.
struct BodyDynamics {
  std::uint64_t id = 0;
  std::optional<double> rest_since;
  bool is_point = false;   ///< It has no size and no spin, so half of the work can be left out.
  bool was_still = false;  ///< Before the coming kick.
  bool settled = false;    ///< It has stopped, and sunk into what carries it.
  double inverse_mass = 0;
  Load load;      ///< Forces at the shape's centre, and torques about it.
  Motion next{};  ///< Of the shape's centre, after the coming kick.
  double inverse_inertia = 0;
  std::vector<Face> faces;  ///< Those that are near.
  std::vector<LoggedContact> contacts;
  std::vector<SurfaceVisit> visits;
  /// For a held ball, the least coefficient of friction that would have kept it from slipping so far.
  std::optional<double> friction_needed;
  std::optional<RigidBody> rigid;  ///< Empty for a plain sphere.
};

/// A body, and another body or a particle that is near it.
struct BodyPair {
  /// One of the places at which they touch, unless both are plain spheres.
  struct Point {
    Vec3 offset{};  ///< From the first side's centre.
    Vec3 normal{};
    double depth = 0, weight = 0, radius = 0, other_radius = 0;
    laws::History<double> history{};
    Vec3 force{};  ///< On the first side.
    double lagging_speed = 0;
    std::uint16_t part = 0, other_part = 0;
  };

  std::uint32_t body = 0, other = 0;  ///< Indices; a particle's is among those at hand.
  bool with_particle = false;
  bool is_plain = false;  ///< Two plain spheres, which have `history` and `force` in place of `points`.
  std::pair<std::uint64_t, std::uint64_t> ids;
  double depth = 0;  ///< The greatest; 0 while they do not touch.
  laws::History<double> history{};
  std::vector<Point> points;
  ImpactLog log;
  Vec3 force{};  ///< On the first.
};

/// The named balls and bodies of a run, by ascending id.
struct Bodies {
  std::vector<Body> all;
  std::vector<BodyDynamics> dynamics;  ///< One for each, except while `all` is being changed.
  std::vector<BodyPair> pairs;

  [[nodiscard]] std::size_t size() const { return all.size(); }
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t id) const;

  [[nodiscard]] Sphere sphere(std::size_t i) const {
    const Body& body = all[i];
    return {body.position,
            {body.velocity, body.spin},
            body.radius,
            dynamics[i].inverse_mass,
            dynamics[i].inverse_inertia,
            body.material};
  }
  /// Null for a plain sphere.
  RigidBody* rigid(std::size_t i) { return dynamics[i].rigid ? &*dynamics[i].rigid : nullptr; }
  Load& load(std::size_t i) { return dynamics[i].load; }
  [[nodiscard]] const Motion& next(std::size_t i) const { return dynamics[i].next; }
  [[nodiscard]] Motion motion_now(std::size_t i, const Clock& clock) const {
    const Motion lagging{all[i].velocity, all[i].spin};
    return clock.lag() == 0 ? lagging : between(lagging, next(i), clock.share());
  }

  /// The law at a point of a pair. `other` is the material of the second side as a whole.
  [[nodiscard]] const PairLaw& law_at(const Materials& materials, const BodyPair& pair, MaterialIndex other,
                                      std::uint16_t part, std::uint16_t other_part) const {
    return materials.pair(all[pair.body].material_of(part),
                          pair.with_particle ? other : all[pair.other].material_of(other_part));
  }

  /// Call when `all` has been changed. Bodies that were there before keep their dynamics.
  void take_up_changes();
};

}  // namespace trundle
