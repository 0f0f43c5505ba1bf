#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

/// Reads the triangles of a file named .obj, .dae, .gltf, .glb or .ply, or else of an STL file, text or
/// binary. There is at least one, and all are finite; some may have no area. If `submesh` is not empty, only
/// those of that name are read. Other files that it draws on, such as glTF's buffers, are added to
/// `companions`. Throws InputError with the file and, where it can, the line.
std::vector<std::array<Vec3, 3>> read_mesh_file(const std::filesystem::path& path,
                                                const std::string& submesh = {},
                                                std::vector<std::filesystem::path>* companions = nullptr);

/// True for COLLADA and glTF, whose triangles come in metres. The others come as they were written.
bool mesh_file_has_unit(const std::filesystem::path& path);

}  // namespace trundle
