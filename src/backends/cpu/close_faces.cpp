#include "backends/cpu/close_faces.hpp"

#include "core/prefetch.hpp"

namespace trundle {

std::span<const Face> CloseFaces::among(std::span<const Face> faces, const Surfaces& surfaces,
                                        const Quad<double>& sphere) {
  constexpr double kMarginInRadii = 0.03;
  const bool is_new = mesh_ == nullptr;
  if (is_new) {
    first_ = faces.front();
    if (faces.back().surface != first_.surface || faces.back().shift != first_.shift) return faces;
    mesh_ = mesh_of((*surfaces.shapes)[first_.surface]);
    if (mesh_ == nullptr) return faces;
  }
  const double margin = kMarginInRadii * sphere.w;
  const Vec3 centre = surfaces.placed[first_.surface].pose.to_local(sphere.xyz + first_.shift);
  if (!is_new && length_squared(centre - chosen_at_) < square(margin)) return close_;

  chosen_at_ = centre;
  close_.clear();
  const MeshView::Probe probe = mesh_->probe(centre, sphere.w + margin);
  for (const Face& face : faces) {
    if (mesh_->may_touch(face.index, probe)) close_.push_back(face);
  }
  return close_;
}

void CloseFaces::prefetch_list() const { prefetch(std::span(close_)); }

void CloseFaces::prefetch_triangles() const {
  for (const Face& face : close_) {
    __builtin_prefetch(&mesh_->planes[face.index]);
    __builtin_prefetch(&mesh_->normals[face.index]);
    prefetch(mesh_->triangles.subspan(face.index, 1));
  }
}

}  // namespace trundle
