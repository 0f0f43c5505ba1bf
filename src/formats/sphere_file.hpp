#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "math/vec3.hpp"

namespace trundle {

/// The spheres of a file, by column and in the file's order. A column that the file lacks is empty.
struct SphereFile {
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  std::vector<Vec3> spin;
  std::vector<double> radius;  ///< At least 0.
  std::vector<double> mass;    ///< Above 0.
  std::vector<double> density;
  std::vector<std::uint64_t> id;  ///< Distinct.
  std::vector<std::int32_t> type;
  std::vector<std::uint8_t> fixed;
  std::vector<std::uint16_t> material;  ///< Indices into material_names.
  std::vector<std::string> material_names;
  std::vector<std::uint32_t> line;  ///< Where each sphere stands in the file. Never empty.
};

/// Reads a text table, a LAMMPS or LIGGGHTS data file, or the last frame of a dump; the content tells which.
/// Values come back in SI. `length_unit` is the metres in one of the file's lengths, and scales positions,
/// sizes and velocities whose column names no unit of its own. Throws InputError with the file and line.
SphereFile read_sphere_file(const std::filesystem::path& path, double length_unit);

}  // namespace trundle
