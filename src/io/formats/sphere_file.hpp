#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/math/quaternion.hpp"

namespace trundle {

/// One of several parts into which spheres fall by their ids, or by their rows if they have none.
struct Portion {
  std::uint64_t part = 0, parts = 1;

  /// Scrambled, so that ids with a pattern still spread evenly.
  static std::uint64_t part_of(std::uint64_t key, std::uint64_t parts) {
    return (((key * 0x9E3779B97F4A7C15U) >> 32) * parts) >> 32;
  }
  [[nodiscard]] bool has(std::uint64_t key) const { return part_of(key, parts) == part; }
  [[nodiscard]] bool is_all() const { return parts == 1; }
};

/// The spheres of a file, by column and in the file's order. A column that the file lacks is empty.
struct SphereFile {
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  std::vector<Vec3> spin;
  std::vector<Quaternion> rotation;  ///< Of length 1.
  std::vector<double> radius;        ///< At least 0.
  std::vector<double> mass;          ///< Above 0.
  std::vector<double> density;
  std::vector<std::uint64_t> id;  ///< Distinct.
  std::vector<std::int32_t> type;
  std::vector<std::uint8_t> fixed;
  std::vector<std::uint16_t> material;  ///< Indices into material_names.
  std::vector<std::string> material_names;
  std::vector<std::uint32_t> line;  ///< Where each sphere stands in the file. Never empty.
  std::vector<std::uint32_t> row;   ///< Only in a Portion: each sphere's place among all, from 0.

  // These two are of all spheres, also in a Portion.
  std::size_t count = 0;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> id_range;  ///< The lowest and the highest.
};

/// Reads a text table, a LAMMPS or LIGGGHTS data file, or the last frame of a dump; the content tells which.
/// Values come back in SI. `length_unit` is the scene's `unit` in metres, if it has one, and scales
/// positions, sizes and velocities whose column names no unit of its own. Throws InputError with the file and
/// line.
SphereFile read_sphere_file(const std::filesystem::path& path, std::optional<double> length_unit,
                            Portion portion = {});

}  // namespace trundle
