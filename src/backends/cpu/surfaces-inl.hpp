// The contacts of particles with surfaces, one in each lane. Highway includes this file once for each
// instruction set.
#if defined(TRUNDLE_CPU_SURFACES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_CPU_SURFACES_INL_HPP
#undef TRUNDLE_CPU_SURFACES_INL_HPP
#else
#define TRUNDLE_CPU_SURFACES_INL_HPP
#endif

#include "backends/cpu/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

/// As many rows as there are lanes. Spare lanes repeat the last row, and write the same numbers again.
template <class Row>
class SurfaceLanes {
  using W = Wide<double>;

 public:
  static constexpr std::size_t kWidth = kLanes<double>;

  SurfaceLanes(const SurfaceInput& input, std::span<Row> rows, std::size_t first) {
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      row[lane] = &rows[std::min(first + lane, rows.size() - 1)];
      contact[lane] = input.contacts + row[lane]->contact;
    }
  }

  [[nodiscard]] WideQuad<double> of_particle(const std::vector<Quad<double>>& column) const {
    return gather<double>(
        [&, quads = column.data()](std::size_t lane) { return quads + row[lane]->particle; });
  }
  /// A vector of the contact, and the number after it.
  [[nodiscard]] WideQuad<double> of_contact(Vec3 SurfacePlace::*vector) const {
    return gather<double>([&](std::size_t lane) { return &(contact[lane]->*vector).x; });
  }
  [[nodiscard]] SurfaceVelocity<W> of_surface(SurfaceVelocity<double> SurfaceBody::*instant) const {
    return gather_record<SurfaceVelocity>([&](std::size_t lane) { return &(row[lane]->surface->*instant); });
  }

  std::array<Row*, kWidth> row;
  std::array<SurfaceContact*, kWidth> contact;
};

HWY_FLATTEN inline void evaluate_on_surfaces(const SurfaceInput& input, std::span<const SurfaceRow> rows,
                                             laws::FrictionKind friction) {
  using W = Wide<double>;
  const Particles& grains = *input.grains;
  const laws::Features features = input.features;
  const W elapsed(input.clock.elapsed());
  for (std::size_t first = 0; first < rows.size(); first += kLanes<double>) {
    const SurfaceLanes<const SurfaceRow> lanes(input, rows, first);
    const auto [normal, depth] = lanes.of_contact(&SurfacePlace::normal);
    const auto [shift, radius] = lanes.of_contact(&SurfacePlace::shift);
    const Vector3<W> mass_and_rate =
        gather<double>([&](std::size_t lane) { return &lanes.contact[lane]->inverse_mass; }).xyz;
    const laws::Motion<W> motion{lanes.of_particle(grains.velocity).xyz, lanes.of_particle(grains.spin).xyz};
    laws::Motion<W> relative = motion;
    if (input.any_moves) {
      relative = relative_motion(lanes.of_surface(&SurfaceBody::before),
                                 lanes.of_particle(grains.position).xyz + shift, motion, normal,
                                 W(input.clock.lag()));
    }
    const auto touch = laws::touch_of_surface<W>({motion.velocity, motion.spin, radius, mass_and_rate.x},
                                                 relative, normal, depth, elapsed);
    const auto law =
        gather_record<laws::ContactLaw>([&](std::size_t lane) { return &lanes.row[lane]->pair->law; });
    const laws::NormalSpring<W> spring =
        features.formula ? springs_by_lane<double>([&](std::size_t lane) { return lanes.row[lane]->pair; },
                                                   radius, depth, touch.closing_speed)
                         : laws::normal_spring(law, features, radius, depth);
    const auto history_of = [&](std::size_t lane) { return &lanes.contact[lane]->history; };
    auto history = gather_record<laws::History>(history_of);
    const auto response = laws::evaluate<W>(law, features, touch, spring,
                                            {friction, elapsed, mass_and_rate.y, radius, W(1)}, history);
    scatter_record<laws::ContactResponse>(response, [&](std::size_t lane) {
      return &static_cast<laws::ContactResponse<double>&>(*lanes.contact[lane]);
    });
    if (friction == laws::FrictionKind::kElastic || features.hunt_crossley)
      scatter_record<laws::History>(history, history_of);
  }
}

HWY_FLATTEN inline void solve_friction(const SurfaceInput& input, std::span<FrictionRow> rows) {
  using W = Wide<double>;
  const Particles& grains = *input.grains;
  const W kick(input.clock.kick());
  const Vector3<W> zero = in_every_lane({});
  for (std::size_t first = 0; first < rows.size(); first += kLanes<double>) {
    const SurfaceLanes<FrictionRow> lanes(input, rows, first);
    const auto [normal, depth] = lanes.of_contact(&SurfacePlace::normal);
    const auto [shift, radius] = lanes.of_contact(&SurfacePlace::shift);
    const auto [velocity, inverse_mass] = lanes.of_particle(grains.velocity);
    const W inverse_inertia = solid_inverse_inertia(inverse_mass, radius);
    const auto load = gather_record<Wrench>([&](std::size_t lane) { return &lanes.row[lane]->load; });
    const laws::Motion<W> free = kicked<W>({velocity, lanes.of_particle(grains.spin).xyz}, inverse_mass,
                                           inverse_inertia, load, in_every_lane(input.gravity), kick);
    laws::Motion<W> ground{zero, zero};
    if (input.any_moves) {
      ground = rigid_contact::ground_motion(lanes.of_surface(&SurfaceBody::after),
                                            lanes.of_particle(grains.position).xyz + shift, velocity, normal,
                                            W(input.clock.step()));
    }
    const auto limits =
        gather_record<laws::FrictionLimits>([&](std::size_t lane) { return &lanes.contact[lane]->limits; });
    const laws::RollingSphere<W> sphere{W(1) / inverse_mass, W(1) / inverse_inertia,
                                        laws::arm(radius, depth)};
    scatter_record<rigid_contact::Solution>(rigid_contact::solve(sphere, normal, limits, ground, free, kick),
                                            [&](std::size_t lane) { return &lanes.row[lane]->solution; });
  }
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
