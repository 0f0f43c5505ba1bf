#include "solvers/rigid/partition.hpp"

#include <numeric>

namespace trundle::rigid {

std::uint32_t Partition::root_of(std::uint32_t i) {
  while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
  return i;
}

void Partition::join(std::uint32_t i, std::uint32_t j) {
  const std::uint32_t a = root_of(i), b = root_of(j);
  parents_[std::max(a, b)] = std::min(a, b);
}

void Partition::consider(const Stage& stage, std::uint32_t i, std::uint32_t j) {
  const double reach = reaches_[i] + reaches_[j];
  if (reach == 0) return;
  const Vec3 offset = stage.model.world.cell.shortest(spheres_[j].xyz - spheres_[i].xyz);
  if (length_squared(offset) > square(spheres_[i].w + spheres_[j].w)) return;
  const Body &a = stage.bodies[i], &b = stage.bodies[j];
  if (a.radius == 0 || b.radius == 0 || !a.can_touch(b)) return;
  if (stage.traits[i].is_jointed && stage.model.joints.join(a.id, {JointSide::kBody, b.id})) return;
  // The links of a mechanism are one island anyway.
  const bool is_linked = stage.traits[i].is_jointed && stage.traits[j].is_jointed && root_of(i) == root_of(j);
  if ((a.solid || b.solid) && !is_linked &&
      least_gap({a.solid.get(), a.radius, {{}, stage.movers[i].rotation}},
                {b.solid.get(), b.radius, {offset, stage.movers[j].rotation}}) > reach)
    return;
  stage.traits[a.fixed ? j : i].neighbours.push_back(a.fixed ? i : j);
  if (!a.fixed && !b.fixed) join(i, j);
}

bool Partition::join_near(const Stage& stage, const Workers& workers) {
  constexpr std::uint32_t kFewForGrid = 48;
  const auto count = static_cast<std::uint32_t>(spheres_.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    spheres_[i].w = stage.bodies[i].radius > 0 ? stage.bodies[i].radius + reaches_[i] : 0;
    stage.traits[i].neighbours.clear();
  }
  if (count > kFewForGrid) grid_.build(spheres_, 0, stage.model.world.cell, workers);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (count <= kFewForGrid) {
      for (std::uint32_t j = i + 1; j < count; ++j) consider(stage, i, j);
    } else if (reaches_[i] > 0 && spheres_[i].w > 0) {
      grid_.for_each_near(spheres_[i].xyz, spheres_[i].w, [&](std::uint32_t place) {
        const std::uint32_t j = grid_.order()[place];
        if (j > i || reaches_[j] == 0) consider(stage, std::min(i, j), std::max(i, j));
      });
    }
  }
  // Whatever is in an island may be struck, and so be as quick as the quickest.
  bool has_grown = false;
  const auto raise = [&](std::uint32_t i, double reach) {
    has_grown = has_grown || reach > 2 * reaches_[i];
    reaches_[i] = max(reaches_[i], reach);
  };
  for (std::uint32_t i = 0; i < count; ++i) raise(root_of(i), reaches_[i]);
  for (std::uint32_t i = 0; i < count; ++i) raise(i, reaches_[root_of(i)]);
  return has_grown;
}

void Partition::list_faces(const Stage& stage, std::uint32_t i) const {
  const Body& body = stage.bodies[i];
  Traits& own = stage.traits[i];
  own.nears_moving_surface = false;
  if (body.radius == 0) return;
  const Vec3 centre = stage.movers[i].position + own.centre;
  stage.surfaces.find_faces(spheres_[i].xyz,
                            body.radius + reaches_[i] + 2 * stage.step * stage.surfaces.top_speed, own.faces);
  std::erase_if(own.faces, [&](const Face& face) {
    return stage.surfaces.is_passed(body.id, face.surface) ||
           (own.is_jointed && stage.model.joints.join(body.id, {JointSide::kSurface, face.surface}));
  });
  for (Face& face : own.faces) {
    face.shift += spheres_[i].xyz - centre;
    own.nears_moving_surface = own.nears_moving_surface || stage.surfaces.bodies[face.surface].moves;
  }
}

void Partition::build(const Stage& stage, const Workers& workers) {
  const auto count = static_cast<std::uint32_t>(stage.movers.size());
  reaches_.assign(count, 0);
  spheres_.resize(count);
  parents_.resize(count);
  std::iota(parents_.begin(), parents_.end(), 0);
  const bool surfaces_move = stage.surfaces.any_moves();
  for (std::uint32_t i = 0; i < count; ++i) {
    const Mover& mover = stage.movers[i];
    const Traits& own = stage.traits[i];
    spheres_[i].xyz = stage.model.world.cell.wrap(mover.position + own.centre);
    if (stage.bodies[i].fixed) continue;
    for (const Patch& patch : mover.contacts.patches) {
      if (!patch.on_surface && !stage.bodies[patch.other].fixed) join(i, patch.other);
    }
    for (const std::uint32_t k : own.joints) {
      const Connection& joint = stage.connections[k];
      if (joint.moves[0] && joint.moves[1]) join(joint.movers[0], joint.movers[1]);
    }
    if (surfaces_move) list_faces(stage, i);
    const bool is_driven = surfaces_move && own.nears_moving_surface;
    if (mover.is_asleep && !is_driven && !own.is_driven) continue;
    const double speed = length(mover.motion.velocity) + own.swing * length(mover.motion.spin) +
                         stage.step * free_acceleration(stage, i) +
                         (is_driven ? 2 * stage.surfaces.top_speed : 0);
    reaches_[i] = 2 * stage.step * speed + 1e-3 * own.size + 1e-100;
  }
  members_.clear();
  starts_.assign(1, 0);
  if (std::ranges::all_of(reaches_, [](double reach) { return reach == 0; })) return;
  while (join_near(stage, workers)) {
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    if (reaches_[i] == 0) continue;
    parents_[i] = root_of(i);
    members_.push_back(i);
    list_faces(stage, i);
    std::ranges::sort(stage.traits[i].neighbours);
  }
  std::ranges::sort(members_, {}, [&](std::uint32_t i) { return std::pair(parents_[i], i); });
  for (std::size_t k = 1; k <= members_.size(); ++k) {
    if (k == members_.size() || parents_[members_[k]] != parents_[members_[k - 1]]) starts_.push_back(k);
  }
}

}  // namespace trundle::rigid
