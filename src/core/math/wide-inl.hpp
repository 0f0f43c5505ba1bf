// A number type that holds one value for each SIMD lane, so that a law written for `double` runs on many
// contacts at once. Highway includes this file once for each instruction set.
#if defined(TRUNDLE_MATH_WIDE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_MATH_WIDE_INL_HPP
#undef TRUNDLE_MATH_WIDE_INL_HPP
#else
#define TRUNDLE_MATH_WIDE_INL_HPP
#endif

#include <hwy/highway.h>

#include <cstdint>

#include <array>
#include <cstring>

#include "core/math/quad.hpp"
#include "core/math/quaternion.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
inline constexpr std::size_t kLanes = hn::MaxLanes(Tag<T>());

template <class T>
struct WideMask {
  hn::Mask<Tag<T>> lanes;
};

// The operations are not always_inline, since the laws that call them are compiled for the baseline until a
// kernel takes them in. Kernels are flattened instead.
template <class T>
struct Wide {
  hn::Vec<Tag<T>> lanes;

  Wide() = default;
  explicit Wide(double value) : lanes(hn::Set(Tag<T>(), static_cast<T>(value))) {}
  Wide(hn::Vec<Tag<T>> values) : lanes(values) {}  // NOLINT(google-explicit-constructor)
};

// clang-format off
template <class T> Wide<T> operator+(const Wide<T>& a, const Wide<T>& b) { return hn::Add(a.lanes, b.lanes); }
template <class T> Wide<T> operator-(const Wide<T>& a, const Wide<T>& b) { return hn::Sub(a.lanes, b.lanes); }
template <class T> Wide<T> operator*(const Wide<T>& a, const Wide<T>& b) { return hn::Mul(a.lanes, b.lanes); }
template <class T> Wide<T> operator/(const Wide<T>& a, const Wide<T>& b) { return hn::Div(a.lanes, b.lanes); }
template <class T> Wide<T> operator-(const Wide<T>& a) { return hn::Neg(a.lanes); }
template <class T> WideMask<T> operator<(const Wide<T>& a, const Wide<T>& b) { return {hn::Lt(a.lanes, b.lanes)}; }
template <class T> WideMask<T> operator>(const Wide<T>& a, const Wide<T>& b) { return b < a; }
template <class T> WideMask<T> operator<=(const Wide<T>& a, const Wide<T>& b) { return {hn::Le(a.lanes, b.lanes)}; }
template <class T> WideMask<T> both(const WideMask<T>& a, const WideMask<T>& b) { return {hn::And(a.lanes, b.lanes)}; }
template <class T> bool all_lanes(const WideMask<T>& mask) { return hn::AllTrue(Tag<T>(), mask.lanes); }
template <class T> Wide<T> min(const Wide<T>& a, const Wide<T>& b) { return hn::Min(a.lanes, b.lanes); }
template <class T> Wide<T> max(const Wide<T>& a, const Wide<T>& b) { return hn::Max(a.lanes, b.lanes); }
template <class T> Wide<T> abs(const Wide<T>& a) { return hn::Abs(a.lanes); }
template <class T> Wide<T> sqrt(const Wide<T>& a) { return hn::Sqrt(a.lanes); }
// clang-format on

template <class T>
Wide<T> select(const WideMask<T>& condition, const Wide<T>& yes, const Wide<T>& no) {
  return hn::IfThenElse(condition.lanes, yes.lanes, no.lanes);
}

/// Bit k is set if lane k is.
template <class T>
std::uint32_t bits_of(const WideMask<T>& mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Tag<T>(), mask.lanes, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<std::uint32_t>(bits);
}

/// One Quad in each lane.
template <class T>
struct WideQuad {
  Vector3<Wide<T>> xyz;
  Wide<T> w;
};

// Hardware gathers are slower than plain 128-bit loads and a transposition, so lanes are filled that way.
namespace blocks {

template <class T>
inline constexpr std::size_t kWidth = 16 / sizeof(T);

template <class T>
T* numbers_at(T* first) {
  return first;
}
template <class T>
T* numbers_at(Quad<T>* quad) {
  return &quad->xyz.x;
}
template <class T>
const T* numbers_at(const Quad<T>* quad) {
  return &quad->xyz.x;
}

// A vector whose block b is read from `place(lane + b * kWidth) + offset`.
template <class D, class Place>
hn::Vec<D> load(D d, const Place& place, std::size_t lane, std::size_t offset) {
  using T = hn::TFromD<D>;
  if constexpr (hn::MaxLanes(D()) <= kWidth<T>) {
    return hn::LoadU(d, numbers_at(place(lane)) + offset);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    return hn::Combine(d, load(half, place, lane + hn::MaxLanes(half), offset),
                       load(half, place, lane, offset));
#endif
  }
}

template <class D, class Place>
void store(D d, hn::Vec<D> values, const Place& place, std::size_t lane, std::size_t offset) {
  using T = hn::TFromD<D>;
  if constexpr (hn::MaxLanes(D()) <= kWidth<T>) {
    hn::StoreU(values, d, numbers_at(place(lane)) + offset);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    store(half, hn::LowerHalf(half, values), place, lane, offset);
    store(half, hn::UpperHalf(half, values), place, lane + hn::MaxLanes(half), offset);
#endif
  }
}

#if HWY_TARGET != HWY_SCALAR
// Within each block, turns rows into columns: one 4 x 4 matrix of floats, or two 2 x 2 of doubles.
template <class T>
WideQuad<T> transpose(const WideQuad<T>& rows) {
  const Tag<T> d;
  const auto ab_low = hn::InterleaveLower(d, rows.xyz.x.lanes, rows.xyz.y.lanes);
  const auto ab_high = hn::InterleaveUpper(d, rows.xyz.x.lanes, rows.xyz.y.lanes);
  const auto cd_low = hn::InterleaveLower(d, rows.xyz.z.lanes, rows.w.lanes);
  const auto cd_high = hn::InterleaveUpper(d, rows.xyz.z.lanes, rows.w.lanes);
  if constexpr (kWidth<T> == 2) {
    return {{ab_low, ab_high, cd_low}, cd_high};
  } else {
    const Tag<double> pairs;
    const auto a = hn::BitCast(pairs, ab_low), b = hn::BitCast(pairs, cd_low);
    const auto c = hn::BitCast(pairs, ab_high), e = hn::BitCast(pairs, cd_high);
    return {
        {hn::BitCast(d, hn::InterleaveLower(pairs, a, b)), hn::BitCast(d, hn::InterleaveUpper(pairs, a, b)),
         hn::BitCast(d, hn::InterleaveLower(pairs, c, e))},
        hn::BitCast(d, hn::InterleaveUpper(pairs, c, e))};
  }
}
#endif

}  // namespace blocks

/// Fills lane k from the Quad, or the four numbers, that `place(k)` points to.
template <class T, class Place>
WideQuad<T> gather(const Place& place) {
  const Tag<T> d;
#if HWY_TARGET == HWY_SCALAR
  const T* four = blocks::numbers_at(place(0));
  return {{hn::Load(d, four), hn::Load(d, four + 1), hn::Load(d, four + 2)}, hn::Load(d, four + 3)};
#else
  constexpr std::size_t kStep = blocks::kWidth<T>;
  return blocks::transpose<T>({{blocks::load(d, place, 0, 0), blocks::load(d, place, 1, 0),
                                blocks::load(d, place, 2 % kStep, 4 - kStep)},
                               blocks::load(d, place, 3 % kStep, 4 - kStep)});
#endif
}

/// Writes lane k to the Quad, or the four numbers, that `place(k)` points to.
template <class T, class Place>
void scatter(const WideQuad<T>& values, const Place& place) {
  const Tag<T> d;
#if HWY_TARGET == HWY_SCALAR
  (void)d;
  std::memcpy(blocks::numbers_at(place(0)), &values, sizeof values);
#else
  constexpr std::size_t kStep = blocks::kWidth<T>;
  const WideQuad<T> rows = blocks::transpose(values);
  blocks::store(d, rows.xyz.x.lanes, place, 0, 0);
  blocks::store(d, rows.xyz.y.lanes, place, 1, 0);
  blocks::store(d, rows.xyz.z.lanes, place, 2 % kStep, 4 - kStep);
  blocks::store(d, rows.w.lanes, place, 3 % kStep, 4 - kStep);
#endif
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
