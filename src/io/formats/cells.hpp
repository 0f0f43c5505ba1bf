// Cutting a line of text into cells, and reading what a cell holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trundle {

using Cells = std::vector<std::string_view>;

/// As a separator: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// A spreadsheet takes text that starts with one of `=+-@` for a formula, also after blanks, and hides a
/// leading apostrophe. The writer puts an apostrophe before such text, and cell_text() takes it off.
bool needs_apostrophe(std::string_view text);

/// Whether the text starts with a spreadsheet's error value, such as #N/A, #DIV/0! or #WERT!.
bool starts_with_error_value(std::string_view text);

/// Replaces `cells` by the words between blanks, up to a `#`. Quotes mean nothing.
void split_words(std::string_view line, Cells& cells);

/// Replaces `cells` by the trimmed cells of a table's row. A cell in double quotes may hold the separator,
/// and keeps its quotes. Between blanks, a cell that starts with `#` and is no error value starts a comment.
/// False if a quote stays open.
bool split_cells(std::string_view line, char separator, Cells& cells);

/// Without blanks at either end, no-break spaces among them.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// What stands between a cell's quotes, or the cell if it has none.
std::string_view unquoted(std::string_view cell);
/// The text that a cell stands for: the reverse of CsvWriter::text().
std::string cell_text(std::string_view cell);

/// The number that is all of `text`, which may be infinite or NaN. Takes a plus sign, a typeset minus and
/// Fortran's `1.5D-3` too.
std::optional<double> parse_number(std::string_view text);
/// A whole number from 0, also when written as `3.0` or `3e0`.
std::optional<std::uint64_t> parse_whole_number(std::string_view text);

}  // namespace trundle
