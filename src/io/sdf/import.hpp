// Gazebo's worlds and models, SDF 1.4 to 1.12, as ordinary scenes.
#pragma once

#include <string_view>

#include "io/document/document.hpp"

namespace trundle::sdf {

/// Whether a scene file is meant as SDF. No TOML starts with '<'.
bool is_sdf(std::string_view text, const std::filesystem::path& file);

/// The scene for `text`, which is the content of `file`. Its nodes carry the lines of the SDF, and its
/// remarks hold the warnings. Throws InputError, with a list of what cannot be simulated unless that is to be
/// skipped.
Document import_scene(std::string text, const std::filesystem::path& file, bool skip_unsupported);

}  // namespace trundle::sdf
