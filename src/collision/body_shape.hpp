#pragma once

#include "collision/shape.hpp"
#include "core/math/matrix3.hpp"
#include "core/math/quad.hpp"

namespace trundle {

/// How a shape of even density holds its mass.
struct MassDistribution {
  double volume = 0;
  Vec3 centre{};
  Matrix3 inertia_per_mass;  ///< About `centre`.
};

/// The shape of a body, in its own frame: a box, a cylinder or a clump of spheres.
class BodyShape {
 public:
  explicit BodyShape(const BoxShape& box);
  explicit BodyShape(const CylinderShape& cylinder);
  /// Each sphere is a centre and a radius. They may overlap.
  explicit BodyShape(std::vector<Quad<double>> spheres);

  [[nodiscard]] bool is_clump() const { return !spheres_.empty(); }
  [[nodiscard]] const std::vector<Quad<double>>& spheres() const { return spheres_; }
  /// Of a box or a cylinder.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// "box", "cylinder" or "clump".
  [[nodiscard]] const char* kind() const;

  /// Of the least sphere round the origin that holds it.
  [[nodiscard]] double radius() const { return radius_; }
  /// The radius that the contact laws see: half the smallest dimension, or that of a clump's smallest sphere.
  [[nodiscard]] double contact_radius() const { return contact_radius_; }
  /// Corners, points round the rims, or the spheres' centres: where a blow has most leverage.
  [[nodiscard]] std::vector<Vec3> extremities() const;
  [[nodiscard]] MassDistribution mass_distribution() const;

 private:
  Shape shape_;
  std::vector<Quad<double>> spheres_;
  double radius_ = 0, contact_radius_ = kInfinity;
};

}  // namespace trundle
