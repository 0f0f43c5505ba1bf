#include "collision/region.hpp"

namespace trundle {
namespace {

// The digits of `index` in a base, mirrored about the point.
double mirrored(int index, int base) {
  double value = 0, unit = 1;
  for (; index > 0; index /= base) {
    unit /= base;
    value += unit * (index % base);
  }
  return value;
}

double least_side(const Bounds& box) { return min(box.size().x, min(box.size().y, box.size().z)); }

}  // namespace

Vec3 even_point(const Bounds& box, int index) {
  const Vec3 size = box.size();
  return box.low +
         Vec3{mirrored(index, 2) * size.x, mirrored(index, 3) * size.y, mirrored(index, 5) * size.z};
}

Region::Region(const Bounds& box)
    : bounds_(box), cut_(box), volume_(box.volume()), thickness_(least_side(box)) {}

Region::Region(Shape shape, const Pose& pose, const std::optional<Bounds>& cut)
    : cut_(cut), shape_(std::move(shape)), pose_(pose) {
  bounds_ = bounds_of(*shape_, pose);
  if (cut) bounds_ = {cut->clamp(bounds_.low), cut->clamp(bounds_.high)};
  thickness_ = min(least_side(bounds_), least_side(bounds_of(*shape_)));
  survey();
}

Region Region::cut_to(const Bounds& box) const {
  const Bounds both = cut_ ? Bounds{box.clamp(cut_->low), box.clamp(cut_->high)} : box;
  return shape_ ? Region(*shape_, pose_, both) : Region(both);
}

void Region::survey() {
  constexpr int kSamples = 1 << 15;
  const auto* shape = std::get_if<MeshShape>(&*shape_);
  // A thin shape that is turned fills little of its bounds.
  const Bounds own = bounds_of(*shape_);
  const bool in_own_frame = own.volume() < 0.9 * bounds_.volume();
  int inside = 0, unclear = 0;
  for (int k = 1; k <= kSamples; ++k) {
    const Vec3 point = in_own_frame ? pose_.to_world(even_point(own, k)) : even_point(bounds_, k);
    if (in_own_frame && !bounds_.holds(point)) continue;
    if (shape == nullptr) {
      inside += shape_holds(point, 0) ? 1 : 0;
      continue;
    }
    const Mesh::Side side = shape->mesh->side_of(pose_.to_local(point));
    inside += side == Mesh::Side::kInside ? 1 : 0;
    unclear += side == Mesh::Side::kUnclear ? 1 : 0;
  }
  volume_ = (in_own_frame ? own : bounds_).volume() * inside / kSamples;
  is_closed_ = 200 * unclear <= inside;  // Hairline cracks are common in drawn parts, and do no harm.
}

bool Region::shape_holds(const Vec3& centre, double radius) const {
  if (!shape_) return true;
  const Vec3 local = pose_.to_local(centre);
  const auto* shape = std::get_if<MeshShape>(&*shape_);
  if (shape == nullptr) return nearest_on(*shape_, 0, local).distance <= -radius;
  std::vector<std::uint32_t> near;
  shape->mesh->find_near(local, radius, near);
  return near.empty() && shape->mesh->side_of(local) == Mesh::Side::kInside;
}

}  // namespace trundle
