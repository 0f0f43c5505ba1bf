#pragma once

#include "collision/body_shape.hpp"
#include "core/archive.hpp"

namespace trundle {

/// Writes or reads the shapes of bodies. A mesh that several share is stored once.
class StoredShapes {
 public:
  explicit StoredShapes(Archive& archive) : archive_(archive) {}

  void operator()(std::shared_ptr<const BodyShape>& solid);

 private:
  void serialise_shape(Shape& shape);
  void serialise_mesh(std::shared_ptr<const Mesh>& mesh);

  Archive& archive_;
  std::vector<std::shared_ptr<const Mesh>> meshes_;
};

}  // namespace trundle
