#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// Reads the faces of a Wavefront OBJ file, and cuts them into triangles. Materials, normals, textures,
/// points and lines are passed over. A `submesh` is the name of an object or a group. Throws InputError with
/// the file and line.
std::vector<std::array<Vec3, 3>> read_obj_file(const std::filesystem::path& path, std::size_t most_triangles,
                                               const std::string& submesh = {});

}  // namespace trundle
