#pragma once

#include <span>

#include "collision/body_part.hpp"
#include "core/math/quad.hpp"

namespace trundle {

/// The shape of a body, in its own frame: one solid or mesh, several of them, or a clump of spheres.
class BodyShape {
 public:
  explicit BodyShape(const Shape& shape) : BodyShape(std::vector{BodyPart(shape)}) {}
  /// At least one. They may overlap.
  explicit BodyShape(std::vector<BodyPart> parts);
  /// Each sphere is a centre and a radius. They may overlap.
  explicit BodyShape(std::vector<Quad<double>> spheres);

  [[nodiscard]] bool is_clump() const { return !spheres_.empty(); }
  /// A clump, or one box or cylinder about the origin. These have quicker ways to find their contacts.
  [[nodiscard]] bool is_basic() const { return is_basic_; }
  /// Of a clump; else none.
  [[nodiscard]] const std::vector<Quad<double>>& spheres() const { return spheres_; }
  [[nodiscard]] const std::vector<BodyPart>& parts() const { return parts_; }
  /// It is one part, unturned and at the origin.
  [[nodiscard]] bool is_single() const { return !std::holds_alternative<PlaneShape>(shape_); }
  /// Of one that is single.
  [[nodiscard]] const Shape& shape() const { return shape_; }

  /// Of a sphere round the origin that holds it.
  [[nodiscard]] double radius() const { return radius_; }
  /// The radius that the contact laws see: half the thickness of its thickest part, or the radius of a
  /// clump's smallest sphere.
  [[nodiscard]] double contact_radius() const { return contact_radius_; }
  /// Corners, points round the rims, or the spheres' centres: where a blow has most leverage.
  [[nodiscard]] std::vector<Vec3> extremities() const;
  /// With a density for each part, the `volume` is a mass. What parts share counts for each, but in a clump
  /// once.
  [[nodiscard]] MassDistribution mass_distribution(std::span<const double> densities = {}) const;
  /// I / (m r^2) about the axis on which a lone cylinder, capsule or sphere rolls. Nothing for other shapes.
  [[nodiscard]] std::optional<double> rolling_inertia_ratio(const Matrix3& inertia, double mass) const;

 private:
  Shape shape_;
  std::vector<Quad<double>> spheres_;
  std::vector<BodyPart> parts_;
  double radius_ = 0, contact_radius_ = 0;
  bool is_basic_ = true;
};

/// The material of one part of a ball or body whose own is `of_body`.
inline std::uint16_t material_of_part(const BodyShape* solid, std::size_t part, std::uint16_t of_body) {
  return solid == nullptr ? of_body : solid->parts()[part].material.value_or(of_body);
}

}  // namespace trundle
