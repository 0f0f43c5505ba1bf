// What all tables of numbers share, as people and spreadsheets save them.
#pragma once

#include <array>

#include "io/formats/cells.hpp"
#include "io/formats/line_reader.hpp"

namespace trundle {

// Commas come after what can stand between decimal commas, and blanks last since they also pad the others.
inline constexpr std::array kSeparators{';', '\t', '|', ',', kBlanks};

/// True also for a row of empty cells.
bool is_empty(std::string_view line);
bool is_comment(std::string_view line);

/// The cells of a line without the empty ones at its end.
Cells filled_cells(std::string_view line, char separator);
std::size_t count_numbers(const Cells& cells);
/// The separator that finds the most numbers in a row.
char separator_of_row(std::string_view row);
/// At least two of its cells, and half of them, are numbers.
bool looks_like_row(std::string_view line);

/// Splits the row that starts at the current line. A quoted cell may run over more lines, which `joined` then
/// holds.
void split_row(LineReader& lines, char separator, std::string& joined, Cells& cells);

/// Refuses, at `line`, a first row that may be the numbers of the columns, as pandas writes for a header.
void refuse_column_numbers(const Cells& first, const Cells& second, std::uint32_t line,
                           const LineReader& lines);

/// Reads the numbers of one file, which may have decimal points or decimal commas.
class DecimalMarks {
 public:
  std::optional<double> read(std::string_view text, std::uint32_t line);
  /// After the last number. Refuses a mix of both marks, and commas that may all group thousands.
  void check(const LineReader& lines) const;

 private:
  // The last lines on which numbers were written in each way, or 0.
  std::uint32_t point_ = 0, comma_ = 0;
  std::uint32_t comma_or_thousands_ = 0;  // As in 1,250.
};

}  // namespace trundle
