// The contacts between grains, one in each lane. Highway includes this file once for each instruction set.
#if defined(TRUNDLE_CPU_PAIRS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_CPU_PAIRS_INL_HPP
#undef TRUNDLE_CPU_PAIRS_INL_HPP
#else
#define TRUNDLE_CPU_PAIRS_INL_HPP
#endif

#include "backends/cpu/kernels.hpp"
#include "backends/cpu/lane_lists.hpp"
#include "backends/phases.hpp"
#include "core/math/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

template <class Real>
WideQuad<Real> gather_at(const Quad<Real>* column, const std::uint32_t* index, std::size_t stride = 1) {
  return gather<Real>([=](std::size_t lane) { return column + index[lane] * stride; });
}

/// Turns two probes' positions into the offset from the second to the first.
template <class Real>
class Offsets {
 public:
  explicit Offsets(const Vec3& period) : repeats_(period != Vec3{}) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      scale_[axis] = Wide<Real>(std::same_as<Real, float> ? period[axis] * 0x1p-32 : period[axis]);
      per_metre_[axis] = Wide<Real>(period[axis] > 0 ? 1 / period[axis] : 0);
    }
  }

  Vector3<Wide<Real>> operator()(const Vector3<Wide<Real>>& a, const Vector3<Wide<Real>>& b) const {
    return {along(0, a.x, b.x), along(1, a.y, b.y), along(2, a.z, b.z)};
  }

  /// `offset` and `distance` are theirs.
  [[nodiscard]] Wide<Real> overlap(const WideQuad<Real>& a, const WideQuad<Real>& b,
                                   const Vector3<Wide<Real>>& offset, const Wide<Real>& distance) const {
    if constexpr (std::same_as<Real, float>) {
      const auto [x, fine_x] = split(0, a.xyz.x, b.xyz.x);
      const auto [y, fine_y] = split(1, a.xyz.y, b.xyz.y);
      const auto [z, fine_z] = split(2, a.xyz.z, b.xyz.z);
      return overlap_of(a.w + b.w, distance, offset, {x, y, z}, {fine_x, fine_y, fine_z});
    }
    return a.w + b.w - distance;
  }

 private:
  [[nodiscard]] std::array<Wide<float>, 2> split(std::size_t axis, const Wide<float>& a,
                                                 const Wide<float>& b) const {
    const Tag<std::int32_t> integers;
    const Tag<float> reals;
    const auto steps = hn::Sub(hn::BitCast(integers, a.lanes), hn::BitCast(integers, b.lanes));
    const Wide<float> coarse =
        hn::And(hn::ConvertTo(reals, steps), hn::BitCast(reals, hn::Set(Tag<std::uint32_t>(), kCoarseBits)));
    const Wide<float> fine = hn::ConvertTo(reals, hn::Sub(steps, hn::ConvertTo(integers, coarse.lanes)));
    return {coarse * scale_[axis], fine * scale_[axis]};
  }

  [[nodiscard]] Wide<Real> along(std::size_t axis, const Wide<Real>& a, const Wide<Real>& b) const {
    if constexpr (std::same_as<Real, float>) {
      const Tag<std::int32_t> integers;
      const auto steps = hn::Sub(hn::BitCast(integers, a.lanes), hn::BitCast(integers, b.lanes));
      return Wide<Real>(hn::ConvertTo(Tag<float>(), steps)) * scale_[axis];
    } else {
      const Wide<Real> offset = a - b;
      return repeats_ ? offset - scale_[axis] * Wide<Real>(hn::Round((offset * per_metre_[axis]).lanes))
                      : offset;
    }
  }

  std::array<Wide<Real>, 3> scale_, per_metre_;
  bool repeats_;
};

/// This step's contacts: their grains, and their entries among the last step's.
struct TouchingPairs {
  std::vector<std::uint32_t> candidate, first, second, before;
};

// Inlined, it would be looked up again in every round of a loop.
HWY_NOINLINE inline TouchingPairs& own_scratch() {
  thread_local TouchingPairs scratch;
  return scratch;
}

/// Most candidates do not touch, so a cheap pass picks out those that do, and the laws then run on full
/// vectors.
template <class Real>
std::uint32_t find_touching(const Probes<Real>& probes, const Candidates& candidates,
                            TouchingPairs& touching) {
  constexpr std::uint32_t kWidth = kLanes<Real>;
  if (const std::size_t most = candidates.count + kSpare; touching.candidate.size() < most) {
    for (auto* column : {&touching.candidate, &touching.first, &touching.second, &touching.before})
      column->resize(most + most / 8);
  }
  const Offsets<Real> offsets(probes.period);
  const Quad<Real>* positions = probes.position;
  const std::uint32_t *first = candidates.first.data(), *second = candidates.second.data(),
                      count = candidates.count;
  std::uint32_t* out = touching.candidate.data();
  for (std::uint32_t at = 0; at < count; at += kWidth) {
    const WideQuad<Real> a = gather_at(positions, first + at), b = gather_at(positions, second + at);
    const std::uint32_t touches = bits_of(length_squared(offsets(a.xyz, b.xyz)) < square(a.w + b.w));
    out = append_set_lanes<kWidth>(touches & ((1U << std::min(count - at, kWidth)) - 1), at, out);
  }
  return static_cast<std::uint32_t>(out - touching.candidate.data());
}

// Apart from the kernel, whose registers are all taken.
template <class Real>
HWY_NOINLINE void link_to_history(const Contacts<Real>& before, Contacts<Real>& now, PairBlock<Real>& block,
                                  TouchingPairs& touching) {
  const std::uint32_t count = now.count, last_before = before.count;
  for (std::size_t k = 0; k < count; ++k) {
    const std::uint32_t candidate = touching.candidate[k],
                        entry = std::min(block.entry[candidate], last_before);
    touching.before[k] = entry & (before.candidate[entry] == candidate ? UINT32_MAX : 0);
    touching.first[k] = block.candidates.first[candidate];
    touching.second[k] = block.candidates.second[candidate];
    block.entry[candidate] = static_cast<std::uint32_t>(k + 1);
  }
  std::copy_n(touching.candidate.begin(), count, now.candidate.begin() + 1);
  // Spare lanes repeat the last contact, and their results are not used.
  for (auto* column : {&touching.first, &touching.second, &touching.before}) {
    if (count > 0) std::fill_n(&(*column)[count], kLanes<Real>, (*column)[count - 1]);
  }
}

template <class Real>
laws::ContactLaw<Wide<Real>> gather_laws(const ContactInput<Real>& input, const Wide<Real>& a,
                                         const Wide<Real>& b) {
  alignas(64) std::array<Real, kLanes<Real>> pair;
  hn::Store((a * Wide<Real>(static_cast<double>(input.materials->size())) + b).lanes, Tag<Real>(),
            pair.data());
  const auto quad = [&](std::size_t k) {
    return gather<Real>([&](std::size_t lane) {
      return input.law_table + static_cast<std::int32_t>(pair[lane]) * kLawQuads + k;
    });
  };
  const WideQuad<Real> p = quad(0), q = quad(1), r = quad(2), s = quad(3);
  return {p.xyz.x, p.xyz.y, p.xyz.z, p.w, q.xyz.x, q.xyz.y, q.xyz.z, q.w,
          r.xyz.x, r.xyz.y, r.xyz.z, r.w, s.xyz.x, s.xyz.y, s.xyz.z, s.w};
}

/// For scenes with a user's normal law, which each pair of materials may have its own of.
template <class Real, class PairOfLane>
HWY_NOINLINE laws::NormalSpring<Wide<Real>> springs_by_lane(const PairOfLane& pair_of, Wide<Real> radius,
                                                            Wide<Real> depth, Wide<Real> closing_speed) {
  std::array<Quad<Real>, kLanes<Real>> touches, springs;
  scatter<Real>({{radius, depth, closing_speed}, radius}, [&](std::size_t lane) { return &touches[lane]; });
  for (std::size_t lane = 0; lane < touches.size(); ++lane) {
    const Vector3<Real>& touch = touches[lane].xyz;
    const laws::NormalSpring<double> spring = pair_of(lane)->spring(touch.x, touch.y, touch.z);
    springs[lane] = {vector_cast<Real>(Vec3{spring.force, spring.stiffness, spring.shear_stiffness}),
                     static_cast<Real>(spring.own_dashpot)};
  }
  const WideQuad<Real> all = gather<Real>([&](std::size_t lane) { return &springs[lane]; });
  return {all.xyz.x, all.xyz.y, all.xyz.z, all.w};
}

template <class Real>
laws::History<Wide<Real>> load_history(const Quad<Real>* history, const std::uint32_t* entry,
                                       std::size_t quads) {
  const Wide<Real> zero(0);
  const WideQuad<Real> none{{zero, zero, zero}, zero};
  const WideQuad<Real> sliding = gather_at(history, entry, quads);
  const WideQuad<Real> turning = quads > 1 ? gather_at(history + 1, entry, quads) : none;
  return {sliding.xyz, turning.xyz, turning.w, sliding.w,
          quads > 2 ? gather_at(history + 2, entry, quads).w : zero};
}

template <class Real>
void store_history(const laws::History<Wide<Real>>& history, Quad<Real>* out, std::size_t quads) {
  const auto store = [&](const WideQuad<Real>& values, std::size_t k) {
    scatter(values, [=](std::size_t lane) { return out + lane * quads + k; });
  };
  const Wide<Real> zero(0);
  store({history.sliding, history.shear_stiffness}, 0);
  if (quads > 1) store({history.rolling, history.twisting}, 1);
  if (quads > 2) store({{zero, zero, zero}, history.approach_speed}, 2);
}

/// A contact's forces on its first grain, and the torque on its second.
template <class Real>
struct PairLoad {
  Quad<Real> elastic, lossy, first_torque, second_torque;
};

/// Gathers what a block's contacts give to the particles of other blocks. Beyond `count` its loads are 0.
template <class Real>
struct Outbox {
  std::vector<std::uint32_t> grains;
  std::vector<ParticleLoad<Real>> loads;
  std::uint32_t count = 0;

  static HWY_NOINLINE Outbox& with_room_for(std::size_t contacts) {
    thread_local Outbox own;
    own.grains.resize(std::max(own.grains.size(), contacts));
    own.loads.resize(own.grains.size());
    return own;
  }

  HWY_NOINLINE void hand_to(PairBlock<Real>& block) {
    block.outbox_grain.assign(grains.begin(), grains.begin() + count);
    block.outbox.assign(loads.begin(), loads.begin() + count);
    std::uninitialized_fill_n(loads.begin(), std::exchange(count, 0), ParticleLoad<Real>{});
  }
};

/// One at a time and in order, since two lanes may share a grain. Whether the second is of another block is
/// hard to predict, so there is no branch on it.
template <class Real>
void add_loads(std::span<const PairLoad<Real>> pairs, const std::uint32_t* first, const std::uint32_t* second,
               ParticleLoad<Real>* loads, const PairBlock<Real>& block, Outbox<Real>& outbox) {
  using Four __attribute__((vector_size(4 * sizeof(Real)), may_alias)) = Real;
  const auto four = [](auto& quad) -> Four& {
    return *reinterpret_cast<Four*>(const_cast<Quad<Real>*>(&quad));
  };
  const std::uint32_t begin = block.begin, size = block.end - block.begin;
  std::uint32_t *sent_to = outbox.grains.data(), sent = outbox.count;
  const std::array<ParticleLoad<Real>*, 2> columns{loads, outbox.loads.data()};
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Four elastic = four(pairs[k].elastic), lossy = four(pairs[k].lossy);
    const std::uint32_t j = second[k], is_sent = j - begin >= size ? 1 : 0;
    ParticleLoad<Real>&own = loads[first[k]], &other = columns[is_sent][j + ((sent - j) & (0 - is_sent))];
    sent_to[sent] = j;
    sent += is_sent;
    four(own.elastic) += elastic;
    four(own.lossy) += lossy;
    four(own.torque) += four(pairs[k].first_torque);
    four(other.elastic) -= elastic;
    four(other.lossy) -= lossy;
    four(other.torque) += four(pairs[k].second_torque);
  }
  outbox.count = sent;
}

/// How much the two particles together give way to a push along `n`, if either may be part of a clump.
template <class Real>
Wide<Real> felt_inverse_mass(const Quad<Real>* mobility, const std::uint32_t* first,
                             const std::uint32_t* second, const Vector3<Wide<Real>>& n) {
  const auto of_both = [&](std::size_t k) {
    return gather_at(mobility + k, first, 2).xyz + gather_at(mobility + k, second, 2).xyz;
  };
  return dot(of_both(0), {n.x * n.x, n.y * n.y, n.z * n.z}) +
         dot(of_both(1), {n.x * n.y, n.y * n.z, n.z * n.x});
}

template <class Real>
HWY_FLATTEN void add_pair_forces(const ContactInput<Real>& input, const Contacts<Real>& before,
                                 Contacts<Real>& now, PairBlock<Real>& block) {
  using W = Wide<Real>;
  constexpr std::uint32_t kWidth = kLanes<Real>;
  TouchingPairs& touching = own_scratch();
  const Probes<Real> probes = input.probes;
  const laws::Features features = input.features;
  const std::size_t quads = input.history_quads;
  now.make_room(find_touching(probes, block.candidates, touching), quads);
  link_to_history(before, now, block, touching);
  Outbox<Real>& outbox = Outbox<Real>::with_room_for(now.count);

  const Offsets<Real> offsets(probes.period);
  const W elapsed(input.elapsed), zero(0), only(input.only_material.value_or(0));
  laws::ContactLaw<W> law = gather_laws(input, only, only);
  W quickest = zero, deepest = zero;
  for (std::uint32_t at = 0; at < now.count; at += kWidth) {
    const std::uint32_t *first = &touching.first[at], *second = &touching.second[at];
    const WideQuad<Real> place_a = gather_at(probes.position, first),
                         place_b = gather_at(probes.position, second);
    const Vector3<W> offset = offsets(place_a.xyz, place_b.xyz);
    const W distance = length(offset), depth = max(offsets.overlap(place_a, place_b, offset, distance), zero);
    const Vector3<W> normal = (W(1) / distance) * offset;
    const WideQuad<Real> velocity_a = gather_at(probes.velocity, first),
                         velocity_b = gather_at(probes.velocity, second);
    const WideQuad<Real> spin_a = gather_at(probes.spin, first), spin_b = gather_at(probes.spin, second);
    if (!input.only_material) law = gather_laws(input, spin_a.w, spin_b.w);

    const W inverse_mass = probes.mobility != nullptr
                               ? felt_inverse_mass(probes.mobility, first, second, normal)
                               : velocity_a.w + velocity_b.w;
    laws::Touch<W> touch = laws::touch_of_spheres<W>({velocity_a.xyz, spin_a.xyz, place_a.w, velocity_a.w},
                                                     {velocity_b.xyz, spin_b.xyz, place_b.w, velocity_b.w},
                                                     normal, depth, elapsed);
    touch.mass = W(1) / inverse_mass;
    const auto pair_of = [materials = input.materials, spins = probes.spin, first, second](std::size_t lane) {
      return &materials->pair(static_cast<MaterialIndex>(spins[first[lane]].w),
                              static_cast<MaterialIndex>(spins[second[lane]].w));
    };
    const laws::NormalSpring<W> spring =
        features.formula ? springs_by_lane<Real>(pair_of, touch.radius, depth, touch.closing_speed)
                         : laws::normal_spring(law, features, touch.radius, depth);
    laws::History<W> history = load_history(before.history.data(), &touching.before[at], quads);
    const auto [force, limits, stiffness] =
        laws::evaluate(law, features, touch, spring, laws::between_spheres(touch, elapsed, history), history);
    store_history(history, &now.history[(at + 1) * quads], quads);
    quickest = max(quickest, stiffness * inverse_mass);
    deepest = max(deepest, depth - min(place_a.w, place_b.w));

    const Vector3<W> turn = cross(force.lossy, normal);
    std::array<PairLoad<Real>, kWidth> pairs;
    scatter<Real>({force.elastic * normal, zero}, [&](std::size_t lane) { return &pairs[lane].elastic; });
    scatter<Real>({force.lossy, zero}, [&](std::size_t lane) { return &pairs[lane].lossy; });
    scatter<Real>({laws::arm(place_a.w, depth) * turn + force.couple, W(1)},
                  [&](std::size_t lane) { return &pairs[lane].first_torque; });
    scatter<Real>({laws::arm(place_b.w, depth) * turn - force.couple, W(1)},
                  [&](std::size_t lane) { return &pairs[lane].second_torque; });
    add_loads<Real>({pairs.data(), std::min(now.count - at, kWidth)}, first, second, input.loads, block,
                    outbox);
  }
  outbox.hand_to(block);
  block.stiffness_rate = {hn::GetLane(hn::MaxOfLanes(Tag<Real>(), quickest.lanes)),
                          bits_of(deepest > zero) != 0};
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
