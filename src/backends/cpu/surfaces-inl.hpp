// The contacts of particles with surfaces, one in each lane. Highway includes this file once for each
// instruction set.
#if defined(TRUNDLE_CPU_SURFACES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_CPU_SURFACES_INL_HPP
#undef TRUNDLE_CPU_SURFACES_INL_HPP
#else
#define TRUNDLE_CPU_SURFACES_INL_HPP
#endif

#include "backends/cpu/move-inl.hpp"
#include "backends/cpu/pairs-inl.hpp"
#include "core/math/twin-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

/// As many rows as there are lanes. Spare lanes repeat the last row, and write the same numbers again.
class SurfaceLanes {
  using W = Twin;

 public:
  /// What the lanes of one kernel share.
  struct Common {
    laws::ContactLaw<W> law;
    W quickest{0}, deepest{0};

    [[nodiscard]] StiffnessRate stiffness_rate() const {
      return {std::ranges::max(lanes_of(quickest)), bits_of(deepest > W(0)) != 0};
    }
  };

  /// Calls `work(lanes)` for all rows.
  template <class Work>
  static void for_each(const SurfaceInput& input, SurfaceRows& rows, const Work& work) {
    const std::size_t count = rows.rows.size();
    if (count == 0) return;
    rows.rows.resize(count + W::kWidth, rows.rows.back());
    rows.loads.resize(std::max(rows.loads.size(), count + W::kWidth));
    std::fill_n(&rows.loads[count], W::kWidth, rows.loads[count - 1]);
    for (std::size_t first = 0; first < count; first += W::kWidth) work(SurfaceLanes(input, rows, first));
    rows.rows.resize(count);
  }

  /// Advances the contacts' history and age. The caller stores the response.
  laws::ContactResponse<W> evaluate(laws::FrictionKind friction, Common& common) const {
    const laws::Features& features = input_.features;
    const W elapsed(input_.clock.elapsed());
    const auto pace_of = [&](std::size_t lane) { return &contact(lane).inverse_mass; };
    auto [pace, next_number] = gather_twins(pace_of);
    auto& [inverse_mass, rate, age] = pace;
    const laws::Motion<W> motion{velocity_.xyz, spin_};
    laws::Motion<W> relative = motion;
    if (input_.any_moves)
      relative = relative_motion(of_surface(&SurfaceBody::before), centre(), motion, normal(),
                                 W(input_.clock.lag()));
    const auto touch = laws::touch_of_surface<W>({motion.velocity, motion.spin, radius_, inverse_mass},
                                                 relative, normal(), depth(), elapsed);
    if (is_first_ || input_.only_pair == nullptr)
      gather_record(common.law, [&](std::size_t lane) { return &pair(lane)->law; });
    const laws::NormalSpring<W> spring = features.formula
                                             ? users_spring(touch.closing_speed)
                                             : laws::normal_spring(common.law, features, radius_, depth());
    const auto history_of = [&](std::size_t lane) { return &contact(lane).history; };
    const bool has_history = friction == laws::FrictionKind::kElastic || features.approach_speed;
    laws::History<W> history;
    history.approach_speed = W(0);
    if (has_history) gather_record(history, history_of);
    auto response = laws::evaluate<W>(common.law, features, touch, spring,
                                      {friction, elapsed, rate, radius_, W(1)}, history);
    const std::uint32_t persists = bits_of(age_contact(response.stiffness, inverse_mass, elapsed, rate, age));
    scatter_twins(pace, next_number, pace_of);
    if (has_history) scatter_record(history, history_of);
    for (std::size_t lane = 0; lane < W::kWidth; ++lane)
      contact(lane).persistent |= ((persists >> lane) & 1) != 0;
    common.quickest = max(common.quickest, rate * rate);
    common.deepest = max(common.deepest, depth() - W(kCollapsedDepth) * radius_);
    return response;
  }

  /// Solves rigid friction against the grains' whole `load`, plans their motion, and adds it to `response`.
  void resist(const Wrench<W>& load, laws::ContactResponse<W>& response, PlannedMotion* plans) const {
    const W kick(input_.clock.kick()), &inverse_mass = velocity_.w,
                                       inverse_inertia = solid_inverse_inertia(inverse_mass, radius_);
    const laws::Motion<W> free = kicked<W>({velocity_.xyz, spin_}, inverse_mass, inverse_inertia, load,
                                           in_every_lane(input_.gravity), kick);
    laws::Motion<W> ground{in_every_lane({}), in_every_lane({})};
    if (input_.any_moves)
      ground = rigid_contact::ground_motion(of_surface(&SurfaceBody::after), centre(), velocity_.xyz,
                                            normal(), W(input_.clock.step()));
    const auto [force, couple, next, stopped] = rigid_contact::solve<W>(
        {W(1) / inverse_mass, W(1) / inverse_inertia, arm()}, normal(), response.limits, ground, free, kick);
    response.force.lossy += force;
    response.force.couple = couple;
    store(response);
    scatter_six(force, couple, [&](std::size_t lane) { return &contact(lane).rigid_force.x; });
    scatter_six(next.velocity, next.spin,
                [&](std::size_t lane) { return &plans[row_[lane].plan].next.velocity.x; });
    for (std::uint32_t bits = bits_of(stopped > W(0)); bits != 0; bits &= bits - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
      rigid_contact::drop_rounding(surface(lane), input_.clock, input_.grains->sphere(row_[lane].particle),
                                   contact(lane), plans[row_[lane].plan].next);
    }
  }

  void fetch(laws::ContactResponse<W>& response) const {
    gather_record(response, [&](std::size_t lane) { return &response_of(lane); });
  }
  void store(const laws::ContactResponse<W>& response) const {
    scatter_record(response, [&](std::size_t lane) { return &response_of(lane); });
  }

  [[nodiscard]] Wrench<W> wrench_of(const laws::ContactForce<W>& force) const {
    return {force.elastic * normal() + force.lossy, torque_of(force)};
  }
  /// That of the rows' loads.
  [[nodiscard]] Wrench<W> wrench() const {
    const auto part = [&](Quad<double> ParticleLoad<double>::* member) {
      return gather_twins([&](std::size_t lane) { return &(load_[lane].*member); }).xyz;
    };
    return {part(&ParticleLoad<double>::elastic) + part(&ParticleLoad<double>::lossy),
            part(&ParticleLoad<double>::torque)};
  }
  void set_loads(const laws::ContactForce<W>& force) const {
    scatter_twins(force.elastic * normal(), W(0), [&](std::size_t lane) { return &load_[lane].elastic; });
    scatter_twins(force.lossy, W(0), [&](std::size_t lane) { return &load_[lane].lossy; });
    scatter_twins(torque_of(force), W(0), [&](std::size_t lane) { return &load_[lane].torque; });
  }

 private:
  SurfaceLanes(const SurfaceInput& input, SurfaceRows& rows, std::size_t first)
      : input_(input),
        row_(&rows.rows[first]),
        load_(&rows.loads[first]),
        is_first_(first == 0),
        place_(gather_twins([&](std::size_t lane) { return &contact(lane).normal.x; })),
        velocity_(of_particle(input.grains->velocity)),
        spin_(of_particle(input.grains->spin).xyz),
        radius_(of_particle(input.grains->position).w) {}

  [[nodiscard]] SurfaceContact& contact(std::size_t lane) const { return *row_[lane].contact; }
  [[nodiscard]] laws::ContactResponse<double>& response_of(std::size_t lane) const { return contact(lane); }
  [[nodiscard]] const SurfaceBody& surface(std::size_t lane) const {
    return input_.surfaces[contact(lane).surface];
  }
  [[nodiscard]] const PairLaw* pair(std::size_t lane) const {
    return &input_.materials->pair(input_.grains->material(row_[lane].particle), surface(lane).material);
  }

  [[nodiscard]] const Vector3<W>& normal() const { return place_.xyz; }
  [[nodiscard]] const W& depth() const { return place_.w; }
  [[nodiscard]] W arm() const { return laws::arm(radius_, depth()); }
  [[nodiscard]] Vector3<W> torque_of(const laws::ContactForce<W>& force) const {
    return force.couple - arm() * cross(normal(), force.lossy);
  }
  /// Taken to the surface, across any periodic faces.
  [[nodiscard]] Vector3<W> centre() const {
    return of_particle(input_.grains->position).xyz +
           gather_twins([&](std::size_t lane) { return &contact(lane).shift.x; }).xyz;
  }

  [[nodiscard]] TwinQuad of_particle(const std::vector<Quad<double>>& column) const {
    return gather_twins([&, quads = column.data()](std::size_t lane) { return quads + row_[lane].particle; });
  }
  [[nodiscard]] SurfaceVelocity<W> of_surface(SurfaceVelocity<double> SurfaceBody::* instant) const {
    SurfaceVelocity<W> velocity;
    gather_record(velocity, [&](std::size_t lane) { return &(surface(lane).*instant); });
    return velocity;
  }

  [[nodiscard]] laws::NormalSpring<W> users_spring(const W& closing_speed) const {
    const auto speeds = lanes_of(closing_speed);
    std::array<Quad<double>, W::kWidth> springs;
    for (std::size_t lane = 0; lane < W::kWidth; ++lane) {
      const laws::NormalSpring<double> own = spring_of(*pair(lane), contact(lane), speeds[lane]);
      springs[lane] = {{own.force, own.stiffness, own.shear_stiffness}, own.own_dashpot};
    }
    const TwinQuad all = gather_twins([&](std::size_t lane) { return &springs[lane]; });
    return {all.xyz.x, all.xyz.y, all.xyz.z, all.w};
  }
  static HWY_NOINLINE laws::NormalSpring<double> spring_of(const PairLaw& law, const SurfacePlace& place,
                                                           double closing_speed) {
    return law.spring(place.radius, place.depth, closing_speed);
  }

  template <class Place>
  static void scatter_six(const Vector3<W>& a, const Vector3<W>& b, const Place& place) {
    scatter_twins(a, b.x, place);
    scatter_twins({a.z, b.x, b.y}, b.z, [&](std::size_t lane) { return place(lane) + 2; });
  }

  const SurfaceInput& input_;
  const SurfaceRows::Row* row_;
  ParticleLoad<double>* load_;
  bool is_first_;
  TwinQuad place_, velocity_;
  Vector3<W> spin_;
  W radius_;
};

HWY_FLATTEN inline StiffnessRate evaluate_on_surfaces(const SurfaceInput& input, SurfaceRows& rows,
                                                      laws::FrictionKind friction) {
  SurfaceLanes::Common common;
  SurfaceLanes::for_each(input, rows, [&](const SurfaceLanes& lanes) {
    const laws::ContactResponse<Twin> response = lanes.evaluate(friction, common);
    lanes.store(response);
    lanes.set_loads(response.force);
  });
  return common.stiffness_rate();
}

/// Calls `visit(of_particle, of_row)` for each of the three vectors of each row's load.
template <class Rows, class Visit>
void for_each_load(const SurfaceInput& input, Rows& rows, const Visit& visit) {
  const auto in = [&](auto* loads) {
    auto* own = rows.loads.data();
    for (const SurfaceRows::Row& row : rows.rows) {
      visit(loads[row.particle].elastic, own->elastic);
      visit(loads[row.particle].lossy, own->lossy);
      visit(loads[row.particle].torque, own++->torque);
    }
  };
  input.contacts->is_mixed ? in(input.contacts->in_single.loads.data())
                           : in(input.contacts->in_double.loads.data());
}

HWY_NOINLINE HWY_FLATTEN inline void add_surface_loads(const SurfaceInput& input, const SurfaceRows& rows) {
  for_each_load(input, rows,
                [](auto& sum, const Quad<double>& more) { narrow(widened(sum) + widened(more), sum); });
}

HWY_FLATTEN inline StiffnessRate evaluate_and_resist(const SurfaceInput& input, SurfaceRows& rows,
                                                     PlannedMotion* plans) {
  SurfaceLanes::Common common;
  SurfaceLanes::for_each(input, rows, [&](const SurfaceLanes& lanes) {
    laws::ContactResponse<Twin> response = lanes.evaluate(laws::FrictionKind::kRigid, common);
    lanes.resist(lanes.wrench_of(response.force), response, plans);
    lanes.set_loads(response.force);
  });
  return common.stiffness_rate();
}

HWY_FLATTEN inline void solve_friction(const SurfaceInput& input, SurfaceRows& rows, PlannedMotion* plans) {
  // The rows' loads become the whole loads, with what was lost in single precision. Those of the contacts are
  // taken out of the particles', to come back with their friction.
  for_each_load(input, rows, [](auto& sum, Quad<double>& own) {
    auto rounded = sum;
    narrow(widened(own), rounded);
    narrow(widened(sum) - widened(rounded), sum);
    narrow(widened(sum) + widened(own), own);
  });
  SurfaceLanes::for_each(input, rows, [&](const SurfaceLanes& lanes) {
    laws::ContactResponse<Twin> response;
    lanes.fetch(response);
    lanes.resist(lanes.wrench(), response, plans);
    lanes.set_loads(response.force);
  });
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
