// The kick and drift of grains. Highway includes this file once for each instruction set.
#if defined(TRUNDLE_CPU_MOVE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_CPU_MOVE_INL_HPP
#undef TRUNDLE_CPU_MOVE_INL_HPP
#else
#define TRUNDLE_CPU_MOVE_INL_HPP
#endif

#include <hwy/highway.h>

#include "backends/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

// Here one vector is one Quad. Nothing needs transposing, and sums do not depend on the processor's width.
using Doubles = double __attribute__((vector_size(32), may_alias));
using Floats = float __attribute__((vector_size(16), may_alias));

inline Doubles widened(const Quad<double>& quad) { return reinterpret_cast<const Doubles&>(quad); }
inline Doubles widened(const Quad<float>& quad) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  return _mm256_cvtps_pd(reinterpret_cast<const Floats&>(quad));  // GCC 12 would convert the halves apart.
#else
  return __builtin_convertvector(reinterpret_cast<const Floats&>(quad), Doubles);
#endif
}
inline void narrow(Doubles values, Quad<double>& quad) { reinterpret_cast<Doubles&>(quad) = values; }
inline void narrow(Doubles values, Quad<float>& quad) {
  reinterpret_cast<Floats&>(quad) = __builtin_convertvector(values, Floats);
}
inline Doubles with_fourth(const Vec3& a, double fourth) { return Doubles{a.x, a.y, a.z, fourth}; }
inline Doubles fourth_everywhere(Doubles a) { return __builtin_shufflevector(a, a, 3, 3, 3, 3); }

template <class Real>
class ProbeWriter {
 public:
  explicit ProbeWriter(const Probes<Real>& probes)
      : probes_(probes),
        per_metre_(std::same_as<Real, float> ? 1 / with_fourth(probes.period, 1) : Doubles{}) {}

  void write(std::uint32_t grain, Doubles position, Doubles velocity, Doubles spin) const {
    if constexpr (std::same_as<Real, float>) {
      // Adding a large number rounds away low bits: first the fraction, then all but 32 bits of it.
      using Halves = float __attribute__((vector_size(32)));
      const Doubles periods = position * per_metre_;
      const Doubles phase = (periods - ((periods + 0x1.8p52) - 0x1.8p52)) + 0x1.8p20;
      const auto halves = reinterpret_cast<Halves>(phase);
      const Floats low_bits = __builtin_shufflevector(halves, halves, 0, 2, 4, 6);
      reinterpret_cast<Floats&>(probes_.position[grain]) =
          __builtin_shufflevector(low_bits, __builtin_convertvector(position, Floats), 0, 1, 2, 7);
      reinterpret_cast<Floats&>(probes_.velocity[grain]) = __builtin_convertvector(velocity, Floats);
      reinterpret_cast<Floats&>(probes_.spin[grain]) = __builtin_convertvector(spin, Floats);
    }
  }

 private:
  Probes<Real> probes_;
  Doubles per_metre_;
};

struct SpeedMeter {
  void include(Doubles velocity) {
    Doubles squares = (Doubles{1, 1, 1, 0} * velocity) * velocity;
    squares += __builtin_shufflevector(squares, squares, 1, 0, 3, 2);
    squares += __builtin_shufflevector(squares, squares, 2, 3, 0, 1);
    top = top < squares ? squares : top;
    low = velocity < low ? velocity : low;
    high = high < velocity ? velocity : high;
  }

  [[nodiscard]] Speeds speeds() const {
    return {{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}, top[0]};
  }

  Doubles top, low, high;
};

inline SpeedMeter new_speed_meter() { return {Doubles{}, Doubles{} + kInfinity, Doubles{} - kInfinity}; }

template <class Real>
HWY_FLATTEN void probe_block(const Particles& grains, const Probes<Real>& probes, std::uint32_t begin,
                             std::uint32_t end) {
  const ProbeWriter<Real> writer(probes);
  for (std::uint32_t i = begin; i < end; ++i) {
    writer.write(i, widened(grains.position[i]), widened(grains.velocity[i]), widened(grains.spin[i]));
  }
}

template <class Real>
HWY_FLATTEN Moved move_block(const MoveInput<Real>& input, std::uint32_t begin, std::uint32_t end,
                             std::span<const PlannedMotion> plans) {
  const ProbeWriter<Real> writer(input.probes);
  auto* positions = reinterpret_cast<Doubles*>(input.grains->position.data());
  auto* velocities = reinterpret_cast<Doubles*>(input.grains->velocity.data());
  auto* spins = reinterpret_cast<Doubles*>(input.grains->spin.data());
  ParticleLoad<Real>* loads = input.loads;
  // The fourth lanes of these are zero, so those of the grains stay as they are.
  const Doubles gravity = with_fourth(input.gravity, 0), ones{1, 1, 1, 0}, zero{};
  const Doubles kick = input.kick * ones, step = input.step * ones, turn = kick / laws::kSolidInertiaRatio;
  const std::uint32_t* owner = input.grains->owner.empty() ? nullptr : input.grains->owner.data();
  Doubles power{};
  SpeedMeter meter = new_speed_meter();
  const PlannedMotion* plan = plans.data();
  std::uint32_t planned = plans.empty() ? end : plan->particle;

  for (std::uint32_t i = begin; i < end; ++i) {
    if (owner != nullptr && owner[i] != Particles::kNoOwner) continue;
    const Doubles lossy = widened(loads[i].lossy), torque = widened(loads[i].torque);
    const Doubles inverse_mass = fourth_everywhere(velocities[i]), radius = fourth_everywhere(positions[i]);
    Doubles velocity = velocities[i] + kick * (inverse_mass * (widened(loads[i].elastic) + lossy) +
                                               (inverse_mass > zero ? gravity : zero));
    Doubles spin = spins[i] + (radius > zero ? inverse_mass / (radius * radius) : zero) * turn * torque;
    if (i == planned) [[unlikely]] {
      Doubles first, last;  // Of its six numbers.
      std::memcpy(&first, &plan->next, sizeof first);
      std::memcpy(&last, reinterpret_cast<const double*>(&plan->next) + 2, sizeof last);
      velocity = __builtin_shufflevector(first, velocities[i], 0, 1, 2, 7);
      spin = __builtin_shufflevector(last, spins[i], 1, 2, 3, 7);
      planned = ++plan == plans.data() + plans.size() ? end : plan->particle;
    }
    const Doubles position = positions[i] + step * velocity;
    power += lossy * (velocities[i] + velocity) + torque * (spins[i] + spin);
    positions[i] = position;
    velocities[i] = velocity;
    spins[i] = spin;
    loads[i] = {};
    writer.write(i, position, velocity, spin);

    meter.include(velocity);
  }
  return {meter.speeds(), -0.5 * input.kick * (power[0] + power[1] + power[2])};
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
