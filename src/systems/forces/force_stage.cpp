#include "systems/forces/force_stage.hpp"

#include <numeric>

#include "solvers/solver.hpp"
#include "systems/forces/force_rules.hpp"

namespace trundle {

ForceStage::ForceStage(const Model& model, State& state, const Workers& workers)
    : model_(model),
      workers_(workers),
      stepping_(state.stepping),
      held_(state.control.loads),
      grains_(state.particles),
      spheres_(model, state),
      springs_(model, state),
      anchored_springs_(model, state),
      drags_(model, spheres_) {
  for (const PairForce& force : model.forces.pairs) pair_fields_.emplace_back(force, model.world.cell);
}

template <class Work>
void ForceStage::for_batches(const Work& work) {
  workers_.for_each(batches_.size(), [&](std::size_t b) {
    Batch sums;
    work(b * kBatch, std::min(spheres_.size(), (b + 1) * kBatch), sums);
    batches_[b] = sums;
  });
}

void ForceStage::restart() {
  springs_.connect();
  anchored_springs_.connect();
  drags_.forget();
  const bool foresees = depends_on_motion(model_.forces);
  grains_.expected.resize(foresees ? grains_.size() : 0);
  const bool has_dashpots = springs_.have_dashpots() || anchored_springs_.have_dashpots();
  expected_of_bodies_.resize(foresees || has_dashpots ? spheres_.bodies().size() : 0);
  for (std::size_t i = foresees ? 0 : spheres_.first_body(); i < spheres_.size(); ++i) {
    if (Motion* motion = expected()[i]) *motion = spheres_.sphere(i).motion;
  }
  pushes_.clear();
  follow_particles();
}

void ForceStage::resume(const Clock& clock) {
  restart();
  Ledger already_counted;
  review(clock, already_counted);
}

void ForceStage::follow_particles() {
  const Forces& forces = model_.forces;
  batches_.resize((spheres_.size() + kBatch - 1) / kBatch);
  pushes_.resize(
      forces.applied.empty() && forces.pairs.empty() && forces.functions.empty() ? 0 : spheres_.size());
  if (pair_fields_.empty() && forces.functions.empty()) return;
  by_id_.clear();
  for (std::uint32_t i = 0; i < spheres_.size(); ++i) {
    if (!spheres_.is_hidden(i)) by_id_.push_back(i);
  }
  std::ranges::sort(by_id_, {}, [&](std::uint32_t i) { return spheres_.id(i); });
  for (PairField& field : pair_fields_) field.choose_members(spheres_, by_id_);
}

double ForceStage::apply(const Clock& clock, Ledger& ledger, Ledger& power) {
  springs_.apply(clock, expected_of_bodies_, ledger);
  double quickest =
      anchored_springs_.empty() ? 0 : anchored_springs_.apply(clock, expected_of_bodies_, ledger);
  if (!held_.empty()) quickest = max(quickest, add_held_loads());
  const bool has_drag = !model_.forces.drags.empty();
  if (pushes_.empty() && !has_drag) return quickest;
  if (has_drag) drags_.prepare(clock.kick());
  for (std::size_t k = 0; k < pair_fields_.size(); ++k) {
    quickest = max(quickest, pair_fields_[k].apply(spheres_, pushes_));
    for (std::size_t i = 0; i < pushes_.size(); ++i)
      refuse_unless_finite(pushes_[i], model_.forces.pairs[k].origin, i, clock);
  }
  if (!model_.forces.functions.empty()) call_functions(clock);
  for_batches([&](std::size_t begin, std::size_t end, Batch& batch) {
    for (const AppliedForce& force : model_.forces.applied) {
      if (const auto [first, last] = spheres_.narrow(force.on, begin, end); first < last)
        apply_formula(force, clock, first, last, batch);
    }
    if (!pushes_.empty()) add_pushes(begin, end);
    const double from_wind = has_drag ? drags_.apply(begin, end, expected(), clock.kick()) : 0;
    batch.power = {from_wind, from_wind};
  });
  for (const Batch& batch : batches_) {
    power.add(batch.power);
    quickest = max(quickest, batch.quickest);
  }
  return quickest;
}

// Returns the square of the highest spin that the step must follow. The rigid solver follows it by itself.
double ForceStage::add_held_loads() {
  Bodies& bodies = spheres_.bodies();
  double top_spin_squared = 0;
  for (const auto& [id, held] : held_) {
    const std::optional<std::uint32_t> i = bodies.find(id);
    if (!i || held.is_zero()) continue;
    bodies.load(*i) = Push{held.force, held.torque}.added_to(bodies.load(*i));
    if (bodies.rigid(*i) != nullptr && stepping_.plan.rigid_step == 0)
      top_spin_squared = max(top_spin_squared, length_squared(bodies.all[*i].spin));
  }
  return top_spin_squared;
}

void ForceStage::book_held_loads(Ledger& power) const {
  const Bodies& bodies = spheres_.bodies();
  for (const auto& [id, held] : held_) {
    if (const std::optional<std::uint32_t> i = bodies.find(id))
      power.add(Push{held.force, held.torque}.power(bodies.sphere(*i).motion, bodies.next(*i)));
  }
}

void ForceStage::mend_work_of_held_loads(const Clock& clock, Ledger& ledger) const {
  const Bodies& bodies = spheres_.bodies();
  for (const auto& [id, held] : held_) {
    const std::optional<std::uint32_t> i = bodies.find(id);
    if (!i) continue;
    const Push push{held.force, held.torque};
    ledger.add(push.power(bodies.sphere(*i).motion, bodies.motion_now(*i, clock)), clock.lag());
    ledger.add(push.power(bodies.sphere(*i).motion, bodies.next(*i)), -clock.lag());
  }
}

void ForceStage::refuse_unless_finite(const Push& push, const Origin& origin, std::size_t i,
                                      const Clock& clock) const {
  if (push.is_finite()) [[likely]] {
    return;
  }
  const bool is_grain = i < spheres_.first_body();
  const std::string name =
      is_grain ? model_.grain_name(spheres_.id(i)) : spheres_.bodies().all[i - spheres_.first_body()].name;
  fail_not_finite(origin, name, clock);
}

void ForceStage::call_functions(const Clock& clock) {
  std::vector<SphereState> states;
  states.reserve(by_id_.size());
  for (const std::uint32_t i : by_id_) {
    const Sphere sphere = spheres_.sphere(i);
    states.push_back({spheres_.id(i), to_public(model_.world.cell.wrap(sphere.position)),
                      to_public(expected()[i]->velocity), to_public(expected()[i]->spin), sphere.radius,
                      spheres_.mass(i), sphere.inverse_mass == 0});
  }
  const Origin origin{{}, "a force function"};
  for (const ForceFunction& function : model_.forces.functions) {
    std::vector<Vector> forces(states.size()), torques(states.size());
    function(clock.time(), states, forces, torques);
    for (std::size_t k = 0; k < states.size(); ++k) {
      Push& push = pushes_[by_id_[k]];
      push = {push.force + from_public(forces[k]), push.torque + from_public(torques[k])};
      refuse_unless_finite(push, origin, by_id_[k], clock);
    }
  }
}

[[gnu::flatten]] void ForceStage::apply_formula(const AppliedForce& force, const Clock& clock,
                                                std::size_t begin, std::size_t end, Batch& batch) {
  const double share = share_of_kick(force, clock), time = clock.time();
  if (share == 0) return;
  const bool needs_slopes =
      looks_at_slopes(force, clock, steps_between_slopes(stepping_.plan, grains_.size()));
  const bool wraps = model_.world.cell.repeats();
  // Columns that are a power of two apart would compete for the same sets of the cache.
  std::array<std::array<double, kBatch + 8>, AppliedForce::kTime> in;
  std::array<std::array<double, kBatch + 8>, 6> out;
  std::array<std::uint32_t, kBatch> members;
  std::size_t count = 0;
  const ExpectedMotions foreseen_motions = expected();
  for (std::size_t i = begin; i < end; ++i) {
    const Sphere sphere = spheres_.sphere(i);
    if (sphere.inverse_mass == 0 || !force.on.has(spheres_.id(i))) continue;
    const auto& [velocity, spin] = foreseen_motions[i] != nullptr ? *foreseen_motions[i] : sphere.motion;
    const Vec3 position = wraps ? model_.world.cell.wrap(sphere.position) : sphere.position;
    const auto inputs = AppliedForce::inputs(position, velocity, spin, spheres_.mass(i), sphere.radius, time);
#pragma GCC unroll 11
    for (std::size_t slot = 0; slot < in.size(); ++slot) in[slot][count] = inputs[slot];
    members[count++] = static_cast<std::uint32_t>(i);
  }
  std::array<lang::Column<double>, AppliedForce::kSlots> columns;
  for (std::size_t slot = 0; slot < in.size(); ++slot) columns[slot] = {in[slot].data()};
  columns[AppliedForce::kTime] = {&time, true};
  thread_local lang::Scratch<double> scratch;
  force.formula.evaluate(
      columns,
      std::array{out[0].data(), out[1].data(), out[2].data(), out[3].data(), out[4].data(), out[5].data()},
      count, scratch);
  for (std::size_t k = 0; k < count; ++k) {
    Push& push = pushes_[members[k]];
    push.force += share * Vec3{out[0][k], out[1][k], out[2][k]};
    push.torque += share * Vec3{out[3][k], out[4][k], out[5][k]};
    refuse_unless_finite(push, force.origin, members[k], clock);
    if (!needs_slopes) continue;
    AppliedForce::Inputs inputs{};
    for (std::size_t slot = 0; slot < inputs.size(); ++slot)
      inputs[slot] = slot < in.size() ? in[slot][k] : time;
    const double rate = force.quickest_rate(inputs, spheres_.sphere(members[k]).inverse_inertia);
    const double acceleration = length(Vec3{out[0][k], out[1][k], out[2][k]}) / inputs[AppliedForce::kMass];
    batch.quickest =
        max(batch.quickest, square(rate_that_matters(rate, acceleration, stepping_.forces.top_speed)));
  }
}

[[gnu::flatten]] void ForceStage::add_pushes(std::size_t begin, std::size_t end) const {
  for (std::size_t i = begin; i < end; ++i) spheres_.set_load(i, pushes_[i].added_to(spheres_.load(i)));
}

void ForceStage::review(const Clock& clock, Ledger& power) {
  if (!anchored_springs_.empty()) anchored_springs_.review(power);
  if (!held_.empty()) book_held_loads(power);
  if (pushes_.empty() && grains_.expected.empty() && expected_of_bodies_.empty()) return;
  const ExpectedMotions motions = expected();
  const Clock now = clock;  // A copy, which no store in the loop can change.
  for_batches([&](std::size_t begin, std::size_t end, Batch& batch) __attribute__((flatten)) {
    for (std::size_t i = begin; i < end; ++i) {
      const Motion before = spheres_.sphere(i).motion, after = spheres_.next(i, clock);
      if (Motion* motion = motions[i]) *motion = foreseen(before, after, now);
      if (pushes_.empty()) continue;
      batch.power.add(pushes_[i].power(before, after));
      pushes_[i] = {};
    }
  });
  for (const Batch& batch : batches_) power.add(batch.power);
}

}  // namespace trundle
