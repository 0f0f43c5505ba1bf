#pragma once

#include <filesystem>

#include "solvers/run.hpp"

namespace trundle {

/// Writes one line for each contact, with its force, for ParaView.
void write_contact_frame(const RunView& run, const std::filesystem::path& path);

}  // namespace trundle
