#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// Reads the triangles of a COLLADA, glTF or PLY file with Assimp, each where its nodes put it. As in Gazebo,
/// COLLADA's unit is applied, and no axis is turned to be up. Throws InputError with the file.
std::vector<std::array<Vec3, 3>> read_model_file(const std::filesystem::path& path,
                                                 std::size_t most_triangles, const std::string& submesh,
                                                 std::vector<std::filesystem::path>* companions);

}  // namespace trundle
