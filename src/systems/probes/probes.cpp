#include "systems/probes/probes.hpp"

#include <bit>
#include <map>
#include <unordered_map>

#include "collision/body_shape.hpp"
#include "systems/probes/free_surface.hpp"
#include "systems/probes/mixing.hpp"

namespace trundle {
namespace {

// The grains, and after them all bodies.
struct Probed {
  std::vector<ProbedGrain> all;
  std::size_t grains = 0;
};

Probed collect_probed(const RunView& run) {
  const Bodies& bodies = run.state.bodies;
  Probed probed;
  if (run.particles.size() > 0) probed.all = run.particles.probed_grains();
  probed.grains = probed.all.size();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies.all[i];
    probed.all.push_back({body.position, bodies.motion_now(i, run.state.clock).velocity, body.radius,
                          body.mass, body.id, body.material});
  }
  const std::vector<ContactReport> contacts = contacts_of_bodies(run);
  if (contacts.empty()) return probed;
  std::unordered_multimap<std::uint64_t, std::pair<Vec3, Vec3>> by_id;
  for (const ContactReport& contact : contacts) {
    by_id.emplace(contact.id, std::pair(contact.point, contact.force));
    if (!contact.with_surface) by_id.emplace(contact.other_id, std::pair(contact.point, -contact.force));
  }
  for (ProbedGrain& each : probed.all) {
    for (auto [entry, end] = by_id.equal_range(each.id); entry != end; ++entry)
      each.add_contact(run.model.world.cell, entry->second.first, entry->second.second);
  }
  return probed;
}

// A sphere at a periodic face may be in a region on both sides of the cell. `centre` is its nearest image.
double share_of_images(const Probe& probe, const Vec3& centre, double radius, std::size_t axis = 0) {
  const Vec3& period = probe.around.period;
  while (axis < 3 && period[axis] == 0) ++axis;
  if (axis == 3) return probe.region.share_of(centre, radius);
  const Bounds& bounds = probe.region.bounds();
  double share = 0;
  for (const double periods : {-1.0, 0.0, 1.0}) {
    Vec3 image = centre;
    image[axis] += periods * period[axis];
    if (image[axis] + radius >= bounds.low[axis] && image[axis] - radius <= bounds.high[axis])
      share += share_of_images(probe, image, radius, axis + 1);
  }
  return share;
}

struct Portion {
  double volume, share;
};

// Its spheres share out a clump by their volumes.
Portion portion_of_clump(const RunView& run, const Probe& probe, const Clump& clump) {
  const Particles& particles = run.state.particles;
  double whole = 0, inside = 0;
  for (const std::uint32_t part : particles.parts_of(clump)) {
    const auto [centre, radius] = particles.position[part];
    whole += sphere_volume(radius);
    inside += sphere_volume(radius) * share_of_images(probe, probe.around.wrap(centre), radius);
  }
  return {run.model.clump_shapes[clump.shape].volume * clump.size * square(clump.size), inside / whole};
}

// That of a clump or a mesh takes long to find, and is wanted at every row.
double volume_of_solid(const std::shared_ptr<const BodyShape>& solid) {
  thread_local std::map<std::weak_ptr<const BodyShape>, double, std::owner_less<>> known;
  if (const auto found = known.find(solid); found != known.end()) return found->second;
  if (std::has_single_bit(known.size()))
    std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
  return known[solid] = solid->mass_distribution().volume;
}

// A body that is no ball counts whole where its centre is.
Portion portion_of(const RunView& run, const Probe& probe, const Probed& probed, std::size_t i,
                   const Vec3& centre) {
  const ProbedGrain& grain = probed.all[i];
  if (grain.clump != Particles::kNoOwner)
    return portion_of_clump(run, probe, run.state.particles.clumps[grain.clump]);
  if (const Body* body = i < probed.grains ? nullptr : &run.state.bodies.all[i - probed.grains];
      body != nullptr && body->solid)
    return probe.region.holds(centre) ? Portion{volume_of_solid(body->solid), 1} : Portion{0, 0};
  return {sphere_volume(grain.radius), share_of_images(probe, centre, grain.radius)};
}

// A thing whose centre is inside, as the sphere of its volume.
struct Inmate {
  Quad<double> sphere;
  const ProbedGrain* grain;
};

// A stream that falls on the bed is no part of it, however dense. Its grains touch nothing, and move faster
// than a fall by their own size would make them.
double slope_among(std::span<const Inmate> inmates, const Vec3& mean_velocity, const Vec3& gravity) {
  const double g = length(gravity);
  std::vector<Quad<double>> bed;
  bed.reserve(inmates.size());
  for (const auto& [sphere, grain] : inmates) {
    if (grain->contacts > 0 ||
        length_squared(grain->velocity - mean_velocity) <= 4 * g * sphere.w + square(kStill))
      bed.push_back(sphere);
  }
  return slope_of_free_surface(bed, g > 0 ? -gravity / g : Vec3{0, 0, 1});
}

[[gnu::flatten]] ProbeReading read_probe(const RunView& run, const Probe& probe, const Probed& probed) {
  ProbeReading reading;
  std::vector<Inmate> inmates;
  std::vector<MaterialPoint> points;
  // Velocities count from that of the first, so that a fast stream loses no digits of its jostling.
  std::optional<Vec3> first_velocity;
  double mass = 0;
  Vec3 momentum{};
  Matrix3 moments;
  for (std::size_t i = 0; i < probed.all.size(); ++i) {
    const ProbedGrain& grain = probed.all[i];
    if (!probe.may_reach(grain.position, grain.radius)) continue;
    const Vec3 centre = probe.around.repeats() ? probe.around.wrap(grain.position) : grain.position;
    const auto [volume, share] = portion_of(run, probe, probed, i, centre);
    if (!first_velocity) first_velocity = grain.velocity;
    const Vec3 velocity = grain.velocity - *first_velocity;
    reading.solid_fraction += share * volume;
    mass += share * grain.mass;
    momentum += (share * grain.mass) * velocity;
    moments = moments + share * (grain.moment + outer(grain.mass * velocity, velocity));
    if (share < 1 && !probe.region.holds(centre)) continue;
    ++reading.count;
    reading.mass += grain.mass;
    reading.velocity += grain.mass * grain.velocity;
    reading.coordination += grain.contacts;
    points.push_back({centre, grain.material});
    const bool is_sphere = volume == sphere_volume(grain.radius);
    if (volume > 0)
      inmates.push_back({{centre, is_sphere ? grain.radius : std::cbrt(volume / sphere_volume(1))}, &grain});
  }
  if (mass > 0) moments = moments - outer(momentum / mass, momentum);
  reading.solid_fraction /= probe.region.volume();
  reading.stress = (0.5 / probe.region.volume()) * (moments + transposed(moments));
  if (reading.count == 0) return reading;
  reading.velocity = reading.velocity / reading.mass;
  reading.coordination /= static_cast<double>(reading.count);
  reading.slope = slope_among(inmates, reading.velocity, run.model.world.gravity);
  reading.mixing = lacey_index(points);
  return reading;
}

}  // namespace

std::vector<ProbeReading> read_probes(const RunView& run) {
  std::vector<ProbeReading> readings;
  if (run.model.measures.probes.empty()) return readings;
  const Probed probed = collect_probed(run);
  for (const Probe& probe : run.model.measures.probes) readings.push_back(read_probe(run, probe, probed));
  return readings;
}

}  // namespace trundle
