// How checkpoints store the plain values that both solvers have. Any change here is a new version of the
// format.
#pragma once

#include "core/archive.hpp"
#include "solvers/impact_curve.hpp"
#include "solvers/solver.hpp"

namespace trundle {

inline void serialise(Archive& archive, Vec3& a) { archive(a.x, a.y, a.z); }
inline void serialise(Archive& archive, Quad<double>& quad) { archive(quad.xyz, quad.w); }
inline void serialise(Archive& archive, Quaternion& q) { archive(q.w, q.v); }
inline void serialise(Archive& archive, Matrix3& m) { archive(m.x, m.y, m.z); }
inline void serialise(Archive& archive, Bounds& bounds) { archive(bounds.low, bounds.high); }
inline void serialise(Archive& archive, ImpactPoint& point) { archive(point.t, point.depth, point.force); }
inline void serialise(Archive& archive, OutletTally& tally) { archive(tally.count, tally.mass); }
void serialise(Archive& archive, Impact& impact);
void serialise(Archive& archive, Totals& totals);

/// Which of the scene's balls are still there, and how they move. A reader removes the others.
void transfer_balls(Archive& archive, std::vector<Body>& balls);

}  // namespace trundle
