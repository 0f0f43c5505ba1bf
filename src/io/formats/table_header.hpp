// What the names in a table's header mean.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/units/quantity.hpp"
#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {

using ColumnNames = std::vector<std::string>;

/// The names in a line, taken as a header with that separator. A unit in brackets stays with its name.
ColumnNames split_header(std::string_view line, char separator);

struct Heading {
  std::string key;  ///< The form in which names are compared: "Particle Pos_X" is "posx".
  std::string unit;
};

/// Takes "x [mm]", "x (mm)", "x_mm", "x/mm" or "x mm" apart.
Heading parse_heading(std::string_view name);

/// The keys that mean a field wherever they stand.
const std::map<std::string, SphereField>& usual_column_names();

/// The field that a name stands for, whatever its case, punctuation and unit; kIgnored if there is none.
SphereField field_named(std::string_view name);
/// The same for a whole header, in which a vector that has no usual name may have a rarer one.
std::vector<SphereField> fields_named(const ColumnNames& names);

/// Whether three names differ only in a letter or digit that counts up, as in "Ux Uy Uz" or "a1 a2 a3".
bool name_components(std::string_view first, std::string_view second, std::string_view third);

struct NamedColumns {
  Columns columns;
  std::vector<Quantity> assumed_units;  ///< Of the columns that name none.
};

/// The columns that the names stand for. Refuses, at the current line, a unit that does not suit its column,
/// and a column whose unit is left in doubt by those of the others.
NamedColumns columns_named(const ColumnNames& names, std::optional<double> length_unit,
                           const LineReader& lines);

}  // namespace trundle
