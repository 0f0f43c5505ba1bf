#pragma once

#include <optional>

#include "collision/shape.hpp"
#include "core/math/matrix3.hpp"

namespace trundle {

/// How a shape of even density holds its mass.
struct MassDistribution {
  double volume = 0;
  Vec3 centre{};
  Matrix3 inertia_per_mass;  ///< About `centre`.
};

/// The integrals of 1, of r and of r r^T over a volume.
struct VolumeMoments {
  double volume = 0;
  Vec3 first{};
  Matrix3 second;

  /// `spread` is the mean of r r^T about the piece's own centre.
  void add(double piece, const Vec3& centre, const Matrix3& spread) {
    volume += piece;
    first += piece * centre;
    second = second + piece * (outer(centre, centre) + spread);
  }
  [[nodiscard]] MassDistribution distribution() const;
};

/// One of the solids or meshes that a body is made of, in the body's frame.
struct BodyPart {
  explicit BodyPart(Shape own_shape, const Pose& own_pose = {},
                    std::optional<std::uint16_t> own_material = {});

  /// An open mesh has no volume, and the middle of its bounds for a centre.
  [[nodiscard]] MassDistribution mass_distribution() const;
  /// Where it stands when its body stands at `of_body`.
  [[nodiscard]] Pose placed(const Pose& of_body) const {
    return {of_body.to_world(pose.position),
            pose.is_turned() ? of_body.rotation * pose.rotation : of_body.rotation};
  }

  Shape shape;
  Pose pose;
  std::optional<std::uint16_t> material;  ///< Among the model's, if it is not the body's.
  Vec3 centre{};                          ///< This and the next are of a sphere that holds it.
  double radius = 0;
  double contact_radius = 0;  ///< Half its thickness.
};

/// The highest dot(point, direction) of any point of a solid or a mesh that stands at `pose`.
double top_of(const Shape& shape, const Pose& pose, const Vec3& direction);

/// A mesh whose triangles are in an order that follows from them alone, so that it can be stored and made
/// again.
std::shared_ptr<const Mesh> sorted_mesh(std::vector<Triangle> triangles);

}  // namespace trundle
