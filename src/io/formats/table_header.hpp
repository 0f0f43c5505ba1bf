// What the names in a table's header mean.
#pragma once

#include <string>
#include <vector>

#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {

using ColumnNames = std::vector<std::string>;

/// The names in a line, taken as a header with that separator. A unit in brackets stays with its name.
ColumnNames split_header(std::string_view line, char separator);

/// The field that a name stands for, whatever its case, punctuation and unit; kIgnored if there is none.
SphereField field_named(std::string_view name);

/// The columns that the names stand for. Refuses, at the current line, a unit that does not suit its column
/// and a name that looks like a slip for one that the table lacks.
Columns columns_named(const ColumnNames& names, double length_unit, const LineReader& lines);

}  // namespace trundle
