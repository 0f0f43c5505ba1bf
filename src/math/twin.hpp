// Two doubles as one number, so that a law runs twice at once on any processor, with the bits that `double`
// gives.
#pragma once

#include "math/vec3.hpp"

namespace trundle {

struct Twin {
  using Lanes [[gnu::vector_size(16)]] = double;
  using Mask = decltype(Lanes{} < Lanes{});
  Lanes lanes;

  Twin() = default;
  explicit Twin(double both) : lanes{both, both} {}
  explicit Twin(Lanes values) : lanes(values) {}
  Twin(double first, double second) : lanes{first, second} {}

  friend Twin operator+(Twin a, Twin b) { return Twin(a.lanes + b.lanes); }
  friend Twin operator-(Twin a, Twin b) { return Twin(a.lanes - b.lanes); }
  friend Twin operator*(Twin a, Twin b) { return Twin(a.lanes * b.lanes); }
  friend Twin operator/(Twin a, Twin b) { return Twin(a.lanes / b.lanes); }
  friend Mask operator>(Twin a, Twin b) { return a.lanes > b.lanes; }
  friend Twin select(Mask condition, Twin yes, Twin no) { return Twin(condition ? yes.lanes : no.lanes); }
  friend Twin sqrt(Twin a) { return {std::sqrt(a.lanes[0]), std::sqrt(a.lanes[1])}; }
};

inline Vector3<Twin> twin_of(const Vec3& a, const Vec3& b) { return {{a.x, b.x}, {a.y, b.y}, {a.z, b.z}}; }

inline Vec3 lane_of(const Vector3<Twin>& v, int lane) {
  return {v.x.lanes[lane], v.y.lanes[lane], v.z.lanes[lane]};
}

}  // namespace trundle
