// Two vectors of doubles that go through the same operations side by side. A long chain of divisions and
// roots leaves a processor idle, and the twin's chain fills the gaps. Highway includes this file once for
// each instruction set.
#if defined(TRUNDLE_TWIN_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_TWIN_INL_HPP
#undef TRUNDLE_TWIN_INL_HPP
#else
#define TRUNDLE_TWIN_INL_HPP
#endif

#include "core/math/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

struct TwinMask {
  WideMask<double> low, high;
};

struct Twin {
  static constexpr std::size_t kHalf = kLanes<double>, kWidth = 2 * kHalf;

  Wide<double> low, high;

  Twin() = default;
  explicit Twin(double value) : low(value), high(value) {}
  Twin(const Wide<double>& first, const Wide<double>& second) : low(first), high(second) {}
  // By halves, or a copy would go through memory in pieces that later loads must wait for.
  Twin(const Twin& other) : low(other.low.lanes), high(other.high.lanes) {}
  Twin& operator=(const Twin& other) {  // NOLINT(bugprone-unhandled-self-assignment,cert-oop54-cpp)
    low.lanes = other.low.lanes;
    high.lanes = other.high.lanes;
    return *this;
  }
};

// clang-format off
inline Twin operator+(const Twin& a, const Twin& b) { return {a.low + b.low, a.high + b.high}; }
inline Twin operator-(const Twin& a, const Twin& b) { return {a.low - b.low, a.high - b.high}; }
inline Twin operator*(const Twin& a, const Twin& b) { return {a.low * b.low, a.high * b.high}; }
inline Twin operator/(const Twin& a, const Twin& b) { return {a.low / b.low, a.high / b.high}; }
inline Twin operator-(const Twin& a) { return {-a.low, -a.high}; }
inline TwinMask operator<(const Twin& a, const Twin& b) { return {a.low < b.low, a.high < b.high}; }
inline TwinMask operator>(const Twin& a, const Twin& b) { return b < a; }
inline TwinMask operator<=(const Twin& a, const Twin& b) { return {a.low <= b.low, a.high <= b.high}; }
inline TwinMask both(const TwinMask& a, const TwinMask& b) { return {both(a.low, b.low), both(a.high, b.high)}; }
inline bool all_lanes(const TwinMask& mask) { return all_lanes(both(mask.low, mask.high)); }
inline std::uint32_t bits_of(const TwinMask& mask) { return bits_of(mask.low) | bits_of(mask.high) << Twin::kHalf; }
inline Twin min(const Twin& a, const Twin& b) { return {min(a.low, b.low), min(a.high, b.high)}; }
inline Twin max(const Twin& a, const Twin& b) { return {max(a.low, b.low), max(a.high, b.high)}; }
inline Twin abs(const Twin& a) { return {abs(a.low), abs(a.high)}; }
inline Twin sqrt(const Twin& a) { return {sqrt(a.low), sqrt(a.high)}; }
// clang-format on

inline Twin select(const TwinMask& condition, const Twin& yes, const Twin& no) {
  return {select(condition.low, yes.low, no.low), select(condition.high, yes.high, no.high)};
}

inline std::array<double, Twin::kWidth> lanes_of(const Twin& a) {
  std::array<double, Twin::kWidth> numbers;
  hn::StoreU(a.low.lanes, Tag<double>(), numbers.data());
  hn::StoreU(a.high.lanes, Tag<double>(), &numbers[Twin::kHalf]);
  return numbers;
}

struct TwinQuad {
  Vector3<Twin> xyz;
  Twin w;
};

/// Fills lane k from the Quad, or the four numbers, that `place(k)` points to.
template <class Place>
TwinQuad gather_twins(const Place& place) {
  const WideQuad<double> a = gather<double>(place),
                         b = gather<double>([&](std::size_t lane) { return place(Twin::kHalf + lane); });
  return {{{a.xyz.x, b.xyz.x}, {a.xyz.y, b.xyz.y}, {a.xyz.z, b.xyz.z}}, {a.w, b.w}};
}

template <class Place>
void scatter_twins(const Vector3<Twin>& xyz, const Twin& w, const Place& place) {
  scatter<double>({{xyz.x.low, xyz.y.low, xyz.z.low}, w.low}, place);
  scatter<double>({{xyz.x.high, xyz.y.high, xyz.z.high}, w.high},
                  [&](std::size_t lane) { return place(Twin::kHalf + lane); });
}

/// Fills lane k from the record that `place(k)` points to, which is made of four or more doubles.
template <template <class> class Record, class Place>
void gather_record(Record<Twin>& record, const Place& place) {
  constexpr std::size_t kCount = sizeof(Record<double>) / sizeof(double);
  auto* numbers = reinterpret_cast<Twin*>(&record);
#pragma GCC unroll 8
  for (std::size_t at = 0; at < kCount; at += 4) {
    const std::size_t first = std::min(at, kCount - 4);
    const auto [xyz, w] = gather_twins([&](std::size_t lane) {
      return reinterpret_cast<const double*>(static_cast<const Record<double>*>(place(lane))) + first;
    });
    numbers[first] = xyz.x;
    numbers[first + 1] = xyz.y;
    numbers[first + 2] = xyz.z;
    numbers[first + 3] = w;
  }
}

template <template <class> class Record, class Place>
void scatter_record(const Record<Twin>& record, const Place& place) {
  constexpr std::size_t kCount = sizeof(Record<double>) / sizeof(double);
  const auto* numbers = reinterpret_cast<const Twin*>(&record);
#pragma GCC unroll 8
  for (std::size_t at = 0; at < kCount; at += 4) {
    const std::size_t first = std::min(at, kCount - 4);
    scatter_twins({numbers[first], numbers[first + 1], numbers[first + 2]}, numbers[first + 3],
                  [&](std::size_t lane) {
                    return reinterpret_cast<double*>(static_cast<Record<double>*>(place(lane))) + first;
                  });
  }
}

inline Vector3<Twin> in_every_lane(const Vec3& a) { return {Twin(a.x), Twin(a.y), Twin(a.z)}; }

/// Lanes have no sine, so this goes by the series of the tangent. Its error is of ninth order in the angle.
inline BasicQuaternion<Twin> rotation_by(const Vector3<Twin>& turn) {
  using W = Twin;
  const W h2 = W(0.25) * dot(turn, turn);  // Half the angle, squared.
  const Vector3<W> tangent = (W(0.5) + h2 * (W(1.0 / 6) + h2 * (W(1.0 / 15) + h2 * W(17.0 / 630)))) * turn;
  const W cosine = W(1) / sqrt(W(1) + dot(tangent, tangent));
  return {cosine, cosine * tangent};
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
