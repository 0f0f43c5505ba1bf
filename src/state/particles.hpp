#pragma once

#include "core/math/quad.hpp"
#include "model/materials.hpp"

namespace trundle {

/// The neighbour search numbers its cells in 32 bits.
inline constexpr std::size_t kMostGrains = 500'000'000;

inline double sphere_volume(double radius) { return 4.0 / 3 * kPi * radius * radius * radius; }

/// The grains of one [grains] or [source] table, which have the ids from `first_id` to `last_id`.
struct GrainSet {
  std::string name;
  Origin origin;
  std::string file;
  std::uint64_t first_id = 0, last_id = 0;
};

/// Unnamed spheres, by column, in the layout that the solver works on.
struct Particles {
  std::vector<Quad<double>> position;  ///< And the radius.
  std::vector<Quad<double>> velocity;  ///< And 1/mass, which is 0 for a fixed grain.
  std::vector<Quad<double>> spin;      ///< And the index of the material.
  std::vector<double> mass;
  std::vector<std::uint64_t> id;

  [[nodiscard]] std::size_t size() const { return id.size(); }
  [[nodiscard]] double radius(std::size_t i) const { return position[i].w; }
  [[nodiscard]] bool is_fixed(std::size_t i) const { return velocity[i].w == 0; }
  [[nodiscard]] MaterialIndex material(std::size_t i) const { return static_cast<MaterialIndex>(spin[i].w); }

  /// `row` has a member for each column.
  template <class Row>
  void add(const Row& row) {
    position.push_back(row.position);
    velocity.push_back(row.velocity);
    spin.push_back(row.spin);
    mass.push_back(row.mass);
    id.push_back(row.id);
  }

  void append(const Particles& more) {
    const auto extend = [&](auto column) {
      (this->*column).insert((this->*column).end(), (more.*column).begin(), (more.*column).end());
    };
    for (const auto column : {&Particles::position, &Particles::velocity, &Particles::spin}) extend(column);
    extend(&Particles::mass);
    extend(&Particles::id);
  }
};

}  // namespace trundle
