#include "io/formats/sphere_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "core/location.hpp"
#include "io/formats/row_labels.hpp"
#include "io/formats/sphere_rows.hpp"
#include "io/formats/table_header.hpp"
#include "io/formats/table_notes.hpp"
#include "io/formats/unused_columns.hpp"

namespace trundle {
namespace {

constexpr std::uint32_t kMostLinesAboveRows = 1000;

/// The lines that decide how a table is read.
struct Top {
  TableLine header;
  TableLine commented_header;
  TableLine units;  ///< A second row of the header, with a unit under each name.
  TableLine last_title;
  TableLine first_row;
  std::vector<TableLine> notes;  ///< All titles and comments.
};

struct Layout {
  ColumnNames names;
  char separator = kBlanks;
};

// "x y z r" from "# x y z r", "# Columns: x y z r" or YADE's "#format x_y_z_r".
std::string comment_body(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("#%/ \t"), line.size()));
  if (constexpr std::string_view kYade = "format ";
      line.starts_with(kYade) && line.find("x_y_z") != line.npos) {
    std::string names(line.substr(kYade.size()));
    std::ranges::replace(names, '_', ' ');
    const std::size_t material = names.find("matId");
    return material == std::string::npos ? names : names.replace(material, std::strlen("matId"), "type");
  }
  const std::size_t label = line.find(": ");
  return std::string(label == std::string_view::npos ? line : line.substr(label + 2));
}

std::size_t count_known(const ColumnNames& names) {
  return names.size() - std::ranges::count(fields_named(names), SphereField::kIgnored);
}

char separator_of_header(std::string_view header) {
  return std::ranges::max(kSeparators, {},
                          [header](char separator) { return count_known(split_header(header, separator)); });
}

ColumnNames names_in(std::string_view header) { return split_header(header, separator_of_header(header)); }

// Two coordinates are enough, so that a slip in the third is reported as one.
bool looks_like_header(std::string_view line) {
  const auto is_coordinate = [](SphereField field) { return field <= SphereField::kZ; };
  return std::ranges::count_if(fields_named(names_in(line)), is_coordinate) >= 2;
}

// Of two lines that look like headers, the first was a title.
Top read_top(LineReader& lines) {
  Top top;
  while (top.first_row.number == 0 && lines.next()) {
    if (lines.number() > kMostLinesAboveRows) {
      lines.refuse(fmt::format("no row of numbers in the first {} lines; is this a sphere file?",
                               kMostLinesAboveRows));
    }
    const TableLine line{std::string(lines.text()), lines.number()};
    if (is_empty(line.text)) continue;
    const bool is_under_header = top.header.number != 0 || top.commented_header.number != 0;
    if (is_under_header && may_be_labelled_row(line.text)) {
      top.first_row = {std::string(trimmed(line.text).substr(1)), line.number};
    } else if (is_comment(line.text)) {
      const std::string body = comment_body(line.text);
      if (looks_like_header(body)) top.commented_header = {body, line.number};
      top.notes.push_back(line);
    } else if (looks_like_header(line.text) && !looks_like_row(line.text)) {
      if (top.header.number != 0) top.notes.push_back(top.header);
      top.header = line;
      if (const std::size_t comment = line.text.find(" #"); comment != std::string::npos)
        top.notes.push_back({line.text.substr(comment), line.number});
    } else if (top.header.number == 0 && looks_like_row(line.text)) {
      top.first_row = line;
    } else if (top.header.number == 0) {
      top.last_title = top.notes.emplace_back(line);
    } else if (Cells cells; !split_cells(line.text, separator_of_header(top.header.text), cells)) {
      top.first_row.number = line.number;  // A quoted cell runs on, so this line is only part of the row.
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

void add_units(const TableLine& row, Layout& layout, const LineReader& lines) {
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

// Without a header the columns are x y z radius, so a note that says otherwise must not be passed over.
void refuse_other_columns(const TableLine& note, std::size_t width, const LineReader& lines) {
  const std::string body = comment_body(note.text);
  bool differs = width == 4 && speaks_of_diameters(note.text);
  for (const char separator : kSeparators) {
    const ColumnNames names = split_header(body, separator);
    if (width != 4 || names.size() < 3 || names.size() > 4) continue;
    const bool starts_with_vector = name_components(names[0], names[1], names[2]);
    // R writes no name above the numbers of the rows.
    if (names.size() == 3) differs |= starts_with_vector && !is_comment(note.text);
    if (names.size() == 4) {
      differs |= starts_with_vector ? field_named(names[3]) != SphereField::kRadius
                                    : name_components(names[1], names[2], names[3]);
    }
  }
  if (!differs) return;
  lines.refuse_at(note.number,
                  fmt::format("{} suggests other columns than 'x y z radius'; add a header that names them, "
                              "such as 'x y z diameter'",
                              quoted_text(note.text)));
}

// Leaves the reader on the second row, if there is one.
void refuse_numbered_columns(const TableLine& first, char separator, LineReader& lines) {
  while (lines.next() && (is_empty(lines.text()) || is_comment(lines.text()))) continue;
  refuse_column_numbers(filled_cells(first.text, separator), filled_cells(lines.text(), separator),
                        first.number, lines);
}

Layout layout_without_header(const Top& top, LineReader& lines) {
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
  refuse_numbered_columns(top.first_row, separator, lines);
  if (width != 3 && width != 4) {
    lines.refuse_at(
        top.first_row.number,
        fmt::format("a table without a header has the columns 'x y z radius', but this row has {} "
                    "values; add a header that names the columns",
                    width));
  }
  for (const TableLine& note : top.notes) refuse_other_columns(note, width, lines);
  ColumnNames names{"x", "y", "z", "radius"};
  names.resize(width);
  return {names, separator};
}

// Prose such as "# x y z of each bead" is no header. What names as many columns as a row has is one. So is
// what has only names, or others than x y z radius, lest "# x y z diameter of each bead" be read as radii.
bool comment_is_header(const Top& top) {
  if (top.commented_header.number == 0) return false;
  const Layout layout = layout_from_header(top.commented_header.text, top.first_row.text);
  std::vector<SphereField> known = fields_named(layout.names);
  constexpr std::array kPlain{SphereField::kX, SphereField::kY, SphereField::kZ, SphereField::kRadius};
  return layout.names.size() == filled_cells(top.first_row.text, layout.separator).size() ||
         std::erase(known, SphereField::kIgnored) == 0 ||
         std::ranges::mismatch(known, kPlain).in1 != known.end();
}

// An upper bound, so that the columns need not grow by doubling.
std::size_t count_rows(LineReader& lines, std::size_t width) {
  std::size_t count = 2;  // Those that have been passed.
  while (lines.next()) count += lines.text().size() >= width;
  return count;
}

}  // namespace

SphereFile read_sphere_table(LineReader& lines, std::optional<double> length_unit, Portion portion) {
  Top top = read_top(lines);
  if (top.header.number == 0 && comment_is_header(top)) top.header = top.commented_header;
  Layout layout = top.header.number != 0 ? layout_from_header(top.header.text, top.first_row.text)
                                         : layout_without_header(top, lines);
  if (top.units.number != 0) add_units(top.units, layout, lines);
  const std::size_t expected = count_rows(lines, layout.names.size());

  lines.go_to(top.header.number);
  const NamedColumns named = columns_named(layout.names, length_unit, lines);
  refuse_unused_columns(named.columns, lines);
  SphereRows rows(lines, named.columns, expected, portion);
  const auto check_note = [&](const TableLine& note) {
    for (const Quantity& unit : named.assumed_units) refuse_other_units(note, unit, lines);
  };
  std::ranges::for_each(top.notes, check_note);
  if (top.first_row.number == 0) return std::move(rows).finish();

  lines.go_to(top.first_row.number);
  RowLabels labels(named.columns, layout.separator, lines);
  std::string joined;
  Cells cells;
  do {
    if (is_empty(lines.text())) continue;
    if (!is_comment(lines.text())) {
      split_row(lines, layout.separator, joined, cells);
      if (labels.admit(cells)) rows.add(cells);
    } else if (labels.split_marked_row(cells)) {
      rows.add(cells);
    } else {
      check_note({std::string(lines.text()), lines.number()});
    }
  } while (lines.next());
  labels.check();
  return std::move(rows).finish();
}

}  // namespace trundle
