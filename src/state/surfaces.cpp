#include "state/surfaces.hpp"

namespace trundle {

namespace {

// A sphere or a body in the place where a surface appears.
struct Occupant {
  std::uint64_t id;
  Collider shape;
  MaterialIndex material;
  double mass;
};

// True if an earlier surface stood where `touch` is now. They may differ by a little, as a mesh does from the
// drum that it shows.
bool takes_over(const Model& model, const Surfaces& surfaces, double time, const Occupant& thing,
                const ContactPoint& touch) {
  constexpr double kMismatch = 0.05, kLeastCosine = 0.7;
  const double margin = kMismatch * touch.radius;
  // A sphere is widened, to find also what it nearly touched.
  Collider wider = thing.shape;
  if (wider.solid == nullptr) wider.radius += margin;
  const double least_depth = touch.depth - (wider.solid == nullptr ? 0 : margin);
  const Vec3& centre = wider.pose.position;
  std::vector<Face> faces;
  for (const std::uint32_t k : surfaces.tree.near(centre, wider.radius)) {
    const auto [from, until] = model.surfaces[k].period;
    if (from >= time || until < (1 - 1e-9) * time || surfaces.is_passed(thing.id, k)) continue;
    PlacedSurface placed = surfaces.placed[k];
    placed.exists = true;
    for_each_face_near(k, model.surfaces[k].shape, placed, centre, wider.radius,
                       [&](const Face& face) { faces.push_back(face); });
  }
  Manifold earlier;
  collide(wider, surfaces.set_of(faces), earlier);
  return std::ranges::any_of(earlier, [&](const ContactPoint& old) {
    return old.depth >= least_depth && dot(old.normal, touch.normal) > kLeastCosine;
  });
}

// `faces` are of one surface that has just appeared. A touch is harmless if its energy would lift the thing
// by less than its radius.
bool would_throw(const Model& model, const Surfaces& surfaces, std::span<const Face> faces,
                 const Occupant& thing) {
  constexpr double kRounding = 1e-9, kDeepestTouch = 0.3;
  if (faces.empty()) return false;
  const Surface& surface = model.surfaces[faces[0].surface];
  const PairLaw& pair = model.materials.pair(thing.material, surface.material);
  const double weight = thing.mass * length(model.world.gravity);
  Manifold touches;
  collide(thing.shape, surfaces.set_of(faces), touches);
  return std::ranges::any_of(touches, [&](const ContactPoint& touch) {
    const double share = touch.depth / touch.radius;
    const bool is_harmless =
        share <= kRounding ||
        (share <= kDeepestTouch && pair.energy(touch.radius, touch.depth) <= weight * touch.radius);
    return !is_harmless && !takes_over(model, surfaces, surface.period.from, thing, touch);
  });
}

}  // namespace

SurfaceVelocity<double> Surfaces::velocity_at(std::uint32_t surface, double time) const {
  const SurfaceMotion& motion = motions[surface];
  if (time >= next_kink) time = std::nextafter(next_kink, 0.0);
  return {motion.pivot_at(time), motion.velocity_at(time), motion.spin_at(time), motion.belt_at(time)};
}

std::vector<Steering> Surfaces::steerings() const {
  std::vector<Steering> all;
  for (const std::uint32_t k : varying) {
    if (motions[k].steering) all.push_back(*motions[k].steering);
  }
  return all;
}

void Surfaces::take_steerings(std::span<const Steering> all) {
  for (const std::uint32_t k : varying) {
    if (!motions[k].servo) motions[k].steering.reset();
  }
  for (const Steering& steering : all) motions[steering.surface].steering = steering;
}

void Surfaces::find_faces(const Vec3& centre, double reach, std::vector<Face>& faces) const {
  faces.clear();
  for (const std::uint32_t surface : tree.near(centre, reach))
    for_each_face_near(surface, (*shapes)[surface], placed[surface], centre, reach,
                       [&](const Face& face) { faces.push_back(face); });
}

std::vector<Passing> Surfaces::find_passing(const Model& model, const Particles& grains,
                                            std::span<const Body> free_bodies) const {
  std::vector<Passing> found;
  std::vector<Face> faces;
  const auto look_at = [&](Occupant thing) {
    const auto own = std::ranges::equal_range(passing, thing.id, {}, &Passing::first);
    if (own.empty() && appeared.empty()) return;
    Vec3& centre = thing.shape.pose.position;
    centre = model.world.cell.wrap(centre);
    find_faces(centre, thing.shape.radius, faces);
    const auto faces_of = [&](std::uint32_t surface) {
      return std::span<const Face>(std::ranges::equal_range(faces, surface, {}, &Face::surface));
    };
    for (const Passing& old : own) {
      if (!faces_of(old.second).empty()) found.push_back(old);
    }
    for (const std::uint32_t surface : appeared) {
      if (would_throw(model, *this, faces_of(surface), thing)) found.emplace_back(thing.id, surface);
    }
  };
  // A clump passes as a whole, or the surface would catch it between its spheres.
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (grains.is_fixed(i)) continue;
    look_at({grain_id(grains.id[i]),
             {nullptr, grains.radius(i), {grains.position[i].xyz}},
             grains.material(i),
             grains.mass[i]});
  }
  for (const Body& body : free_bodies) {
    if (!body.fixed) look_at({body.id, trundle::placed(body, body.position), body.material, body.mass});
  }
  return found;
}

void Surfaces::let_pass(std::vector<Passing> all) {
  passing = std::move(all);
  std::ranges::sort(passing);
  passing.erase(std::ranges::unique(passing).begin(), passing.end());
  appeared.clear();
}

}  // namespace trundle
