// How checkpoints and messages store the plain values of a State. A change here is a new version of each part
// of a checkpoint that holds the value.
#pragma once

#include "core/archive.hpp"
#include "state/load_book.hpp"
#include "state/surface_contact.hpp"
#include "state/surfaces.hpp"

namespace trundle {

inline void serialise(Archive& archive, Vec3& a) { archive(a.x, a.y, a.z); }
inline void serialise(Archive& archive, Quad<double>& quad) { archive(quad.xyz, quad.w); }
inline void serialise(Archive& archive, Quaternion& q) { archive(q.w, q.v); }
inline void serialise(Archive& archive, Matrix3& m) { archive(m.x, m.y, m.z); }
inline void serialise(Archive& archive, Bounds& bounds) { archive(bounds.low, bounds.high); }
inline void serialise(Archive& archive, Motion& motion) { archive(motion.velocity, motion.spin); }
inline void serialise(Archive& archive, Load& load) { archive(load.elastic, load.lossy, load.torque); }
inline void serialise(Archive& archive, Ledger& ledger) { archive(ledger.dissipated, ledger.work); }
inline void serialise(Archive& archive, Face& face) { archive(face.surface, face.index, face.shift); }

inline void serialise(Archive& archive, laws::History<double>& history) {
  archive(history.sliding, history.rolling, history.twisting, history.shear_stiffness,
          history.approach_speed);
}

inline void serialise(Archive& archive, SurfacePlace& place) {
  archive(place.surface, place.shift, place.normal, place.depth, place.radius, place.offset, place.weight);
}

inline void serialise(Archive& archive, SurfaceContact& contact) {
  archive(static_cast<SurfacePlace&>(contact), contact.rate, contact.age, contact.persistent,
          contact.is_rigid, contact.seated, contact.history);
  archive(contact.force.elastic, contact.force.normal, contact.force.lossy, contact.force.couple);
  archive(contact.limits.sliding, contact.limits.rolling, contact.limits.twisting, contact.limits.patch);
  archive(contact.rigid_force, contact.rigid_couple);
}

inline void serialise(Archive& archive, SurfaceSum& sum) {
  archive(sum.load.force, sum.load.torque, sum.power, sum.rubbing);
}
inline void serialise(Archive& archive, TriangleSum& sum) {
  archive(sum.pressing, sum.shearing, sum.rubbing);
}
inline void serialise(Archive& archive, Spot& spot) { archive(spot.surface, spot.triangle, spot.sum); }

/// A reader's must have their sizes already.
inline void serialise(Archive& archive, LoadSums& sums) {
  for (SurfaceSum& sum : sums.surfaces) archive(sum);
  for (std::vector<TriangleSum>& of_surface : sums.triangles) {
    for (TriangleSum& sum : of_surface) archive(sum);
  }
}

inline void serialise(Archive& archive, Steering& own) {
  archive(own.surface, own.velocity, own.spin, own.belt, own.since, own.travel, own.turn);
  archive(own.servo_since, own.stroke, own.speed, own.creep, own.inertia);
}

/// Which surfaces exist, and what passes through them. A reader then has the drivers place them.
inline void serialise(Archive& archive, Surfaces& surfaces) {
  for (PlacedSurface& placed : surfaces.placed) archive(placed.exists);
  archive(surfaces.appeared, surfaces.passing, surfaces.next_change);
}

}  // namespace trundle
