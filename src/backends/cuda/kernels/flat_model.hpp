// The parts of a Model that kernels read, with spans in place of containers.
#pragma once

#include "backends/cuda/kernels/columns.hpp"
#include "collision/height_spline.hpp"
#include "language/tape.hpp"
#include "laws/formula_spring.hpp"
#include "model/relief_formula.hpp"

namespace trundle::cuda {

/// A formula that is needed in the middle of a kernel, which therefore interprets its tape.
struct FlatFormula {
  static constexpr std::size_t kMostRegisters = 128;

  std::span<const double> constants;
  std::span<const lang::Tape::Step> steps;

  [[gnu::noinline]] TRUNDLE_PORTABLE void evaluate(std::span<const double> inputs,
                                                   std::span<double> outputs) const {
    std::array<double, kMostRegisters> registers;  // Every one is written before it is read.
    double* next = registers.data();
    for (const double input : inputs) *next++ = input;
    const double* result = next;
    next += outputs.size();
    for (const double constant : constants) *next++ = constant;
    for (const auto& [op, into, a, b, c] : steps)
      registers[into] = lang::compute(op, registers[a], registers[b], registers[c]);
    for (double& output : outputs) output = *result++;
  }
};

/// As a PairLaw.
struct FlatLaw {
  laws::ContactLaw<double> law;
  laws::Features features;
  bool has_own_damping;
  double modulus;
  FlatFormula formula;

  [[nodiscard]] TRUNDLE_INLINE laws::NormalSpring<double> spring(double radius, double depth,
                                                                 double rate) const {
    return features.formula ? laws::formula_spring(formula, has_own_damping, depth, rate, radius, modulus)
                            : laws::normal_spring(law, features, radius, depth);
  }
  [[nodiscard]] TRUNDLE_INLINE double energy(double radius, double depth) const {
    return features.formula
               ? laws::formula_energy(formula, depth, radius, modulus)
               : laws::spring_energy(law, laws::normal_spring(law, features, radius, depth), depth);
  }
};

/// An entry for each pair of materials.
template <class Law>
struct LawTable {
  const Law* pairs;
  std::uint32_t materials;

  [[nodiscard]] TRUNDLE_INLINE const Law& pair(std::uint32_t a, std::uint32_t b) const {
    return pairs[a * materials + b];
  }
};

struct FlatRelief {
  SplineView spline;  ///< With no coefficients if the height is a formula.
  FlatFormula formula;

  [[gnu::noinline]] TRUNDLE_PORTABLE Relief operator()(double x, double y) const {
    return spline.coefficients.empty() ? relief_by(formula, x, y) : spline(x, y);
  }
};

/// As a Shape. Only the member that `kind` names is set.
struct FlatShape {
  enum Kind { kPlane, kBox, kCylinder, kSphere, kMesh, kTerrain, kCapsule, kCone, kEllipsoid };

  Kind kind;
  std::uint32_t faces;
  PlaneShape plane;
  BoxShape box;
  CylinderShape cylinder;
  SphereShape sphere;
  CapsuleShape capsule;
  ConeShape cone;
  EllipsoidShape ellipsoid;
  MeshView mesh;
  TerrainView<FlatRelief> terrain;
};

[[gnu::noinline]] TRUNDLE_PORTABLE inline Nearest nearest_on(const FlatShape& shape, std::uint32_t face,
                                                             const Vec3& point) {
  if (shape.kind == FlatShape::kPlane) return nearest_on_face(shape.plane, face, point);
  if (shape.kind == FlatShape::kBox) return nearest_on_face(shape.box, face, point);
  if (shape.kind == FlatShape::kCylinder) return nearest_on_face(shape.cylinder, face, point);
  if (shape.kind == FlatShape::kSphere) return nearest_on_face(shape.sphere, face, point);
  if (shape.kind == FlatShape::kMesh) return shape.mesh.nearest(face, point);
  if (shape.kind == FlatShape::kCapsule) return nearest_on_face(shape.capsule, face, point);
  if (shape.kind == FlatShape::kCone) return nearest_on_face(shape.cone, face, point);
  if (shape.kind == FlatShape::kEllipsoid) return nearest_on_face(shape.ellipsoid, face, point);
  return shape.terrain.nearest(point);
}

TRUNDLE_INLINE double least_distance(const FlatShape& shape, std::uint32_t face, const Vec3& point) {
  return shape.kind == FlatShape::kTerrain ? shape.terrain.least_distance(point)
                                           : nearest_on(shape, face, point).distance;
}

TRUNDLE_INLINE std::uint32_t face_count(const FlatShape& shape) { return shape.faces; }

TRUNDLE_INLINE const MeshView* mesh_of(const FlatShape& shape) {
  return shape.kind == FlatShape::kMesh ? &shape.mesh : nullptr;
}

/// As a Selection.
struct FlatSelection {
  std::span<const std::pair<std::uint64_t, std::uint64_t>> ranges;

  [[nodiscard]] TRUNDLE_INLINE bool has(std::uint64_t id) const {
    const std::size_t k =
        partition_point(ranges.size(), [&](std::size_t at) { return ranges[at].second < id; });
    return ranges.empty() || (k < ranges.size() && ranges[k].first <= id);
  }
};

struct FlatDrag {
  FlatSelection on;
  laws::DragLaw law;
  Vec3 wind;
};

}  // namespace trundle::cuda
