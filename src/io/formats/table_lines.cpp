#include "io/formats/table_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace trundle {
namespace {

// Whether the comma could as well group thousands, as in -1,250 but not in 0,125 or 1,25.
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4 &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

bool is_empty(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#')) return line.starts_with('%') || line.starts_with("//");
  // A row that starts with an error value is broken, and must not vanish as a comment.
  return !starts_with_error_value(line);
}

Cells filled_cells(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::size_t count_numbers(const Cells& cells) {
  return std::ranges::count_if(cells, [](std::string_view cell) {
    std::string text(trimmed(unquoted(cell)));
    std::ranges::replace(text, ',', '.');
    return parse_number(text).has_value();
  });
}

// Commas that belong to numbers leave other cells behind, and blanks also stand in labels such as "No 5".
char separator_of_row(std::string_view row) {
  return std::ranges::max(kSeparators, {}, [row](char separator) {
    const Cells cells = filled_cells(row, separator);
    const std::size_t numbers = count_numbers(cells);
    const bool is_telling = numbers > 1 && separator != ',' && separator != kBlanks;
    return std::tuple(numbers > 1 && numbers == cells.size(), is_telling, numbers);
  });
}

bool looks_like_row(std::string_view line) {
  const Cells cells = filled_cells(line, separator_of_row(line));
  const std::size_t numbers = count_numbers(cells);
  return numbers >= 2 && 2 * numbers >= cells.size();
}

void split_row(LineReader& lines, char separator, std::string& joined, Cells& cells) {
  if (split_cells(lines.text(), separator, cells)) return;
  constexpr std::uint32_t kMostLinesInRow = 100;
  const std::uint32_t first = lines.number();
  joined = lines.text();
  do {
    if (!lines.next() || lines.number() - first >= kMostLinesInRow)
      lines.refuse_at(first, "a quote is never closed");
    (joined += '\n') += lines.text();
  } while (!split_cells(joined, separator, cells));
}

void refuse_column_numbers(const Cells& first, const Cells& second, std::uint32_t line,
                           const LineReader& lines) {
  const std::size_t corner =
      !first.empty() && unquoted(first[0]).empty() ? 1 : 0;  // Above the rows' numbers.
  const std::size_t count = first.size() - corner;
  if (count < 2 || second.empty() || first == second) return;
  const std::size_t from = unquoted(first[corner]) == "0" ? 0 : 1;
  for (std::size_t k = 0; k < count; ++k) {
    if (unquoted(first[corner + k]) != std::to_string(from + k)) return;
  }
  // People type "0 1" and "1 2 3 4" as values, so there the row must also differ in kind from the next.
  const bool next_is_whole = std::ranges::all_of(
      second, [](std::string_view cell) { return cell.find_first_of(".,") == cell.npos; });
  const bool is_quoted = first[corner].starts_with('"') && !second.back().starts_with('"');
  const bool is_suspect =
      corner == 1 || is_quoted || (from == 0 ? count > 2 || !next_is_whole : count > 4 && !next_is_whole);
  if (!is_suspect) return;
  lines.refuse_at(
      line, fmt::format("this row counts {0}, {1}, ... like a header that numbers the columns; remove it, "
                        "or write {0}.0 if it holds values",
                        from, from + 1));
}

std::optional<double> DecimalMarks::read(std::string_view text, std::uint32_t line) {
  if (const std::optional<double> value = parse_number(text)) {
    if (text.find('.') != std::string_view::npos) point_ = line;
    return value;
  }
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  (may_group_thousands(text) ? comma_or_thousands_ : comma_) = line;
  return parse_number(std::string(text).replace(comma, 1, "."));
}

void DecimalMarks::check(const LineReader& lines) const {
  const std::uint32_t any_comma = std::max(comma_, comma_or_thousands_);
  if (any_comma != 0 && point_ != 0) {
    lines.refuse_at(any_comma,
                    fmt::format("a number has a comma here, but one has a point on line {}; use one "
                                "decimal mark, and nothing between thousands",
                                point_));
  }
  if (comma_or_thousands_ != 0 && comma_ == 0) {
    lines.refuse_at(
        comma_or_thousands_,
        "the comma in a number such as 1,250 could mark decimals or thousands; write 1.25 or 1250");
  }
}

}  // namespace trundle
