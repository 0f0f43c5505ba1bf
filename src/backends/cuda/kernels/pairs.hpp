// The contacts between grains. Each grain lists all its neighbours, and its thread works out all its
// contacts. So a contact is worked out twice, to the same bits but for signs, and no two threads write to one
// place.
#pragma once

#include <bit>

#include "backends/cuda/kernels/flat_model.hpp"
#include "backends/phases.hpp"

namespace trundle::cuda {

/// A place in single precision: 32-bit phases of a short period, as on the CPU. `w` is the radius.
struct alignas(16) Phases {
  std::uint32_t x, y, z;
  float w;
};

/// The grains as the contact kernel reads them.
template <class Real>
struct Probes;

template <>
struct Probes<double> {
  const Quad<double>*position, *velocity, *spin;
  PeriodicCell cell;

  [[nodiscard]] TRUNDLE_INLINE Vec3 offset(const Quad<double>& to, const Quad<double>& from) const {
    return cell.shortest(to.xyz - from.xyz);
  }
  [[nodiscard]] static TRUNDLE_INLINE double overlap(const Quad<double>& to, const Quad<double>& from,
                                                     double distance) {
    return to.w + from.w - distance;
  }
};

template <>
struct Probes<float> {
  Phases* position;
  Quad<float>*velocity, *spin;
  Vec3 periods_per_metre;
  Vector3<float> metres;  ///< In one step of phase.

  [[nodiscard]] TRUNDLE_INLINE Vector3<float> offset(const Phases& to, const Phases& from) const {
    const auto steps = [](std::uint32_t a, std::uint32_t b) {
      return static_cast<float>(static_cast<std::int32_t>(a - b));
    };
    return {steps(to.x, from.x) * metres.x, steps(to.y, from.y) * metres.y, steps(to.z, from.z) * metres.z};
  }

  [[nodiscard]] TRUNDLE_INLINE float overlap(const Phases& to, const Phases& from, float distance) const {
    Vector3<float> coarse{}, fine{};
    const auto split = [](std::uint32_t difference, float scale, float& high, float& low) {
      const auto steps = static_cast<std::int32_t>(difference);
      const auto rounded =
          std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(steps)) & kCoarseBits);
      high = rounded * scale;
      low = static_cast<float>(steps - static_cast<std::int32_t>(rounded)) * scale;
    };
    split(to.x - from.x, metres.x, coarse.x, fine.x);
    split(to.y - from.y, metres.y, coarse.y, fine.y);
    split(to.z - from.z, metres.z, coarse.z, fine.z);
    return overlap_of(to.w + from.w, distance, offset(to, from), coarse, fine);
  }

  TRUNDLE_INLINE void write(std::uint32_t i, const Quad<double>& place, const Quad<double>& pace,
                            const Quad<double>& turn) const {
    const auto phase = [](double periods) {
      return static_cast<std::uint32_t>(std::llrint(0x1p32 * (periods - std::rint(periods))));
    };
    position[i] = {phase(place.xyz.x * periods_per_metre.x), phase(place.xyz.y * periods_per_metre.y),
                   phase(place.xyz.z * periods_per_metre.z), static_cast<float>(place.w)};
    velocity[i] = quad_cast<float>(pace);
    spin[i] = quad_cast<float>(turn);
  }
};

/// A History takes one quad, two with rolling or twisting, and three under Hunt and Crossley's laws.
template <class Real, class Get>
TRUNDLE_INLINE laws::History<Real> read_history(std::uint32_t quads, const Get& get) {
  const Quad<Real> sliding = get(0), turning = quads > 1 ? get(1) : Quad<Real>{};
  return {sliding.xyz, turning.xyz, turning.w, sliding.w, quads > 2 ? get(2).w : Real{}};
}

template <class Real, class Set>
TRUNDLE_INLINE void write_history(const laws::History<Real>& history, std::uint32_t quads, const Set& set) {
  set(0, Quad<Real>{history.sliding, history.shear_stiffness});
  if (quads > 1) set(1, Quad<Real>{history.rolling, history.twisting});
  if (quads > 2) set(2, Quad<Real>{{}, history.approach_speed});
}

struct Histories {
  RealQuads data;
  std::uint32_t quads;

  [[nodiscard]] TRUNDLE_INLINE laws::History<double> get(std::size_t entry) const {
    return read_history<double>(quads, [&](std::uint32_t k) { return data.get(entry * quads + k); });
  }
  /// `is_mirrored` if the history is as the other grain sees it.
  TRUNDLE_INLINE void set(std::size_t entry, laws::History<double> history, bool is_mirrored = false) const {
    if (is_mirrored) {
      history.sliding = -history.sliding;
      history.rolling = -history.rolling;
    }
    write_history(history, quads,
                  [&](std::uint32_t k, const Quad<double>& quad) { data.set(entry * quads + k, quad); });
  }
};

/// A row of other grains for each grain. Each entry has room for a history, which is read only if they touch.
struct PairRows {
  static constexpr std::uint32_t kTouches = 1U << 31;

  Rows rows;
  std::uint32_t* others;  ///< An index, and the flag.
  Histories histories;

  /// Calls `visit(other, entry)` for the contacts with later grains, and so once for each pair.
  template <class Visit>
  TRUNDLE_INLINE void for_each_contact(std::uint32_t i, const Visit& visit) const {
    for (std::uint32_t entry = rows.begin(i), end = rows.end(i); entry < end; ++entry) {
      if (const std::uint32_t other = others[entry]; other > (kTouches | i)) visit(other & ~kTouches, entry);
    }
  }
};

TRUNDLE_INLINE std::uint32_t lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Sets each grain's load to the forces from other grains. Cohesion and users' laws need many registers, so
/// only the kernels with `Rare` have them.
template <class Real, bool Rare>
struct TouchPairs {
  Probes<Real> probes;
  PairRows pairs;
  LoadColumns loads;
  LawTable<laws::ContactLaw<Real>> coefficients;
  LawTable<FlatLaw> whole_laws;
  laws::Features features;
  Real elapsed;

  struct Sums {
    Vector3<Real> elastic{}, lossy{}, torque{};
    Real quickest = 0;
    bool collapsed = false;
  };

  // A cheap loop marks the neighbours that touch, so that a warp's threads run the laws together.
  TRUNDLE_INLINE StiffnessRate operator()(std::uint32_t i) const {
    const auto place = probes.position[i];
    Sums sums;
    for (std::uint32_t first = pairs.rows.begin(i), end = pairs.rows.end(i); first < end; first += 32) {
      std::uint32_t* others = pairs.others + first;
      std::uint32_t now = 0, before = 0;
      for (std::uint32_t k = 0, count = end - first < 32 ? end - first : 32; k < count; ++k) {
        const auto other = probes.position[others[k] & ~PairRows::kTouches];
        now |= (length_squared(probes.offset(place, other)) < square(place.w + other.w) ? 1U : 0U) << k;
        before |= (others[k] >> 31) << k;
      }
      for (std::uint32_t bits = now ^ before; bits != 0; bits &= bits - 1)
        others[lowest_bit(bits)] ^= PairRows::kTouches;
      for (; now != 0; now &= now - 1) {
        const std::uint32_t k = lowest_bit(now);
        press(i, others[k] & ~PairRows::kTouches, first + k, ((before >> k) & 1) != 0, sums);
      }
    }
    auto* columns = static_cast<Quad<Real>*>(loads.quads.data);
    columns[i] = {sums.elastic, 0};
    columns[loads.rows + i] = {sums.lossy, 0};
    columns[2 * loads.rows + i] = {sums.torque, 0};
    return {sums.quickest, sums.collapsed};
  }

  TRUNDLE_INLINE void press(std::uint32_t i, std::uint32_t j, std::size_t entry, bool has_history,
                            Sums& sums) const {
    laws::Features used = features;
    if constexpr (!Rare) used.formula = used.cohesion = false;
    const auto a = probes.position[i], b = probes.position[j];
    const Quad<Real> velocity_a = probes.velocity[i], velocity_b = probes.velocity[j];
    const Quad<Real> spin_a = probes.spin[i], spin_b = probes.spin[j];
    const std::uint32_t quads = pairs.histories.quads;
    Quad<Real>* stored = static_cast<Quad<Real>*>(pairs.histories.data.data) + entry * quads;
    laws::History<Real> history =
        read_history<Real>(quads, [&](std::uint32_t k) { return has_history ? stored[k] : Quad<Real>{}; });

    const Vector3<Real> offset = probes.offset(a, b);
    const Real distance = length(offset), depth = max(probes.overlap(a, b, distance), Real{0});
    const Vector3<Real> normal = (1 / distance) * offset;
    const laws::Touch<Real> touch =
        laws::touch_of_spheres<Real>({velocity_a.xyz, spin_a.xyz, a.w, velocity_a.w},
                                     {velocity_b.xyz, spin_b.xyz, b.w, velocity_b.w}, normal, depth, elapsed);
    const auto material_a = static_cast<std::uint32_t>(spin_a.w),
               material_b = static_cast<std::uint32_t>(spin_b.w);
    const laws::ContactLaw<Real>& law = coefficients.pair(material_a, material_b);
    const laws::NormalSpring<Real> spring = used.formula
                                                ? spring_of(whole_laws.pair(material_a, material_b), touch)
                                                : laws::normal_spring(law, used, touch.radius, depth);
    const laws::ContactResponse<Real> response =
        laws::evaluate(law, used, touch, spring, laws::between_spheres(touch, elapsed, history), history);
    const laws::ContactForce<Real>& force = response.force;
    write_history(history, quads, [&](std::uint32_t k, const Quad<Real>& quad) { stored[k] = quad; });

    sums.elastic += force.elastic * normal;
    sums.lossy += force.lossy;
    sums.torque += laws::arm(a.w, depth) * cross(force.lossy, normal) + force.couple;
    sums.quickest = max(sums.quickest, response.stiffness * (velocity_a.w + velocity_b.w));
    sums.collapsed = sums.collapsed || depth > min(a.w, b.w);
  }

  TRUNDLE_INLINE static laws::NormalSpring<Real> spring_of(const FlatLaw& law,
                                                           const laws::Touch<Real>& touch) {
    const laws::NormalSpring<double> spring = law.spring(touch.radius, touch.depth, touch.closing_speed);
    return {static_cast<Real>(spring.force), static_cast<Real>(spring.stiffness),
            static_cast<Real>(spring.shear_stiffness), static_cast<Real>(spring.own_dashpot)};
  }
};

}  // namespace trundle::cuda
