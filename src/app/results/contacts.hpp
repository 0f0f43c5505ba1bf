#pragma once

#include <filesystem>

#include "solvers/solver.hpp"

namespace trundle {

/// Writes one line for each contact, with its force, for ParaView.
void write_contact_frame(const Solver& solver, const std::filesystem::path& path);

}  // namespace trundle
