#pragma once

#include "state/sphere.hpp"
#include "state/surfaces.hpp"

namespace trundle {

/// Of the many small triangles within a grain's skin, the few that it could touch before it has moved a
/// little way over their mesh. It saves time and changes no bit, so checkpoints leave it out.
class CloseFaces {
 public:
  /// Among no more than these, it saves nothing.
  static constexpr std::size_t kFewFaces = 6;

  /// All of `faces` that the sphere touches, and maybe more, in their order. `faces` must be the same each
  /// time.
  std::span<const Face> among(std::span<const Face> faces, const Surfaces& surfaces,
                              const Quad<double>& sphere);

  /// On a large mesh, a grain mostly waits for memory. Call these two ahead of `among`, in order.
  void prefetch_list() const;
  void prefetch_triangles() const;

 private:
  const MeshView* mesh_ = nullptr;  // Null unless all the faces are of one copy of one mesh.
  Face first_{};
  Vec3 chosen_at_{};  // In the mesh's frame.
  std::vector<Face> close_;
};

}  // namespace trundle
