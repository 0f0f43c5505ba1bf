// A table whose first column holds labels may have rows that are called "#2" or "Total".
#pragma once

#include <array>

#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {

/// Whether a line that starts like a comment goes on like a row: with no blank after the mark, and a
/// position.
bool may_be_labelled_row(std::string_view line);

/// Tells the rows of spheres from comments and sums, by the first column.
class RowLabels {
 public:
  RowLabels(const Columns& columns, char separator, const LineReader& lines)
      : field_(columns.front().field), separator_(separator), lines_(lines) {}

  /// For a line that is no comment. False if the row is a sum or mean of the others.
  bool admit(const Cells& row);
  /// For the current line, which starts like a comment. True, and its cells, if the mark belongs to a label.
  bool split_marked_row(Cells& cells);
  /// After the last row. Refuses a "#2" among labels such as "1", which may be a row that was commented out.
  void check() const;

 private:
  [[noreturn]] void refuse_doubt(std::uint32_t line) const;

  SphereField field_;
  char separator_;
  const LineReader& lines_;
  // For labels that are words, and for those that are numbers:
  std::array<bool, 2> has_plain_{};
  std::array<std::uint32_t, 2> marked_line_{};
};

}  // namespace trundle
