// The kick and drift of clumps, one in each lane. Highway includes this file once for each instruction set.
#if defined(TRUNDLE_CPU_CLUMPS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_CPU_CLUMPS_INL_HPP
#undef TRUNDLE_CPU_CLUMPS_INL_HPP
#else
#define TRUNDLE_CPU_CLUMPS_INL_HPP
#endif

#include "backends/cpu/move-inl.hpp"
#include "core/math/free_rotation.hpp"
#include "core/math/twin-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

/// As many clumps as there are lanes. Spare lanes repeat the last clump, and write the same numbers again.
class ClumpLanes {
  using W = Twin;

 public:
  static constexpr std::size_t kWidth = Twin::kWidth;

  ClumpLanes(Particles& grains, const ClumpShape* shapes, std::size_t first, std::size_t end)
      : grains_(grains), shapes_(shapes) {
    for (std::size_t lane = 0; lane < kWidth; ++lane)
      clumps_[lane] = &grains.clumps[std::min(first + lane, end - 1)];
    gather_record(pose_, [&](std::size_t lane) { return clumps_[lane]; });
    gather_record(mass_, [&](std::size_t lane) { return clumps_[lane]; });
    gather_record(own_, [&](std::size_t lane) { return &shapes[clumps_[lane]->shape].inertia; });
  }

  /// Returns the power of the lossy loads, at the sum of the motions before and after the kick.
  W move(const Vec3& gravity, const W& kick, const W& step, BasicMatrix3<W>& inverse_inertia) {
    ClumpLoad<W> load;
    gather_record(load, [&](std::size_t lane) { return &clumps_[lane]->load; });
    const laws::Motion<W> next = kicked(pose_, mass_, load, own_.inverse, in_every_lane(gravity), kick);
    const W power = dot(load.lossy, pose_.motion.velocity + next.velocity) +
                    dot(load.torque, pose_.motion.spin + next.spin);
    const FreeRotation<W> turned = rotate_freely(own_.tensor, own_.inverse, pose_.rotation, next.spin, step);
    // One that does not turn keeps every bit of its rotation, and so can rest.
    const auto turns = length_squared(next.spin) > W(0);
    pose_ = {pose_.position + step * next.velocity,
             {select(turns, turned.rotation.w, pose_.rotation.w),
              select(turns, turned.rotation.v, pose_.rotation.v)},
             {next.velocity, select(turns, turned.spin, next.spin)}};
    inverse_inertia = turned.inverse_inertia;
    scatter_record<ClumpPose>(pose_, [&](std::size_t lane) { return clumps_[lane]; });
    return power;
  }

  [[nodiscard]] BasicMatrix3<W> inverse_inertia() const { return rotate(pose_.rotation, own_.inverse); }

  /// `mobility` gets two entries for each part from `first_part` on.
  void place_parts(const BasicMatrix3<W>& inverse_inertia, Quad<double>* mobility,
                   std::uint32_t first_part) const {
    std::uint32_t most = 0;
    for (const Clump* clump : clumps_) most = std::max<std::uint32_t>(most, clump->part_count);
    const W material = gather_twins([&](std::size_t lane) {
                         return &grains_.spin[grains_.parts[clumps_[lane]->first_part]];
                       }).w;
    for (std::uint32_t k = 0; k < most; ++k) {
      std::array<std::uint32_t, kWidth> entry, particle;
      std::array<const Quad<double>*, kWidth> sphere;
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        const Clump& clump = *clumps_[lane];
        const std::uint32_t number = std::min<std::uint32_t>(k, clump.part_count - 1);
        entry[lane] = clump.first_part + number - first_part;
        particle[lane] = grains_.parts[clump.first_part + number];
        sphere[lane] = &shapes_[clump.shape].spheres[number];
      }
      const TwinQuad own = gather_twins([&](std::size_t lane) { return sphere[lane]; });
      const Vector3<W> r = lever_to(own.xyz, pose_, mass_);
      const auto store = [&](std::vector<Quad<double>>& column, const Vector3<W>& xyz, const W& w) {
        scatter_twins(xyz, w, [&, rows = column.data()](std::size_t lane) { return rows + particle[lane]; });
      };
      store(grains_.position, pose_.position + r, mass_.size * own.w);
      store(grains_.velocity, motion_at(r, pose_.motion).velocity, mass_.inverse_mass);
      store(grains_.spin, pose_.motion.spin, material);
      // The columns of the tensor by which the sphere's centre gives way because the clump turns.
      const auto& [wx, wy, wz] = inverse_inertia;
      const Vector3<W> x = cross(r.z * wy - r.y * wz, r), y = cross(r.x * wz - r.z * wx, r),
                       z = cross(r.y * wx - r.x * wy, r);
      const W whole = mass_.inverse_mass, twice = mass_.inverse_moment + mass_.inverse_moment;
      scatter_twins(Vector3<W>{whole, whole, whole} + mass_.inverse_moment * Vector3<W>{x.x, y.y, z.z}, whole,
                    [&](std::size_t lane) { return mobility + 2 * entry[lane]; });
      scatter_twins(twice * Vector3<W>{x.y, y.z, z.x}, whole,
                    [&](std::size_t lane) { return mobility + 2 * entry[lane] + 1; });
    }
  }

 private:
  Particles& grains_;
  const ClumpShape* shapes_;
  std::array<Clump*, kWidth> clumps_;
  ClumpPose<W> pose_{{}, {W(1), {}}, {}};
  ClumpMass<W> mass_;
  Inertia<W> own_;
};

/// The fourth number of the result is 0.
inline Doubles crossed(Doubles a, Doubles b) {
  const auto turned = [](Doubles v) HWY_ATTR { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  return turned(a * turned(b) - turned(a) * b);
}

template <class Real>
HWY_FLATTEN void sum_to_clumps(Particles& grains, ParticleLoad<Real>* loads, std::size_t begin,
                               std::size_t end) {
  const Quad<double>* positions = grains.position.data();
  for (Clump& clump : std::span(grains.clumps).subspan(begin, end - begin)) {
    const Doubles centre = with_fourth(clump.position, 0);
    Doubles elastic{}, lossy{}, torque{}, elastic_torque{};
    for (const std::uint32_t i : grains.parts_of(clump)) {
      const Doubles lever = widened(positions[i]) - centre, own_elastic = widened(loads[i].elastic),
                    own_lossy = widened(loads[i].lossy);
      elastic += own_elastic;
      lossy += own_lossy;
      torque += widened(loads[i].torque) + crossed(lever, own_lossy);
      elastic_torque += crossed(lever, own_elastic);
      loads[i] = {};
    }
    const auto set = [](Vec3& vector, Doubles sum) HWY_ATTR { std::memcpy(&vector, &sum, sizeof vector); };
    set(clump.load.elastic, elastic);
    set(clump.load.lossy, lossy);
    set(clump.load.torque, torque);
    set(clump.load.elastic_torque, elastic_torque);
    clump.is_alone = torque[3] == 0;
    clump.moves = clump.is_fixed() ? 0 : 1;
  }
}

HWY_NOINLINE inline Quad<double>* mobility_scratch(std::size_t count) {
  thread_local std::vector<Quad<double>> scratch;
  if (scratch.size() < count) scratch.resize(count);
  return scratch.data();
}

/// The part of `move_clumps` that is the same in both precisions. Returns the energy lost.
HWY_NOINLINE HWY_FLATTEN inline double move_and_place(Particles& grains, const ClumpShape* shapes,
                                                      const Vec3& gravity, double kick, double step,
                                                      std::size_t begin, std::size_t end,
                                                      Quad<double>* mobility) {
  using W = Twin;
  double power = 0;
  for (std::size_t first = begin; first < end; first += ClumpLanes::kWidth) {
    ClumpLanes lanes(grains, shapes, first, end);
    BasicMatrix3<W> inverse_inertia;
    if (step > 0) {
      const auto powers = lanes_of(lanes.move(gravity, W(kick), W(step), inverse_inertia));
      for (std::size_t lane = 0; lane < std::min(powers.size(), end - first); ++lane) power += powers[lane];
    } else {
      inverse_inertia = lanes.inverse_inertia();
    }
    lanes.place_parts(inverse_inertia, mobility, grains.clumps[begin].first_part);
  }
  return -0.5 * kick * power;
}

template <class Real>
HWY_FLATTEN Moved move_clumps(const MoveInput<Real>& input, std::size_t begin, std::size_t end) {
  using Four __attribute__((vector_size(4 * sizeof(Real)), may_alias)) = Real;
  Particles& grains = *input.grains;
  const Clump& last = grains.clumps[end - 1];
  const std::span<const std::uint32_t> parts(&grains.parts[grains.clumps[begin].first_part],
                                             &grains.parts[last.first_part] + last.part_count);
  Quad<double>* mobility = mobility_scratch(2 * parts.size());
  const double dissipated =
      move_and_place(grains, input.clump_shapes, input.gravity, input.kick, input.step, begin, end, mobility);
  const ProbeWriter<Real> writer(input.probes);
  const Quad<double>*positions = grains.position.data(), *velocities = grains.velocity.data(),
        *spins = grains.spin.data();
  auto* mobilities = reinterpret_cast<Four*>(input.probes.mobility);
  SpeedMeter meter = new_speed_meter();
  for (const std::size_t i : parts) {
    writer.write(i, widened(positions[i]), widened(velocities[i]), widened(spins[i]));
    mobilities[2 * i] = __builtin_convertvector(widened(*mobility++), Four);
    mobilities[2 * i + 1] = __builtin_convertvector(widened(*mobility++), Four);
    meter.include(widened(velocities[i]));
  }
  return {meter.speeds(), dissipated};
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
