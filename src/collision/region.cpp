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

}  // namespace

Vec3 even_point(const Bounds& box, int index) {
  const Vec3 size = box.size();
  return box.low +
         Vec3{mirrored(index, 2) * size.x, mirrored(index, 3) * size.y, mirrored(index, 5) * size.z};
}

Region::Region(const Bounds& box) : bounds_(box), volume_(box.volume()) {}

Region::Region(Shape shape, const Pose& pose, const std::optional<Bounds>& cut)
    : shape_(std::move(shape)), pose_(pose) {
  bounds_ = bounds_of(*shape_, pose);
  if (cut) bounds_ = {cut->clamp(bounds_.low), cut->clamp(bounds_.high)};
  survey();
}

void Region::survey() {
  constexpr int kSamples = 1 << 15;
  const auto* shape = std::get_if<MeshShape>(&*shape_);
  int inside = 0, unclear = 0;
  for (int k = 1; k <= kSamples; ++k) {
    const Vec3 point = even_point(bounds_, k);
    if (shape == nullptr) {
      inside += shape_holds(point, 0) ? 1 : 0;
      continue;
    }
    const Mesh::Side side = shape->mesh->side_of(pose_.to_local(point));
    inside += side == Mesh::Side::kInside ? 1 : 0;
    unclear += side == Mesh::Side::kUnclear ? 1 : 0;
  }
  volume_ = bounds_.volume() * inside / kSamples;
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
