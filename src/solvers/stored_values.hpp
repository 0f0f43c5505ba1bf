// How checkpoints store the plain values that both solvers have. Any change here is a new version of the
// format.
#pragma once

#include "base/archive.hpp"
#include "solvers/impact_curve.hpp"
#include "solvers/solver.hpp"

namespace trundle {

inline void transfer(Archive& archive, Vec3& a) { archive(a.x, a.y, a.z); }
inline void transfer(Archive& archive, Quad<double>& quad) { archive(quad.xyz, quad.w); }
inline void transfer(Archive& archive, Quaternion& q) { archive(q.w, q.v); }
inline void transfer(Archive& archive, Matrix3& m) { archive(m.x, m.y, m.z); }
inline void transfer(Archive& archive, Bounds& bounds) { archive(bounds.low, bounds.high); }
inline void transfer(Archive& archive, ImpactPoint& point) { archive(point.t, point.depth, point.force); }
inline void transfer(Archive& archive, OutletTally& tally) { archive(tally.count, tally.mass); }
void transfer(Archive& archive, Impact& impact);
void transfer(Archive& archive, Totals& totals);

/// Which of the scene's balls are still there, and how they move. A reader removes the others.
void transfer_balls(Archive& archive, std::vector<Ball>& balls);

}  // namespace trundle
