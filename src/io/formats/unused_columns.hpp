#pragma once

#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {

/// Refuses, at the current line, a column that would be ignored although it seems to hold what the table
/// otherwise lacks: a slip such as "raduis", a "size", or a vector that may be the velocity.
void refuse_unused_columns(const Columns& columns, const LineReader& lines);

}  // namespace trundle
