#include "app/api/stored_shapes.hpp"

#include <algorithm>

#include "core/overloaded.hpp"
#include "state/serialise.hpp"

namespace trundle {

void StoredShapes::serialise_mesh(std::shared_ptr<const Mesh>& mesh) {
  std::size_t index = std::ranges::find(meshes_, mesh) - meshes_.begin();
  archive_(index);
  if (index < meshes_.size()) {
    mesh = meshes_[index];
    return;
  }
  std::vector<Triangle> triangles = mesh ? mesh->triangles() : std::vector<Triangle>{};
  archive_(triangles);
  if (archive_.is_reading()) mesh = sorted_mesh(std::move(triangles));
  archive_.require(!mesh->triangles().empty());
  meshes_.push_back(mesh);
}

void StoredShapes::serialise_shape(Shape& shape) {
  const std::array<Shape, 7> kinds{BoxShape{},  CylinderShape{},  SphereShape{}, CapsuleShape{},
                                   ConeShape{}, EllipsoidShape{}, MeshShape{}};
  std::size_t kind = std::ranges::find(kinds, shape.index(), &Shape::index) - kinds.begin();
  archive_(kind);
  archive_.require(kind < kinds.size());
  if (archive_.is_reading()) shape = kinds[kind];
  std::visit(
      Overloaded{[](PlaneShape&) {}, [](TerrainShape&) {}, [&](BoxShape& box) { archive_(box.half_size); },
                 [&](SphereShape& sphere) { archive_(sphere.radius); },
                 [&](EllipsoidShape& ellipsoid) { archive_(ellipsoid.radii); },
                 [&](MeshShape& own) { serialise_mesh(own.mesh); },
                 [&](auto& round) { archive_(round.radius, round.half_length); }},
      shape);
}

void StoredShapes::operator()(std::shared_ptr<const BodyShape>& solid) {
  struct StoredPart {
    Shape shape;
    Pose pose;
    std::optional<std::uint16_t> material;
  };
  std::vector<Quad<double>> spheres;
  std::vector<StoredPart> stored;
  if (solid) spheres = solid->spheres();
  if (solid && !solid->is_clump()) {
    for (const BodyPart& part : solid->parts()) stored.push_back({part.shape, part.pose, part.material});
  }
  archive_(spheres);
  serialise_each(archive_, stored, [&](StoredPart& part) {
    serialise_shape(part.shape);
    archive_(part.pose.position, part.pose.rotation, part.material);
  });
  if (!archive_.is_reading()) return;
  std::vector<BodyPart> parts;
  parts.reserve(stored.size());
  for (const auto& [shape, pose, material] : stored) parts.emplace_back(shape, pose, material);
  if (!spheres.empty()) solid = std::make_shared<const BodyShape>(std::move(spheres));
  if (!parts.empty()) solid = std::make_shared<const BodyShape>(std::move(parts));
}

}  // namespace trundle
