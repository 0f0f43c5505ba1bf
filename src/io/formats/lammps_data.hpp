#pragma once

#include <string_view>

#include "io/formats/cells.hpp"
#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_file.hpp"

namespace trundle {

/// Whether a line is one that only a LAMMPS data file has.
bool marks_lammps_data(std::string_view line);

/// Reads a LAMMPS or LIGGGHTS data file of atom_style sphere or granular.
SphereFile read_lammps_data(LineReader& lines, double length_unit, Portion portion);

/// Refuses, at the current line, a box whose `tilts` are not all zero.
void refuse_tilt(const Cells& tilts, const LineReader& lines);

}  // namespace trundle
