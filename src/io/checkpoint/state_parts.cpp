#include "io/checkpoint/state_parts.hpp"

#include "io/checkpoint/values.hpp"
#include "systems/drivers.hpp"

namespace trundle {

namespace {

void serialise_clock(Archive& archive, State& state) {
  auto stride = state.clock.stride();
  auto aim = state.clock.aim();
  archive(stride, aim, state.shown_at, state.resting.next_look, state.resting.only_falls_for);
}

void serialise_surfaces(Archive& archive, Surfaces& surfaces) {
  std::vector<Steering> steerings = surfaces.steerings();
  archive(surfaces, steerings);
  if (!archive.is_reading()) return;
  for (const Steering& steering : steerings) archive.require(steering.surface < surfaces.motions.size());
  surfaces.take_steerings(steerings);
}

void serialise_flow(Archive& archive, Flow& flow) {
  for (SourceState& source : flow.sources) {
    const std::size_t ingredients = source.drawn.size();
    const auto serialise_draw = [&](Draw& draw) {
      archive(draw.radius, draw.ingredient);
      archive.require(draw.ingredient < ingredients);
    };
    archive(source.random.state, source.count, source.amount, source.ready_time, source.next_time,
            source.has_warned);
    serialise_draw(source.next);
    serialise_each(archive, source.waiting, serialise_draw);
    for (double& mass : source.drawn) archive(mass);
  }
  for (OutletTally& tally : flow.outlets)
    archive(static_cast<Tally&>(tally), tally.by_material, tally.passers);
  archive(flow.next_scan);
}

void serialise_loads(Archive& archive, LoadBook& book) {
  archive(book.sums, book.held.surfaces, book.held.spots, book.surfaces_since, book.spots_since,
          book.next_look, book.next_spots);
  const auto& triangles = book.sums.triangles;
  archive.require(book.held.surfaces.size() <= book.sums.surfaces.size());
  for (const Spot& spot : book.held.spots)
    archive.require(spot.surface < triangles.size() && spot.triangle < triangles[spot.surface].size());
}

void serialise_bodies(Archive& archive, Bodies& bodies) {
  std::vector<std::uint64_t> ids(bodies.size());
  std::ranges::transform(bodies.all, ids.begin(), &Body::id);
  archive(ids);
  keep_bodies(archive, ids, bodies.all);
  for (Body& body : bodies.all) serialise_motion(archive, body);
  if (archive.is_reading()) bodies.take_up_changes();
  for (BodyDynamics& own : bodies.dynamics) {
    archive(own.load, own.next, own.was_still, own.settled, own.rest_since, own.faces, own.visits);
    serialise_each(archive, own.contacts, [&](LoggedContact& contact) {
      archive(static_cast<SurfaceContact&>(contact), contact.log, contact.lagging_speed, contact.part);
      archive.require(bodies.all[&own - bodies.dynamics.data()].has_part(contact.part));
    });
  }
  archive(bodies.pairs);
  for (BodyPair& pair : bodies.pairs) {
    for (BodyPair::Point& point : pair.points) archive(point.lagging_speed, point.part, point.other_part);
  }
}

void serialise_clumps(Archive& archive, const Model& model, std::vector<Clump>& clumps) {
  serialise_each(archive, clumps, [&](Clump& clump) {
    archive(clump.id, clump.shape, clump.size, clump.inverse_mass, clump.inverse_moment, clump.moves,
            clump.is_alone);
    archive(clump.position, clump.rotation, clump.motion, clump.load.elastic, clump.load.lossy,
            clump.load.torque, clump.load.elastic_torque);
    archive.require(clump.shape < model.clump_shapes.size());
    clump.part_count = static_cast<std::uint16_t>(model.clump_shapes[clump.shape].spheres.size());
  });
}

void serialise_crowd(Archive& archive, const Model& model, Crowd& crowd) {
  serialise_each(archive, crowd.walkers, [&](Walker& walker) {
    archive(walker.id, walker.goal, walker.next_point, walker.has_arrived, walker.facing, walker.pace);
    auto& [veer, density, gap, gap_to_any, left, right] = walker.outlook;
    archive(veer, density, gap, gap_to_any, left, right);
    archive(walker.way.point, walker.way.after, walker.way.node, walker.least_way, walker.gained_at);
  });
  serialise_each(archive, crowd.departures, [&](Departure& gone) {
    archive(gone.id, gone.outlet, gone.time);
    archive.require(gone.outlet < model.outlets.size());
  });
  serialise_each(archive, crowd.landmarks,
                 [&](Landmark& mark) { archive(mark.is_body, mark.which, mark.lasts, mark.pose); });
  serialise_each(archive, crowd.occupancy, [&](Occupancy& square) { archive(square.sum, square.peak); });
  archive(crowd.arrivals, crowd.looks, crowd.next_look, crowd.warned_of_stall, crowd.censuses,
          crowd.next_census);
}

void serialise_control(Archive& archive, Control& control) {
  for (auto* loads : {&control.loads, &control.new_loads})
    serialise_each(archive, *loads, [&](HeldLoad& load) { archive(load.force, load.torque); });
  archive(control.new_targets);
}

void serialise_stepping(Archive& archive, Stepping& stepping) {
  std::optional<StepLimits>& limits = stepping.plan.limits;
  bool follows = limits.has_value();
  archive(stepping.plan.step, follows, stepping.skin, stepping.longest, stepping.foresight, stepping.held_for,
          stepping.grains_still_for);
  archive(stepping.skin.lists_are_missing, stepping.quickest);
  ForcePace& forces = stepping.forces;
  archive(forces.step, forces.until, forces.ends_in_switch, forces.paid_until, forces.rate_squared,
          forces.top_speed, forces.crawled_for);
  if (!follows) return limits.reset();
  if (!limits) limits.emplace();
  archive(limits->pair_step, limits->surface_step, limits->longest, limits->accurate_angle,
          limits->stable_angle, limits->customary);
}

void serialise_solution(Archive& archive, const Model& model, precise::Solution& solution) {
  auto& [regime, step, stride, notes] = solution;
  archive(regime.closed, regime.friction_modes, regime.acting, regime.next_switch, regime.jumps, step,
          stride);
  archive(notes.open, notes.balls, notes.warned_of_jump, notes.all_rest);
  for (const std::size_t force : regime.acting) archive.require(force < model.forces.applied.size());
}

void serialise_contacts(Archive& archive, const State& state, rigid::Contacts& contacts) {
  serialise_each(archive, contacts.points, [&](rigid::Point& point) {
    archive(point.lever, point.normal, point.gap, point.held, point.bend, point.force);
  });
  serialise_each(archive, contacts.patches, [&](rigid::Patch& patch) {
    archive(patch.other, patch.on_surface, patch.first, patch.count, patch.apart, patch.normal, patch.tangent,
            patch.centre);
    archive(patch.spread, patch.depth, patch.radius, patch.rolling_lever, patch.least_bounce, patch.friction,
            patch.slip_bend, patch.turn_rate);
    archive(patch.part, patch.other_part, patch.material, patch.other_material);
    archive.require(patch.count > 0 && std::size_t{patch.first} + patch.count <= contacts.points.size() &&
                    patch.other < (patch.on_surface ? state.surfaces.placed.size() : state.bodies.size()));
  });
}

void serialise_progress(Archive& archive, const Model& model, State& state) {
  rigid::Progress& progress = state.rigid;
  StepPlan& plan = state.stepping.plan;
  archive(plan.is_rigid, plan.rigid_step, plan.is_kept, progress.time, progress.steps, progress.ledger,
          progress.reported_until);
  serialise_each(archive, progress.movers, [&](rigid::Mover& mover) {
    archive(mover.id, mover.position, mover.rotation, mover.motion, mover.acceleration, mover.push.force,
            mover.push.torque);
    archive(mover.jolt.force, mover.jolt.torque, mover.is_asleep, mover.is_settled, mover.rest_since);
    serialise_contacts(archive, state, mover.contacts);
  });
  serialise_each(archive, progress.joints, [&](rigid::JointState& joint) {
    archive(joint.is_rail, joint.which, joint.rail_frame.position, joint.rail_frame.rotation, joint.position,
            joint.speed);
    for (rigid::Efforts& own : joint.efforts) archive(own.friction, own.motor, own.spring, own.low, own.high);
    archive(joint.reaction.force, joint.reaction.torque, joint.swing_rate, joint.target);
    archive.require(joint.is_rail || joint.which < model.joints.all().size());
  });
  archive.require(plan.rigid_step == 0 || progress.movers.size() == state.bodies.size());
}

}  // namespace

void serialise_run(Parts& parts, Run& run) {
  const Model& model = run.model();
  run.serialise(parts.is_reading(), [&](State& state, ParticleBackend& particles) {
    parts("clock", 1, [&](Archive& archive) { serialise_clock(archive, state); });
    parts("surfaces", 1, [&](Archive& archive) { serialise_surfaces(archive, state.surfaces); });
    if (parts.is_reading()) place_surfaces(model, state.clock, state.surfaces);
    parts("ledger", 1, [&](Archive& archive) { archive(state.ledger, state.power); });
    parts("monitors", 1, [&](Archive& archive) {
      archive(state.impacts, state.warnings, state.baseline, state.baseline.bed_overlap);
    });
    parts("flow", 1, [&](Archive& archive) { serialise_flow(archive, state.flow); });
    parts("loads", 1, [&](Archive& archive) { serialise_loads(archive, state.loads); });
    parts("bodies", 1, [&](Archive& archive) {
      serialise_bodies(archive, state.bodies);
      archive(state.last_id, state.broken_springs);
    });
    parts("walkers", 1, [&](Archive& archive) { serialise_crowd(archive, model, state.crowd); });
    parts("control", 1, [&](Archive& archive) { serialise_control(archive, state.control); });
    parts("steps solver", 1, [&](Archive& archive) { serialise_stepping(archive, state.stepping); });
    parts("precise solver", 1, [&](Archive& archive) { serialise_solution(archive, model, state.precise); });
    parts("rigid solver", 1, [&](Archive& archive) { serialise_progress(archive, model, state); });
    parts("clumps", 1, [&](Archive& archive) { serialise_clumps(archive, model, state.particles.clumps); });
    parts("particles", 1, [&](Archive& archive) {
      archive(state.particle_contacts.is_mixed);
      archive.is_reading() ? particles.restore(archive) : particles.save(archive);
    });
    Skin& skin = state.stepping.skin;
    if (skin.lists_are_missing) return;
    if (!parts.cache("lists of " + particles.name_of_lists(), 1,
                     [&](Archive& archive) { particles.serialise_lists(archive); }))
      skin.lists_are_missing = true;
  });
}

}  // namespace trundle
