// What the titles and comments of a table say about its numbers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/units/quantity.hpp"
#include "io/formats/line_reader.hpp"

namespace trundle {

struct TableLine {
  std::string text;
  std::uint32_t number = 0;  ///< 0 if there is no such line.
};

/// A unit as a table may write it: also in capitals, or spelt out as in "microns".
std::optional<Quantity> written_unit(std::string_view text);

/// The units that a text gives for numbers elsewhere: "all in mm" has one, but "2 mm beads" has none.
std::vector<Quantity> stated_units(std::string_view text);

/// Whether a text speaks of diameters, other than in giving one.
bool speaks_of_diameters(std::string_view text);

/// Refuses a note that states another unit than `assumed`, in which numbers of its dimension are read.
void refuse_other_units(const TableLine& note, const Quantity& assumed, const LineReader& lines);

/// Whether two units of one dimension differ by no more than rounding.
inline bool is_same_size(double a, double b) { return a > b * (1 - 1e-12) && a < b * (1 + 1e-12); }

}  // namespace trundle
