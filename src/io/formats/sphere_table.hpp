#pragma once

#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_file.hpp"

namespace trundle {

/// Reads a table with a header that names its columns, or else with the columns `x y z` and perhaps `radius`.
SphereFile read_sphere_table(LineReader& lines, std::optional<double> length_unit, Portion portion);

}  // namespace trundle
