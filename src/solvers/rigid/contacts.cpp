// Finding an island's contacts, and following them from one substep to the next.
#include "collision/convex/outline.hpp"
#include "solvers/rigid/island.hpp"

namespace trundle::rigid {
namespace {

constexpr double kOnePatch = 0.999;  // The least cosine between the normals of a patch.

// Of two radii, in which 0 stands for a flat side.
double rolling_radius(double a, double b) { return a > 0 && b > 0 ? laws::reduced_radius(a, b) : a + b; }

// Triangles of one plane each bring their corners, of which only the outermost matter.
std::span<NearPoint> without_seams(std::span<NearPoint> near) {
  if (near.size() < 3 || near.front().face == near.back().face) return near;
  const auto is_in_plane = [&](const NearPoint& point) {
    return dot(point.normal, near[0].normal) > 1 - 1e-12;
  };
  if (!std::ranges::all_of(near, is_in_plane)) return near;
  thread_local std::vector<Vec3> places;
  thread_local NearPoints kept;
  places.clear();
  kept.clear();
  for (const NearPoint& point : near) places.push_back(point.point);
  for (const OutlineCorner& corner : outline_of(places, near[0].normal)) kept.push_back(near[corner.index]);
  std::ranges::copy(kept, near.begin());
  return near.first(kept.size());
}

double deepest_held(const Contacts& contacts) {
  double held = 0;
  for (const Point& point : contacts.points) held = max(held, point.held);
  return held;
}

// A ball or a wheel cannot reach the edge of a body that is flush with the one that carries it.
bool is_flush_edge(const NearPoint& near, std::uint32_t other, const Traits& own) {
  const Vec3 foot = own.centre + near.point - near.gap * near.normal;
  return near.radius > 0 && std::ranges::any_of(own.other_contacts.patches, [&](const Patch& carrier) {
           const Point& point = own.other_contacts.of(carrier)[0];
           const double cosine = dot(near.normal, point.normal);
           return (carrier.on_surface || carrier.other != other) && point.gap <= 1e-6 * own.size &&
                  cosine > 0.5 && cosine < 1 - 1e-12 &&
                  dot(foot - point.lever, point.normal) <= point.held + 1e-7 * own.size;
         });
}

// On one part of one body, or on one periodic copy of one surface.
bool are_on_one_thing(const Patch& a, const Patch& b) {
  return a.other == b.other && a.other_part == b.other_part &&
         (!a.on_surface || length_squared(a.apart - b.apart) <= 1e-18 * (1 + length_squared(a.apart)));
}

// A patch goes on from one surface or part to another that continues it.
const Patch* forerunner_of(const Patch& patch, const Contacts& before) {
  const Patch* found = nullptr;
  double best = 0.9;
  for (const Patch& old : before.patches) {
    if (old.on_surface != patch.on_surface || (!old.on_surface && old.other != patch.other)) continue;
    if (old.part != patch.part) continue;
    const double likeness = dot(old.normal, patch.normal) - (are_on_one_thing(old, patch) ? 0 : 1e-3);
    if (likeness > best) {
      best = likeness;
      found = &old;
    }
  }
  return found;
}

// A patch that reaches on to a second surface or part has two heirs. Only the one on the first keeps its
// impulses, or they would be taken back twice.
void disinherit_twins(Contacts& contacts, std::size_t first, const Contacts& before) {
  const std::span<Patch> patches = std::span(contacts.patches).subspan(first);
  for (std::size_t k = 0; k < patches.size() && patches.size() > 1; ++k) {
    Patch& patch = patches[k];
    const Patch* old = forerunner_of(patch, before);
    if (old == nullptr || are_on_one_thing(patch, *old) ||
        std::ranges::none_of(patches, [&](const Patch& twin) {
          return are_on_one_thing(twin, *old) && forerunner_of(twin, before) == old;
        }))
      continue;
    patch.impulse = patch.friction = {};
    for (Point& point : contacts.of(patch)) point.impulse = point.force = 0;
  }
}

}  // namespace

Traits::Traits(const Body& body)
    : size(body.contact_radius()),
      reach(body.radius + length(body.centre_of_mass)),
      swing(body.solid || !body.is_balanced() ? reach : 0) {
  if (body.fixed) return;
  linear_root = sqrt(1 / body.mass);
  if (body.inertia == Matrix3{}) return;
  if (body.radius == 0) reach = sqrt(trace(body.inertia) / body.mass);
  const double inertia_ratio =
      body.solid
          ? body.solid->rolling_inertia_ratio(body.inertia, body.mass).value_or(laws::kSolidInertiaRatio)
          : trace(body.inertia) / (3 * body.mass * square(body.radius));
  resistance_factor = laws::rolling_friction_from_resistance(1, inertia_ratio);
  tumbles = body.inertia != diagonal(body.inertia.x.x);
  const Matrix3& m = own_inverse_inertia = inverse(body.inertia);
  own_root.x = m.x / sqrt(m.x.x);  // Cholesky's.
  const double yy = sqrt(m.y.y - square(own_root.x.y));
  own_root.y = {0, yy, (m.y.z - own_root.x.y * own_root.x.z) / yy};
  own_root.z = {0, 0, sqrt(m.z.z - square(own_root.x.z) - square(own_root.y.z))};
  root = own_root;
}

void Traits::place(const Body& body, const Mover& mover) {
  if (body.centre_of_mass != Vec3{}) centre = -rotate(mover.rotation, body.centre_of_mass);
  if (tumbles) root = own_root * transposed(matrix_of(mover.rotation));
}

double depth_under(const PairLaw& pair, double radius, double force) {
  if (pair.features.linear) return force / pair.law.stiffness;
  return std::cbrt(square(force / pair.law.stiffness) / radius);
}

double depth_of_impact(const PairLaw& pair, double radius, double mass, double speed) {
  if (pair.features.linear) return speed * sqrt(mass / pair.law.stiffness);
  return std::pow(1.25 * mass * square(speed) / (pair.law.stiffness * sqrt(radius)), 0.4);
}

const PairLaw& Island::law_of(const Link& link) const {
  return stage_.model.materials.true_pair(link.patch->material, link.patch->other_material);
}

double Island::size_of(const Link& link) const {
  const double own = stage_.traits[link.mover].size;
  return link.patch->on_surface ? own : min(own, stage_.traits[link.patch->other].size);
}

Motion Island::surface_motion(const Link& link, const Vec3& lever, const Vec3& normal) const {
  const SurfaceVelocity<double> ground = stage_.surfaces.velocity_at(link.patch->other, time_);
  return {ground.at(stage_.movers[link.mover].position + lever + link.patch->apart, normal), ground.spin};
}

Vec3 Island::slip_of(const Link& link) const {
  const Patch& patch = *link.patch;
  const auto [velocity, spin] = relative_motion(link, patch.centre, patch.normal);
  return {dot(velocity, patch.tangent), dot(velocity, cross(patch.normal, patch.tangent)),
          dot(spin, patch.normal)};
}

// By the last forces, or else by the impulses so far, or else among the points that are nearest.
void Island::find_centre(const Link& link) const {
  Patch& patch = *link.patch;
  const std::span<const Point> points = points_of(link);
  patch.centre = points[0].lever;
  patch.normal = points[0].normal;
  if (points.size() > 1) {
    const double near = std::ranges::min(points, {}, &Point::gap).gap + 1e-4 * size_of(link);
    for (int choice = 0; choice < 4; ++choice) {
      Vec3 centre{}, normal{};
      double sum = 0;
      for (const Point& point : points) {
        const double weight = std::array{point.is_struck ? 1.0 : 0.0, point.force, point.impulse,
                                         point.gap <= near ? 1.0 : 0.0}[choice];
        centre += weight * point.lever;
        normal += weight * point.normal;
        sum += weight;
      }
      if (sum <= 0) continue;
      patch.centre = centre / sum;
      patch.normal = normalized(normal);
      break;
    }
  }
  const Vec3 tangent = tangential(patch.tangent, patch.normal);
  patch.tangent = length_squared(tangent) > 0.1 ? normalized(tangent) : any_perpendicular(patch.normal);
}

// Each old point goes to the new one that is nearest, with its overlap, bend and force.
void Island::inherit(const Link& link, bool holds_overlaps) {
  Patch& patch = *link.patch;
  const Contacts& before = stage_.traits[link.mover].other_contacts;
  const std::span<Point> points = points_of(link);
  const double sunk = holds_overlaps ? kInfinity : deepest_held(before);
  for (Point& point : points) point.held = std::clamp(-point.gap, 0.0, sunk);
  if (const Patch* old = forerunner_of(patch, before)) {
    patch.tangent = old->tangent;
    patch.least_bounce = old->other == patch.other ? old->least_bounce : 0;
    patch.friction = old->friction;
    patch.impulse = old->impulse;
    patch.slip = old->slip;
    patch.start_slip = old->start_slip;
    patch.slip_bend = old->slip_bend;
    patch.turn_rate = length(patch.normal - before.of(*old)[0].normal);
    const double nearness = 0.5 * size_of(link) + 0.15 * stage_.traits[link.mover].swing;
    double held = 0;
    for (const Point& was : before.of(*old)) held = max(held, was.held);
    for (Point& point : points) {
      if (!holds_overlaps) point.held = min(point.held, held);
    }
    for (const Point& was : before.of(*old)) {
      const auto apart = [&](const Point& point) { return length_squared(point.lever - was.lever); };
      Point& heir = *std::ranges::min_element(points, {}, apart);
      const auto is_nearer = [&](const Point& rival) {
        return length_squared(heir.lever - rival.lever) < apart(heir);
      };
      // A point within a face may go when others take its place. Its load stays on the face.
      const bool is_far = apart(heir) > square(nearness);
      if (is_far && (was.impulse == 0 || heir.gap + heir.held > 1e-4 * size_of(link))) continue;
      heir.force += was.force;
      heir.impulse += was.impulse;
      heir.is_row = heir.is_row || was.is_row;
      if (is_far || std::ranges::any_of(before.of(*old), is_nearer)) continue;
      heir.bend = was.bend;
      heir.speed = was.speed;
      heir.bias = was.gap;  // For the review of the drift.
      if (!holds_overlaps && was.force > 0) heir.held = was.held;
    }
  }
  for (Point& point : points) point.gap += point.held;
}

void Island::add_patch(std::uint32_t i, Patch patch, std::span<NearPoint> near, bool holds_overlaps) {
  const Traits& own = stage_.traits[i];
  Contacts& contacts = stage_.movers[i].contacts;
  patch.first = static_cast<std::uint32_t>(contacts.points.size());
  patch.count = static_cast<std::uint32_t>(near.size());
  patch.normal = near[0].normal;
  for (const NearPoint& point : near) {
    // Both sides act at the middle of the overlap.
    contacts.points.push_back({.lever = own.centre + point.point - (0.5 * min(point.gap, 0.0)) * point.normal,
                               .normal = point.normal,
                               .gap = point.gap,
                               .speed = kInfinity});
  }
  const Link link{i, &contacts.patches.emplace_back(patch)};
  inherit(link, holds_overlaps);

  const PairLaw& pair = law_of(link);
  const double round = rolling_radius(near[0].radius, near[0].other_radius);
  const double sizes = rolling_radius(own.size, patch.on_surface ? 0 : stage_.traits[patch.other].size);
  link.patch->radius = round > 0 ? round : sizes;
  if (pair.keys.rolling) {
    const bool other_rolls = near[0].radius == 0 && !patch.on_surface;
    const double factor = stage_.traits[other_rolls ? patch.other : i].resistance_factor;
    link.patch->rolling_lever =
        round * pair.keys.rolling->value * (pair.keys.rolling->is_resistance ? factor : 1);
  }
  if (link.patch->least_bounce == 0) {
    // A slower ball would not rise out of the dent that its weight makes.
    const double mass = stage_.bodies[i].mass, gravity = length(stage_.model.world.gravity);
    link.patch->least_bounce =
        max(1e-7, sqrt(2 * gravity * depth_under(pair, link.patch->radius, mass * gravity)));
  }
  if (near.size() > 1) {
    thread_local std::vector<Vec3> touching;
    touching.clear();
    const double level =
        max(0.0, std::ranges::min(points_of(link), {}, &Point::gap).gap) + 1e-4 * size_of(link);
    for (const Point& point : points_of(link)) {
      if (point.gap <= level) touching.push_back(point.lever);
    }
    link.patch->spread = mean_lever(outline_of(touching, patch.normal));
  }
  find_centre(link);
}

void Island::add_patches(std::uint32_t i, Patch patch, NearPoints& near, bool holds_overlaps) {
  const std::vector<Face>& faces = stage_.traits[i].faces;
  const Body& body = stage_.bodies[i];
  const Vec3 wrapping = patch.apart;
  const std::size_t earlier = stage_.movers[i].contacts.patches.size();
  for (auto first = near.begin(); first != near.end();) {
    const NearPoint leader = *first;
    const auto belongs = [&](const NearPoint& point) {
      return dot(point.normal, leader.normal) > kOnePatch && point.part == leader.part &&
             point.other_part == leader.other_part &&
             (!patch.on_surface || (faces[point.face].surface == faces[leader.face].surface &&
                                    faces[point.face].shift == faces[leader.face].shift));
    };
    const auto end = std::partition(first + 1, near.end(), belongs);
    if (patch.on_surface) {
      patch.other = faces[leader.face].surface;
      patch.apart = wrapping + faces[leader.face].shift;
    }
    patch.part = leader.part;
    patch.other_part = leader.other_part;
    patch.material = material_of_part(body.solid.get(), leader.part, body.material);
    patch.other_material = patch.on_surface
                               ? stage_.model.surfaces[patch.other].material
                               : material_of_part(stage_.bodies[patch.other].solid.get(), leader.other_part,
                                                  stage_.bodies[patch.other].material);
    // The points of other shapes need not lie in one plane, and come thinned out.
    const std::span<NearPoint> own(first, end);
    add_patch(i, patch, body.solid && !body.solid->is_basic() ? own : without_seams(own), holds_overlaps);
    first = end;
  }
  if (stage_.movers[i].contacts.patches.size() > earlier + 1)
    disinherit_twins(stage_.movers[i].contacts, earlier, stage_.traits[i].other_contacts);
}

void Island::find_contacts(double travel_time, bool holds_overlaps) {
  thread_local NearPoints near;
  thread_local std::vector<StandingFace> standing;
  const PeriodicCell& cell = stage_.model.world.cell;
  const auto swinging = [&](std::uint32_t i) {
    return stage_.traits[i].swing == 0 ? 0 : stage_.traits[i].swing * length(stage_.movers[i].motion.spin);
  };
  for (const std::uint32_t i : members_) {
    Mover& mover = stage_.movers[i];
    Traits& own = stage_.traits[i];
    const Body& body = stage_.bodies[i];
    std::swap(mover.contacts, own.other_contacts);
    mover.contacts.patches.clear();
    mover.contacts.points.clear();
    const Collider collider{body.solid.get(), body.radius, {{}, mover.rotation}};
    const double margin =
        1e-3 * own.size + travel_time * (1.5 * swinging(i) + 2 * acceleration_ * travel_time);
    if (!own.faces.empty()) {
      const Vec3 centre = mover.position + own.centre;
      standing.clear();
      for (const auto& [surface, index, shift] : own.faces) {
        const Pose pose = stage_.surfaces.bodies[surface].moves
                              ? stage_.surfaces.motions[surface].pose_at(time_)
                              : stage_.surfaces.placed[surface].pose;
        standing.push_back(
            {&stage_.model.surfaces[surface].shape, index, {pose.position - shift - centre, pose.rotation}});
      }
      const double speed =
          length(mover.motion.velocity) + (own.nears_moving_surface ? stage_.surfaces.top_speed : 0);
      find_near_points(collider, standing, margin + 1.5 * travel_time * speed, near);
      add_patches(i, {.on_surface = true}, near, holds_overlaps);
    }
    for (const std::uint32_t j : own.neighbours) {
      const Mover& other = stage_.movers[j];
      const Vec3 apart = cell.shortest(mover.position - other.position);
      const Vec3 offset = stage_.traits[j].centre - own.centre - apart;
      const double wider =
          margin + 1.5 * travel_time * (length(mover.motion.velocity - other.motion.velocity) + swinging(j));
      if (length_squared(offset) > square(body.radius + stage_.bodies[j].radius + wider)) continue;
      find_near_points(collider,
                       {stage_.bodies[j].solid.get(), stage_.bodies[j].radius, {offset, other.rotation}},
                       wider, near);
      if (stage_.bodies[j].solid)
        std::erase_if(near, [&](const NearPoint& point) { return is_flush_edge(point, j, own); });
      add_patches(i, {.other = j, .apart = apart}, near, holds_overlaps);
    }
  }
}

}  // namespace trundle::rigid
