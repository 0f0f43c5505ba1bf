// The migration of checkpoints of format 1, which are one stream with no parts.
#include "io/checkpoint/state_parts.hpp"
#include "io/checkpoint/values.hpp"
#include "state/particle_records.hpp"
#include "systems/drivers.hpp"

namespace trundle {

namespace {

void read_contacts(Archive& file, std::vector<LoggedContact>& contacts) {
  serialise_each(file, contacts, [&](LoggedContact& contact) {
    file(static_cast<SurfacePlace&>(contact), contact.rate, contact.age, contact.persistent, contact.seated,
         contact.history);
    file(contact.force.elastic, contact.force.normal, contact.force.lossy, contact.force.couple);
    file(contact.limits.sliding, contact.limits.rolling, contact.limits.twisting, contact.limits.patch);
    file(contact.rigid_force, contact.rigid_couple, contact.log);
    contact.is_rigid = contact.persistent;
  });
}

laws::History<double> mirrored(laws::History<double> history) {
  history.sliding = -history.sliding;
  history.rolling = -history.rolling;
  return history;
}

// The format kept a clump of grains as a body. This makes it particles with an owner, with all its contacts.
class StepsMigration {
 public:
  StepsMigration(Archive& file, const Model& model, State& state)
      : file_(file), model_(model), state_(state) {}

  void read_bodies() {
    std::vector<std::uint64_t> ids, of_bodies;
    file_(ids);
    std::map<std::uint64_t, const Clump*> of_scene;
    for (const Clump& clump : state_.particles.clumps) of_scene[clump.id] = &clump;
    std::ranges::copy_if(ids, std::back_inserter(of_bodies),
                         [&](std::uint64_t id) { return !of_scene.contains(id); });
    Bodies& bodies = state_.bodies;
    keep_bodies(file_, of_bodies, bodies.all);
    for (const std::uint64_t id : ids) {
      if (const auto body = bodies.find(id)) {
        serialise_motion(file_, bodies.all[*body]);
        continue;
      }
      const Clump& clump = *of_scene.at(id);
      Grain grain = state_.particles.grain(model_, state_.particles.parts_of(clump)[0]);
      file_(grain.position, grain.motion, grain.rotation);
      index_[id] = clumps_.clumps.size();
      clumps_.add(model_, grain, clump.shape);
    }
    bodies.take_up_changes();
    for (const std::uint64_t id : ids) {
      BodyDynamics of_clump;
      const auto body = bodies.find(id);
      BodyDynamics& own = body ? bodies.dynamics[*body] : of_clump;
      file_(own.load, own.next);
      read_contacts(file_, own.contacts);
      file_(own.visits, own.was_still, own.settled, own.rest_since);
      if (!body) take_dynamics(own, clumps_.clumps[index_.at(id)]);
    }
  }

  // The records of spherical grains, and the pairs of bodies. Returns the records of all particles.
  Bytes read_particles() {
    Bytes records;
    ChunkWriter out(appender(records));
    read_records<StoredGrain>(file_, [&](const StoredGrain& grain) { write_record(out, grain); });
    for (std::size_t i = 0; i < clumps_.size(); ++i)
      write_record(out, StoredGrain{clumps_.id[i], clumps_.position[i], clumps_.velocity[i], clumps_.spin[i],
                                    clumps_.mass[i]});
    end_records(out);
    read_records<StoredPair>(file_, [&](const StoredPair& pair) { write_record(out, pair); });
    for (bool goes_on = false; file_(goes_on), goes_on;) {
      std::uint64_t id = 0;
      std::vector<LoggedContact> contacts;
      file_(id);
      read_contacts(file_, contacts);
      touches_[id].assign(contacts.begin(), contacts.end());
    }
    std::vector<BodyPair> pairs;
    file_(pairs);
    state_.bodies.pairs.clear();
    for (BodyPair& pair : pairs) take_pair(std::move(pair), out);
    end_records(out);
    for (const auto& [id, contacts] : touches_) write_record(out, StoredTouches{id, contacts});
    end_records(out);
    out.finish();
    state_.particles.clumps = std::move(clumps_.clumps);
    return records;
  }

 private:
  // The part whose centre is nearest to `point`.
  [[nodiscard]] std::uint32_t part_at(const Clump& clump, const Vec3& point) const {
    return std::ranges::min(clumps_.parts_of(clump), {}, [&](std::uint32_t i) {
      return length_squared(model_.world.cell.shortest(clumps_.position[i].xyz - point));
    });
  }

  // The format has the lossy load and the motion after the kick, from which the elastic load follows.
  void take_dynamics(const BodyDynamics& own, Clump& clump) {
    const Vec3 to_centre = lever_to_centre(model_, clump);
    for (SurfaceContact contact : own.contacts) {
      const std::uint32_t part =
          part_at(clump, clump.position + to_centre + std::exchange(contact.offset, {}));
      touches_[clumps_.id[part]].push_back(contact);
    }
    if (clump.is_fixed()) return;
    const Motion next = motion_at(-to_centre, own.next);
    const double kick = state_.clock.kick();
    const Matrix3 inertia =
        (1 / clump.inverse_moment) * rotate(clump.rotation, model_.clump_shapes[clump.shape].inertia.tensor);
    clump.add({{}, own.load.lossy, own.load.torque}, to_centre);
    clump.load.elastic =
        ((next.velocity - clump.motion.velocity) / kick - model_.world.gravity) / clump.inverse_mass -
        clump.load.lossy;
    clump.load.elastic_torque = inertia * (next.spin - clump.motion.spin) / kick - clump.load.torque;
  }

  // Clumps had lower ids than named bodies, so a clump is the first side of any pair that it is in.
  void take_pair(BodyPair pair, Archive& pairs_of_particles) {
    if (!index_.contains(pair.ids.first)) return state_.bodies.pairs.push_back(std::move(pair));
    const Clump& clump = clumps_.clumps[index_.at(pair.ids.first)];
    const auto body = state_.bodies.find(pair.ids.second);
    for (BodyPair::Point point : pair.points) {
      const Vec3 middle = clump.position + lever_to_centre(model_, clump) + point.offset;
      const std::uint64_t part =
          clumps_.id[part_at(clump, middle + laws::arm(point.radius, point.depth) * point.normal)];
      if (!body) {
        const Vec3 other_centre = middle - laws::arm(point.other_radius, point.depth) * point.normal;
        const std::uint64_t other =
            pair.with_particle
                ? pair.ids.second
                : clumps_.id[part_at(clumps_.clumps[index_.at(pair.ids.second)], other_centre)];
        write_record(pairs_of_particles, StoredPair{part, other, point.history});
        continue;
      }
      point = {model_.world.cell.shortest(middle - state_.bodies.all[*body].position),
               -point.normal,
               point.depth,
               point.weight,
               point.other_radius,
               point.radius,
               mirrored(point.history),
               -point.force};
      add_point_of_body(*body, part, point, pair.log);
    }
  }

  void add_point_of_body(std::uint32_t body, std::uint64_t part, const BodyPair::Point& point,
                         const ImpactLog& log) {
    std::vector<BodyPair>& pairs = state_.bodies.pairs;
    const std::pair ids(state_.bodies.all[body].id, part);
    const bool is_plain = state_.bodies.rigid(body) == nullptr;
    const auto [place, is_new] = pair_of_body_.try_emplace(ids, pairs.size());
    if (is_new)
      pairs.push_back({.with_particle = true,
                       .is_plain = is_plain,
                       .ids = ids,
                       .history = point.history,
                       .log = log,
                       .force = point.force});
    BodyPair& pair = pairs[place->second];
    pair.depth = max(pair.depth, point.depth);
    if (!is_plain) pair.points.push_back(point);
  }

  Archive& file_;
  const Model& model_;
  State& state_;
  Particles clumps_;
  std::map<std::uint64_t, std::size_t> index_;  // Among those, by id.
  std::map<std::uint64_t, std::vector<SurfaceContact>> touches_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> pair_of_body_;
};

// The run keeps its step and its precision. Its lists are left unread, and made again.
void read_steps(Archive& file, const Model& model, State& state, ParticleBackend& particles) {
  Stepping& stepping = state.stepping;
  state.clock = Clock(0);
  auto stride = state.clock.stride();
  file(stride, state.surfaces, state.ledger, state.power, state.impacts, stepping.grains_still_for,
       stepping.skin);
  drive_surfaces(model, state.clock, state.surfaces);
  file(stepping.longest, stepping.foresight, stepping.held_for, state.warnings, state.baseline);
  stepping.plan = {.step = state.clock.tick(), .is_kept = true};
  for (SourceState& source : state.flow.sources) {
    file(source.random.state, source.count, source.amount, source.next.radius);
    serialise_each(file, source.waiting, [&](Draw& draw) { file(draw.radius); });
    file(source.next_time, source.has_warned);
    source.ready_time = source.next_time;
  }
  double next_source_time = 0;
  std::uint64_t next_look = 0;
  file(next_source_time);
  for (Tally& tally : state.flow.outlets) file(tally);
  file(next_look);
  const std::uint64_t ticks = state.clock.ticks();
  state.flow.next_scan =
      state.clock.time() + static_cast<double>(std::max(next_look, ticks) - ticks) * state.clock.tick();

  StepsMigration migration(file, model, state);
  migration.read_bodies();
  ChunkReader records(migration.read_particles());
  state.particle_contacts.is_mixed =
      model.world.is_precision_given && model.world.precision == Precision::kMixed;
  particles.restore(records);

  state.crowd.walkers.clear();
  for (const Body& body : state.bodies.all) {
    if (!body.gait) continue;
    Walker& walker = state.crowd.walkers.emplace_back(Walker{body.id});
    file(walker.goal, walker.next_point, walker.has_arrived, walker.facing, walker.pace);
  }
  file(state.crowd.arrivals, state.broken_springs);
  stepping.skin.set_scale(state.bodies.all, particles.survey());
  stepping.skin.lists_are_missing = true;
}

void read_precise(Archive& file, const Model& model, State& state) {
  std::vector<std::uint64_t> ids;
  file(ids);
  keep_bodies(file, ids, state.bodies.all);
  for (Body& body : state.bodies.all) serialise_motion(file, body);
  state.bodies.take_up_changes();
  auto& [regime, step, stride, notes] = state.precise;
  precise::StatePoint now;
  file(state.warnings, notes.warned_of_jump, regime.closed, state.broken_springs, regime.next_switch,
       regime.acting);
  file(regime.friction_modes, regime.jumps, stride, step, notes.open, notes.balls, state.impacts,
       notes.all_rest, now);
  for (const std::size_t force : regime.acting) file.require(force < model.forces.applied.size());
  state.clock.show(now.time, stride.steps);
}

}  // namespace

void read_format_1(Archive& file, Run& run) {
  run.serialise(true, [&](State& state, ParticleBackend& particles) {
    state.stepping.plan.rigid_step = 0;
    state.stepping.plan.is_rigid = false;  // It goes on with the solver that it began with.
    state.rigid = {};
    state.loads = {LoadSums::of(run.model(), true)};
    run.model().world.is_precise ? read_precise(file, run.model(), state)
                                 : read_steps(file, run.model(), state, particles);
  });
}

}  // namespace trundle
