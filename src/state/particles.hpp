#pragma once

#include <tuple>
#include <vector>

#include "core/math/quad.hpp"
#include "state/clump.hpp"

namespace trundle {

/// One row of the columns of Particles.
struct ParticleRow {
  Quad<double> position, velocity, spin;
  double mass;
  std::uint64_t id;
};

/// The neighbour search numbers its cells in 32 bits.
inline constexpr std::size_t kMostGrains = 500'000'000;

/// A grain as a scene or a program gives it: a sphere, or the sphere that holds a clump.
struct Grain {
  std::uint64_t id;
  MaterialIndex material;
  double radius, mass;
  bool fixed;
  Vec3 position;
  Motion motion;
  Quaternion rotation;  ///< Of a clump.
};

/// Spherical grains and the spheres of clumps, by column, in the layout that the kernels work on.
struct Particles {
  static constexpr std::uint32_t kNoOwner = UINT32_MAX;

  std::vector<Quad<double>> position;  ///< And the radius.
  std::vector<Quad<double>> velocity;  ///< And 1/mass of the whole grain, which is 0 if it is fixed.
  std::vector<Quad<double>> spin;      ///< And the index of the material.
  std::vector<double> mass;            ///< Of the whole grain.
  std::vector<std::uint64_t> id;
  std::vector<std::uint32_t> owner;  ///< Among `clumps`. Empty if there are none.
  std::vector<Motion> expected;      ///< At the time of the next step. Empty unless a force needs it.

  /// What sorting, erasing and appending walk.
  static constexpr std::tuple kColumns{&Particles::position, &Particles::velocity, &Particles::spin,
                                       &Particles::mass,     &Particles::id,       &Particles::owner,
                                       &Particles::expected};

  std::vector<Clump> clumps;
  std::vector<std::uint32_t> parts;  ///< The particles of each clump, in the order of its shape's spheres.

  [[nodiscard]] std::size_t size() const { return id.size(); }
  [[nodiscard]] double radius(std::size_t i) const { return position[i].w; }
  [[nodiscard]] bool is_fixed(std::size_t i) const { return velocity[i].w == 0; }
  [[nodiscard]] MaterialIndex material(std::size_t i) const { return static_cast<MaterialIndex>(spin[i].w); }
  [[nodiscard]] Sphere sphere(std::size_t i) const { return sphere_of(position[i], velocity[i], spin[i]); }
  /// Null for a spherical grain.
  [[nodiscard]] const Clump* clump_of(std::size_t i) const {
    return owner.empty() || owner[i] == kNoOwner ? nullptr : &clumps[owner[i]];
  }
  [[nodiscard]] std::span<const std::uint32_t> parts_of(const Clump& clump) const {
    return std::span(parts).subspan(clump.first_part, clump.part_count);
  }
  /// True for one particle of each grain.
  [[nodiscard]] bool stands_for_grain(std::size_t i) const {
    return !is_part(id[i]) || part_number(id[i]) == 0;
  }
  /// The grain that a particle belongs to. Its motion is that before the coming kick.
  [[nodiscard]] Grain grain(const Model& model, std::size_t i) const;

  /// How much a particle gives way to a push along the unit vector `normal`, in 1/kg.
  [[nodiscard]] double felt_inverse_mass(const Model& model, std::size_t i, const Vec3& normal) const {
    const Clump* clump = clump_of(i);
    if (clump == nullptr) return velocity[i].w;
    const Vec3 axis = rotate(inverse(clump->rotation), cross(position[i].xyz - clump->position, normal));
    return clump->inverse_mass +
           clump->inverse_moment * dot(axis, model.clump_shapes[clump->shape].inertia.inverse * axis);
  }

  /// Calls `visit(column)` for those that are in use.
  template <class Visit>
  void for_each_column(const Visit& visit) {
    std::apply([&](auto... column) { (((this->*column).empty() ? void() : visit(this->*column)), ...); },
               kColumns);
  }

  /// `row` has a member for each of the first five columns.
  template <class Row>
  void add(const Row& row) {
    position.push_back(row.position);
    velocity.push_back(row.velocity);
    spin.push_back(row.spin);
    mass.push_back(row.mass);
    id.push_back(row.id);
    if (!owner.empty()) owner.push_back(kNoOwner);
  }
  /// A sphere or, with a `shape` among the model's, a clump.
  void add(const Model& model, const Grain& grain, std::optional<std::uint32_t> shape);
  /// Takes the position, motion and rotation for the grain that particle `i` belongs to.
  void set_motion(const Model& model, std::size_t i, const Grain& grain);

  /// Makes room for so many more.
  void reserve(std::size_t particles, std::size_t more_clumps);
  void append(const Particles& more);
  /// The indices ascend, and take in all of a clump's particles or none.
  void erase(std::span<const std::uint32_t> indices);
  /// Call when the columns have been reordered. Puts the clumps in the same order, and finds their parts.
  void link_clumps();
};

/// What the skin and the monitors need to know of the particles.
struct ParticleSurvey {
  std::uint64_t touching = 0;  ///< Those that have a radius.
  double diameters = 0;        ///< Their sum.
  double least_radius = kInfinity;
  double mass_times_radius = 0;  ///< The sum over the grains that move.
  double top_spin_squared = 0;

  TRUNDLE_PORTABLE void include(const ParticleSurvey& other) {
    touching += other.touching;
    diameters += other.diameters;
    least_radius = min(least_radius, other.least_radius);
    mass_times_radius += other.mass_times_radius;
    top_spin_squared = max(top_spin_squared, other.top_spin_squared);
  }
  /// `mass` is the particle's share.
  TRUNDLE_PORTABLE void include(double radius, double mass, const Vec3& spin) {
    top_spin_squared = max(top_spin_squared, length_squared(spin));
    if (radius > 0) include({1, 2 * radius, radius, mass * radius});
  }
  void include(const Particles& grains, std::size_t i) {
    include(grains.radius(i), grains.is_fixed(i) || !grains.stands_for_grain(i) ? 0 : grains.mass[i],
            grains.spin[i].xyz);
  }
};

ParticleSurvey survey_of(const Particles& grains);

/// Counts the grain that particle `i` stands for, whose centre of mass moves as `now`.
void add_grain_totals(const Model& model, const Particles& grains, std::size_t i, const Motion& now,
                      Totals& totals);

/// What that grain brings into the ledger's balance, or takes out of it, if it is in free fall and its
/// velocity is `lag` behind.
double own_energy(const Model& model, const Particles& grains, std::size_t i, double lag);

}  // namespace trundle
