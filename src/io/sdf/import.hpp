// Gazebo's worlds and models, in SDF 1.0 to 1.12, and robots in URDF, as ordinary scenes.
#pragma once

#include <string_view>

#include "io/document/document.hpp"

namespace trundle::sdf {

/// Whether a scene file is meant as SDF or URDF. No TOML starts with '<'.
bool is_sdf(std::string_view text, const std::filesystem::path& file);

/// The scene for `text`, which is the content of `file`. Its nodes carry the lines of the XML, and its
/// remarks hold the warnings. Throws InputError, with a list of what cannot be simulated unless that is to be
/// skipped.
Document import_scene(std::string text, const std::filesystem::path& file, bool skip_unsupported);

}  // namespace trundle::sdf
