// Two doubles as one number, so that a law runs twice at once on any processor, with the bits that `double`
// gives.
#pragma once

#include "core/math/vec3.hpp"

namespace trundle {

struct Double2 {
  using Lanes [[gnu::vector_size(16)]] = double;
  using Mask = decltype(Lanes{} < Lanes{});
  Lanes lanes;

  Double2() = default;
  explicit Double2(double both) : lanes{both, both} {}
  explicit Double2(Lanes values) : lanes(values) {}
  Double2(double first, double second) : lanes{first, second} {}

  friend Double2 operator+(Double2 a, Double2 b) { return Double2(a.lanes + b.lanes); }
  friend Double2 operator-(Double2 a, Double2 b) { return Double2(a.lanes - b.lanes); }
  friend Double2 operator*(Double2 a, Double2 b) { return Double2(a.lanes * b.lanes); }
  friend Double2 operator/(Double2 a, Double2 b) { return Double2(a.lanes / b.lanes); }
  friend Mask operator>(Double2 a, Double2 b) { return a.lanes > b.lanes; }
  friend Double2 select(Mask condition, Double2 yes, Double2 no) {
    return Double2(condition ? yes.lanes : no.lanes);
  }
  friend Double2 sqrt(Double2 a) { return {std::sqrt(a.lanes[0]), std::sqrt(a.lanes[1])}; }
};

inline Vector3<Double2> pair_up(const Vec3& a, const Vec3& b) { return {{a.x, b.x}, {a.y, b.y}, {a.z, b.z}}; }

inline Vec3 lane_of(const Vector3<Double2>& v, int lane) {
  return {v.x.lanes[lane], v.y.lanes[lane], v.z.lanes[lane]};
}

}  // namespace trundle
