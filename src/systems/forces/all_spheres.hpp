#pragma once

#include "state/state.hpp"
#include "systems/forces/selected.hpp"

namespace trundle {

/// The State's particles and then its bodies under one index, for the forces that treat them alike. A clump
/// is the sphere that holds it, at the index of its first part; its other parts are hidden, and count as
/// fixed.
class AllSpheres {
 public:
  AllSpheres(const Model& model, State& state)
      : model_(model), grains_(state.particles), contacts_(state.particle_contacts), bodies_(state.bodies) {}

  [[nodiscard]] std::size_t size() const { return first_body() + bodies_.size(); }
  [[nodiscard]] std::size_t first_body() const { return grains_.size(); }
  [[nodiscard]] Bodies& bodies() const { return bodies_; }
  [[nodiscard]] bool is_hidden(std::size_t i) const {
    return i < first_body() && !grains_.stands_for_grain(i);
  }

  /// The part of the indices from `begin` to `end` that holds all of a selection's.
  [[nodiscard]] std::pair<std::size_t, std::size_t> narrow(const Selection& on, std::size_t begin,
                                                           std::size_t end) const {
    if (begin < first_body() && may_act_on_grains(model_, on)) return {begin, end};
    if (end <= first_body()) return {end, end};
    const Body* first = &body(std::max(begin, first_body()));
    const std::span<const Body> own = stretch_of(on, {first, &body(end - 1) + 1});
    const std::size_t start = first_body() + static_cast<std::size_t>(own.data() - bodies_.all.data());
    return {start, start + own.size()};
  }

  [[nodiscard]] std::uint64_t id(std::size_t i) const {
    return i < first_body() ? grain_id(grains_.id[i]) : body(i).id;
  }
  [[nodiscard]] double mass(std::size_t i) const { return i < first_body() ? grains_.mass[i] : body(i).mass; }
  [[nodiscard]] Sphere sphere(std::size_t i) const {
    if (i >= first_body()) return bodies_.sphere(i - first_body());
    return grains_.clump_of(i) == nullptr ? grains_.sphere(i) : sphere_of_clump(i);
  }

  /// Of a clump, the forces alone.
  [[nodiscard]] Load load(std::size_t i) const {
    if (i >= first_body()) return bodies_.load(i - first_body());
    const Clump* clump = grains_.clump_of(i);
    if (clump == nullptr) return contacts_.load(i);
    return is_hidden(i) ? Load{} : Load{clump->load.elastic, clump->load.lossy};
  }
  void set_load(std::size_t i, const Load& load) const {
    if (i >= first_body()) {
      bodies_.load(i - first_body()) = load;
    } else if (grains_.clump_of(i) == nullptr) {
      contacts_.set_load(i, load);
    } else if (!is_hidden(i)) {
      Clump& clump = grains_.clumps[grains_.owner[i]];
      clump.add({load.elastic - clump.load.elastic, load.lossy - clump.load.lossy, load.torque},
                lever_to_centre(model_, clump));
    }
  }

  /// After the coming kick. Known once the velocities are solved.
  [[nodiscard]] Motion next(std::size_t i, const Clock& clock) const {
    if (i >= first_body()) return bodies_.next(i - first_body());
    if (grains_.clump_of(i) != nullptr) return next_of_clump(i, clock);
    return contacts_.motion_after(i, grains_.sphere(i), model_.world.gravity, clock.kick(), clock);
  }

 private:
  [[nodiscard]] const Body& body(std::size_t i) const { return bodies_.all[i - first_body()]; }

  [[nodiscard, gnu::noinline]] Sphere sphere_of_clump(std::size_t i) const {
    if (is_hidden(i)) return {};
    const Clump& clump = *grains_.clump_of(i);
    const Grain grain = grains_.grain(model_, i);
    return {grain.position,
            grain.motion,
            grain.radius,
            clump.inverse_mass,
            clump.inverse_moment * trace(model_.clump_shapes[clump.shape].inertia.inverse),
            grain.material};
  }
  [[nodiscard, gnu::noinline]] Motion next_of_clump(std::size_t i, const Clock& clock) const {
    const Clump& clump = *grains_.clump_of(i);
    return is_hidden(i) ? Motion{}
                        : motion_at(lever_to_centre(model_, clump), next_motion(model_, clump, clock));
  }

  const Model& model_;
  Particles& grains_;
  ParticleContacts& contacts_;
  Bodies& bodies_;
};

/// Velocities lag by half a step. Forces that depend on them get them carried forward by the last kick's
/// acceleration, which makes those forces second order. Each list is empty if no force needs it.
struct ExpectedMotions {
  std::span<Motion> of_particles, of_bodies;
  std::size_t first_body;

  /// Null if it is not kept.
  Motion* operator[](std::size_t i) const {
    if (i < first_body) return of_particles.empty() ? nullptr : &of_particles[i];
    return of_bodies.empty() ? nullptr : &of_bodies[i - first_body];
  }
};

}  // namespace trundle
