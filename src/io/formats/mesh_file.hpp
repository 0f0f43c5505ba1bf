#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// Reads the triangles of an STL file, text or binary, or of a file named .obj, in the file's own units.
/// There is at least one, and all are finite; some may have no area. Throws InputError with the file and
/// line.
std::vector<std::array<Vec3, 3>> read_mesh_file(const std::filesystem::path& path);

}  // namespace trundle
