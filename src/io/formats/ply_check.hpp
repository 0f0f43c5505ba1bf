#pragma once

#include <string>
#include <string_view>

namespace trundle {

/// Refuses a PLY file that holds less than its header promises. Assimp would hang on that, or make up the
/// rest.
void check_ply_is_whole(std::string_view content, const std::string& file);

}  // namespace trundle
