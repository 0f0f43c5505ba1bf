#include "io/formats/sphere_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/location.hpp"
#include "io/formats/sphere_rows.hpp"
#include "io/formats/table_header.hpp"

namespace trundle {
namespace {

constexpr std::uint32_t kMostLinesAboveRows = 1000;

struct Line {
  std::string text;
  std::uint32_t number = 0;  ///< 0 if there is no such line.
};

/// The lines that decide how a table is read.
struct Top {
  Line header;
  Line commented_header;
  Line units;  ///< A second row of the header, with a unit under each name.
  Line last_title;
  Line first_row;
};

struct Layout {
  ColumnNames names;
  char separator = kBlanks;
};

// "x y z r" from "# x y z r" or "# Columns: x y z r".
std::string_view comment_body(std::string_view line) {
  if (const std::size_t label = line.find(": "); label != std::string_view::npos)
    return line.substr(label + 2);
  return line.substr(std::min(line.find_first_not_of("#%/ \t"), line.size()));
}

std::size_t count_known(const ColumnNames& names) {
  return std::ranges::count_if(
      names, [](const std::string& name) { return field_named(name) != SphereField::kIgnored; });
}

char separator_of_header(std::string_view header) {
  return std::ranges::max(kSeparators, {},
                          [header](char separator) { return count_known(split_header(header, separator)); });
}

ColumnNames names_in(std::string_view header) { return split_header(header, separator_of_header(header)); }

// Two coordinates are enough, so that a slip in the third is reported as one.
bool looks_like_header(std::string_view line) {
  const auto is_coordinate = [](const std::string& name) { return field_named(name) <= SphereField::kZ; };
  return std::ranges::count_if(names_in(line), is_coordinate) >= 2;
}

// Of two lines that look like headers, the first was a title.
Top read_top(LineReader& lines) {
  Top top;
  while (top.first_row.number == 0 && lines.next()) {
    if (lines.number() > kMostLinesAboveRows) {
      lines.refuse(fmt::format("no row of numbers in the first {} lines; is this a sphere file?",
                               kMostLinesAboveRows));
    }
    const Line line{std::string(lines.text()), lines.number()};
    if (is_empty(line.text)) continue;
    if (is_comment(line.text)) {
      const std::string body(comment_body(line.text));
      if (looks_like_header(body)) top.commented_header = {body, line.number};
    } else if (looks_like_header(line.text) && !looks_like_row(line.text)) {
      top.header = line;
    } else if (top.header.number == 0) {
      (looks_like_row(line.text) ? top.first_row : top.last_title) = line;
    } else {
      const bool has_numbers = count_numbers(filled_cells(line.text, separator_of_row(line.text))) > 0;
      (has_numbers || top.units.number != 0 ? top.first_row : top.units) = line;
    }
  }
  return top;
}

// Published files have headers that are spaced otherwise than their rows, so the row has a say too.
Layout layout_from_header(std::string_view header, std::string_view first_row) {
  const char separator = separator_of_header(header);
  ColumnNames names = split_header(header, separator);
  const bool suits_row = first_row.empty() || filled_cells(first_row, separator).size() > 1;
  const bool is_spaced = separator == '\t' || separator == kBlanks;
  if (is_spaced && std::ranges::count(names, "") > 1) return {split_header(header, kBlanks), kBlanks};
  return {std::move(names), suits_row ? separator : separator_of_row(first_row)};
}

void add_units(const Line& row, Layout& layout, const LineReader& lines) {
  const Cells units = filled_cells(row.text, layout.separator);
  // Between blanks, a missing unit would shift the others to the wrong columns.
  if (units.size() < (layout.separator == kBlanks ? layout.names.size() : 3) ||
      units.size() > layout.names.size()) {
    lines.refuse_at(row.number,
                    fmt::format("{} is neither a sphere nor a unit for each column", quoted_text(row.text)));
  }
  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::string_view unit = unquoted(units[i]);
    if (unit.empty()) continue;
    layout.names[i] +=
        unit.starts_with('[') || unit.starts_with('(') ? std::string(unit) : fmt::format("[{}]", unit);
  }
}

Layout layout_without_header(const Top& top, const LineReader& lines) {
  if (top.first_row.number == 0) {
    lines.refuse_at(
        0,
        "found no spheres: expected rows of 'x y z radius', a table with a header that names x, y "
        "and z, a LAMMPS data file or a dump");
  }
  const char separator = separator_of_row(top.first_row.text);
  const std::size_t width = filled_cells(top.first_row.text, separator).size();
  const Cells title = filled_cells(top.last_title.text, separator);
  if (title.size() == width || (!title.empty() && count_numbers(title) == title.size())) {
    lines.refuse_at(
        top.last_title.number,
        fmt::format("{} is neither a sphere nor a header that names x, y and z; if it is a title, "
                    "start it with #",
                    quoted_text(top.last_title.text)));
  }
  if (width != 3 && width != 4) {
    lines.refuse_at(
        top.first_row.number,
        fmt::format("a table without a header has the columns 'x y z radius', but this row has {} "
                    "values; add a header that names the columns",
                    width));
  }
  ColumnNames names{"x", "y", "z", "radius"};
  names.resize(width);
  return {names, separator};
}

// Prose such as "# x y z of each bead" is no header. What names as many columns as a row has is one, and so
// is what names more than the position, lest "# x y z diameter of each bead" be read as radii.
bool comment_is_header(const Top& top) {
  if (top.commented_header.number == 0) return false;
  const Layout layout = layout_from_header(top.commented_header.text, top.first_row.text);
  return layout.names.size() == filled_cells(top.first_row.text, layout.separator).size() ||
         std::ranges::any_of(layout.names, [](const std::string& name) {
           const SphereField field = field_named(name);
           return field > SphereField::kZ && field != SphereField::kRadius && field != SphereField::kIgnored;
         });
}

// An upper bound, so that the columns need not grow by doubling.
std::size_t count_rows(LineReader& lines, std::size_t width) {
  std::size_t count = 1;
  while (lines.next()) count += lines.text().size() >= width;
  return count;
}

// Splits the row that starts at the current line. A quoted cell may run over more lines, which `joined` then
// holds.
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

}  // namespace

SphereFile read_sphere_table(LineReader& lines, double length_unit, Portion portion) {
  Top top = read_top(lines);
  if (top.header.number == 0 && comment_is_header(top)) top.header = top.commented_header;
  Layout layout = top.header.number != 0 ? layout_from_header(top.header.text, top.first_row.text)
                                         : layout_without_header(top, lines);
  if (top.units.number != 0) add_units(top.units, layout, lines);
  const std::size_t expected = count_rows(lines, layout.names.size());

  lines.go_to(top.header.number);
  SphereRows rows(lines, columns_named(layout.names, length_unit, lines), expected, portion);
  if (top.first_row.number == 0) return std::move(rows).finish();

  lines.go_to(top.first_row.number);
  std::string joined;
  Cells cells;
  do {
    if (is_empty(lines.text()) || is_comment(lines.text())) continue;
    split_row(lines, layout.separator, joined, cells);
    rows.add(cells);
  } while (lines.next());
  return std::move(rows).finish();
}

}  // namespace trundle
