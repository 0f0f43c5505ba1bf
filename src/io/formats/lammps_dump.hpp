#pragma once

#include <string_view>

#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_file.hpp"

namespace trundle {

/// Whether a line is one that only a LAMMPS dump has.
bool marks_lammps_dump(std::string_view line);

/// Reads the last frame of a LAMMPS or LIGGGHTS text dump.
SphereFile read_lammps_dump(LineReader& lines, double length_unit, Portion portion);

}  // namespace trundle
