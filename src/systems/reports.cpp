#include "systems/reports.hpp"

#include <fmt/format.h>
#include <bit>

#include "laws/walking.hpp"
#include "systems/forces/spring_ends.hpp"
#include "systems/loads.hpp"

namespace trundle {

namespace {

std::uint64_t mix(std::uint64_t hash, std::uint64_t bits) {
  return Random::mixed((hash ^ bits) + Random::kStride);
}

std::uint64_t mix(std::uint64_t hash, std::span<const double> values) {
  for (const double value : values) hash = mix(hash, std::bit_cast<std::uint64_t>(value));
  return hash;
}

std::array<double, 4> numbers_of(const Quaternion& q) { return {q.w, q.v.x, q.v.y, q.v.z}; }

// Of the other side of a pair.
Sphere other_of(const RunView& run, const BodyPair& pair) {
  return pair.with_particle ? run.particles.at_hand().sphere(pair.other)
                            : run.state.bodies.sphere(pair.other);
}

void add_body_totals(const RunView& run, Totals& totals) {
  const auto& [model, state, particles] = run;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    const BodyDynamics& own = state.bodies.dynamics[i];
    const Sphere sphere = state.bodies.sphere(i);
    const Motion now = state.bodies.motion_now(i, state.clock);
    own.rigid ? own.rigid->add_totals(model.world, state.bodies.all[i], sphere, now, totals)
              : add_sphere(model.world, sphere, now, totals);
    totals.dissipated += own.load.loss(sphere.motion, now, state.clock.lag());
    for (const LoggedContact& contact : own.contacts) {
      const PairLaw& law = model.materials.pair(state.bodies.all[i].material_of(contact.part),
                                                model.surfaces[contact.surface].material);
      add_contact(law.energy(contact.radius, contact.depth), contact.history, totals, contact.weight);
      add_overlap(contact.depth, contact.radius, totals);
    }
  }
  for (const BodyPair& pair : state.bodies.pairs) {
    if (pair.depth == 0) continue;
    const Sphere a = state.bodies.sphere(pair.body), b = other_of(run, pair);
    const PairLaw& law = model.materials.pair(a.material, b.material);
    if (pair.is_plain) {
      add_contact(law.energy(laws::reduced_radius(a.radius, b.radius), pair.depth), pair.history, totals);
      add_overlap(pair.depth, min(a.radius, b.radius), totals);
    }
    for (const BodyPair::Point& point : pair.points) {
      const PairLaw& own =
          state.bodies.law_at(model.materials, pair, b.material, point.part, point.other_part);
      add_contact(own.energy(laws::reduced_radius(point.radius, point.other_radius), point.depth),
                  point.history, totals, point.weight);
      add_overlap(point.depth, min(point.radius, point.other_radius), totals);
    }
  }
}

double energy_in_springs(const Model& model, const State& state) {
  double energy = 0;
  for (const Spring& spring : model.forces.springs) {
    const auto ends = ends_of(spring, state.bodies.all);
    if (!ends || broken_at(state, spring)) continue;
    const Vec3 offset = (*ends)[1].place - (*ends)[0].place;
    energy += laws::spring_energy(spring.law, length(model.world.cell.shortest(offset)));
  }
  return energy;
}

}  // namespace

// A step that was fitted to the duration can miss it by rounding.
double time_of(const RunView& run) {
  const double time = run.state.clock.time(), end = run.model.world.duration.value_or(0);
  return abs(time - end) <= 1e-15 * end ? end : time;
}

Totals totals_of(const RunView& run) {
  Ledger ledger = run.state.ledger;
  ledger.add(run.state.power, run.state.clock.lag());
  Totals totals{.dissipated = ledger.dissipated, .work = ledger.work};
  add_body_totals(run, totals);
  run.particles.add_totals(totals);
  totals.elastic += energy_in_springs(run.model, run.state);
  for (const JointReading& joint : run.state.joints) totals.elastic += joint.energy;
  return totals;
}

std::vector<SurfaceLoad> surface_loads(const RunView& run) {
  const std::vector<SurfaceSum> sums = present_loads(run, false).surfaces;
  const std::vector<double> worn = worn_volumes(run);
  std::vector<SurfaceLoad> loads(sums.size());
  for (std::size_t k = 0; k < sums.size(); ++k) {
    loads[k] = {run.model.surfaces[k].name, to_public(sums[k].load.force), to_public(sums[k].load.torque),
                sums[k].power, worn[k]};
  }
  return loads;
}

std::vector<ContactReport> contacts_of_bodies(const RunView& run) {
  const PeriodicCell& cell = run.model.world.cell;
  const Bodies& bodies = run.state.bodies;
  std::vector<ContactReport> reports;
  for (const BodyPair& pair : bodies.pairs) {
    if (pair.depth == 0) continue;
    const Body& body = bodies.all[pair.body];
    const Vec3 start = cell.wrap(body.position), offset = cell.shortest(start - other_of(run, pair).position);
    const auto add = [&](const Vec3& lever, const Vec3& force, const Vec3& normal) {
      reports.push_back(
          {start, start - offset, start + lever, force, normal, pair.ids.first, grain_id(pair.ids.second)});
    };
    if (pair.is_plain)
      add(-laws::arm(body.radius, pair.depth) * normalized(offset), pair.force, normalized(offset));
    for (const BodyPair::Point& point : pair.points) add(point.offset, point.force, point.normal);
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (const SurfaceContact& contact : bodies.dynamics[i].contacts)
      reports.push_back(report_of(bodies.all[i].id, cell.wrap(bodies.all[i].position), contact));
  }
  return reports;
}

SurfaceState surface_state(const RunView& run, std::size_t surface) {
  const auto& [position, rotation] = run.state.surfaces.placed[surface].pose;
  const auto& [pivot, velocity, spin, belt] = run.state.surfaces.bodies[surface].now;
  return {run.model.surfaces[surface].name,
          to_public(position),
          numbers_of(rotation),
          to_public(pivot),
          to_public(velocity),
          to_public(spin),
          to_public(belt)};
}

ContactList contact_list(const RunView& run) {
  ContactList of_particles = run.particles.contact_list();
  std::vector<ContactReport> rest = contacts_of_bodies(run);
  return {of_particles.size + rest.size(),
          [first = std::move(of_particles), more = std::move(rest)](std::size_t i) {
            return i < first.size ? first.at(i) : more[i - first.size];
          }};
}

BodyState body_state(const RunView& run, std::size_t body) {
  const Body& own = run.state.bodies.all[body];
  const BodyDynamics& dynamics = run.state.bodies.dynamics[body];
  const Motion now = run.state.bodies.motion_now(body, run.state.clock);
  Vec3 force{};
  for (const SurfaceContact& contact : dynamics.contacts) {
    if (!dynamics.friction_needed || contact.seated)
      force += contact.total_force();  // For a held ball, its holder's.
  }
  return {own.name,
          to_public(run.model.world.cell.wrap(own.position)),
          to_public(now.velocity),
          to_public(now.spin),
          numbers_of(own.rotation),
          to_public(force),
          dynamics.rest_since};
}

SphereReport body_report(const RunView& run, std::size_t body) {
  const Body& own = run.state.bodies.all[body];
  const Motion now = run.state.bodies.motion_now(body, run.state.clock);
  return {{own.id, to_public(run.model.world.cell.wrap(own.position)), to_public(now.velocity),
           to_public(now.spin), own.radius, own.mass, own.fixed},
          own.material};
}

SphereReport clump_report(const RunView& run, const Clump& clump) {
  const Grain grain = run.state.particles.grain(run.model, run.state.particles.parts_of(clump)[0]);
  const Motion now =
      motion_at(lever_to_centre(run.model, clump), motion_now(run.model, clump, run.state.clock));
  return {{grain.id, to_public(run.model.world.cell.wrap(grain.position)), to_public(now.velocity),
           to_public(now.spin), grain.radius, grain.mass, grain.fixed},
          grain.material};
}

std::size_t sphere_count(const RunView& run) {
  const Particles& here = run.state.particles;
  return run.particles.size() - here.parts.size() + here.clumps.size() + run.state.bodies.size();
}

void for_each_sphere(const RunView& run, const SphereVisitor& visit) {
  for (std::size_t i = 0; i < run.particles.size(); ++i) {
    if (const SphereReport particle = run.particles.report(i); !particle.is_part) visit(particle);
  }
  for (const Clump& clump : run.state.particles.clumps) visit(clump_report(run, clump));
  for (std::size_t i = 0; i < run.state.bodies.size(); ++i) visit(body_report(run, i));
}

std::vector<WalkerReport> walker_reports(const RunView& run) {
  const Bodies& bodies = run.state.bodies;
  std::vector<WalkerReport> reports;
  reports.reserve(run.state.crowd.walkers.size());
  for (const Walker& walker : run.state.crowd.walkers) {
    const std::size_t i = *bodies.find(walker.id);
    const Body& body = bodies.all[i];
    const Motion now = bodies.motion_now(i, run.state.clock);
    const double speed = dot(now.velocity, walker.facing);
    reports.push_back({i, std::atan2(walker.facing.y, walker.facing.x), now.spin.z, speed,
                       laws::forward_force(run.model.gaits[*body.gait].law, body.mass, speed, walker.pace),
                       laws::side_force(body.mass, speed, now.spin.z)});
  }
  return reports;
}

std::optional<double> broken_at(const State& state, const Spring& spring) {
  const auto found = state.broken_springs.find(spring.id);
  return found == state.broken_springs.end() ? std::nullopt : std::optional(found->second);
}

std::string state_hash(const RunView& run) {
  // A sum, so that the order in which the spheres are kept does not matter.
  std::uint64_t sum = mix(0, std::bit_cast<std::uint64_t>(time_of(run)));
  for_each_sphere(run, [&](const SphereReport& sphere) {
    sum += mix(mix(mix(sphere.id, sphere.position), sphere.velocity), sphere.spin);
  });
  for (const Clump& clump : run.state.particles.clumps) sum += mix(~clump.id, numbers_of(clump.rotation));
  for (std::size_t i = 0; i < run.state.bodies.size(); ++i)
    sum += mix(i, numbers_of(run.state.bodies.all[i].rotation));
  return fmt::format("{:016x}", sum);
}

}  // namespace trundle
