#pragma once

#include <filesystem>

#include "systems/loads.hpp"

namespace trundle {

/// In the shape's own frame. A plane becomes a square round `seen`.
std::vector<Triangle> triangles_to_draw(const Shape& shape, const Pose& pose, const Bounds& seen,
                                        int segments);

/// Writes the surfaces that have maps as triangles for ParaView, with their mean loads since `mark`, which
/// moves on. A plane is drawn round `seen`. False, and no file, if there are none.
bool write_load_frame(const RunView& run, const std::filesystem::path& file, const Bounds& seen,
                      LoadMark& mark);

}  // namespace trundle
