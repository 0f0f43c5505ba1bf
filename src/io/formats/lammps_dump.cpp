#include "io/formats/lammps_dump.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/location.hpp"
#include "io/formats/lammps_data.hpp"
#include "io/formats/lammps_units.hpp"
#include "io/formats/sphere_rows.hpp"
#include "io/formats/table_header.hpp"

namespace trundle {
namespace {

constexpr std::string_view kItem = "ITEM: ";

/// What a frame says before its rows.
struct Frame {
  std::optional<std::uint64_t> count;
  bool has_box = false;
  Vec3 low{}, high{};
};

bool is_item(std::string_view line, std::string_view name) {
  line = trimmed(line);
  return line.starts_with(kItem) && line.substr(kItem.size()).starts_with(name);
}

void advance(LineReader& lines) {
  do {
    if (!lines.next()) lines.refuse("the last frame is not complete; is the file cut off?");
  } while (trimmed(lines.text()).empty());
}

// Returns that frame's first row.
std::string go_to_last_frame(LineReader& lines, LammpsUnits& units) {
  std::uint32_t start = 0;
  std::string first_row;
  for (bool wants_row = false; lines.next();) {
    if (wants_row) first_row = lines.text();
    wants_row = is_item(lines.text(), "ATOMS") || (wants_row && trimmed(first_row).empty());
    if (is_item(lines.text(), "TIMESTEP")) start = lines.number();
    if (is_item(lines.text(), "UNITS")) {
      advance(lines);
      units.declare(trimmed(lines.text()), lines);
    }
  }
  lines.go_to(start);
  return first_row;
}

// An axis has its two bounds and perhaps a tilt, or else an edge of the box and a part of its origin.
void read_box(LineReader& lines, Frame& frame) {
  const bool has_edges = is_item(lines.text(), "BOX BOUNDS abc");
  frame.has_box = true;
  Cells words;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    advance(lines);
    split_words(lines.text(), words);
    if (has_edges ? words.size() != 4 : words.size() < 2) lines.refuse("expected the bounds of the box");
    const auto low = parse_number(words[has_edges ? 3 : 0]), high = parse_number(words[has_edges ? axis : 1]);
    if (!low || !high) lines.refuse("expected the bounds of the box");
    frame.low[axis] = *low;
    frame.high[axis] = has_edges ? *low + *high : *high;
    refuse_tilt(has_edges ? Cells{words[(axis + 1) % 3], words[(axis + 2) % 3]}
                          : Cells(words.begin() + 2, words.end()),
                lines);
  }
}

// Ends at the line that names the columns.
Frame read_frame_head(LineReader& lines) {
  Frame frame;
  for (advance(lines); !is_item(lines.text(), "ATOMS"); advance(lines)) {
    if (is_item(lines.text(), "ENTRIES")) lines.refuse("this is a dump of contacts or bonds, not of spheres");
    if (is_item(lines.text(), "BOX BOUNDS")) read_box(lines, frame);
    if (is_item(lines.text(), "NUMBER OF ATOMS")) {
      advance(lines);
      frame.count = parse_whole_number(trimmed(lines.text()));
      if (!frame.count) lines.refuse(fmt::format("{} is not a number of atoms", quoted_text(lines.text())));
    }
  }
  if (!frame.count) lines.refuse("the frame lacks 'ITEM: NUMBER OF ATOMS'");
  return frame;
}

// Gives a column of the same name this meaning, unless another has that already. False if it did not.
bool assign(Columns& columns, const Column& meaning) {
  const auto column = std::ranges::find(columns, meaning.name, &Column::name);
  if (column == columns.end() || has_field(columns, meaning.field)) return false;
  *column = meaning;
  return true;
}

// Positions are plain (x), unwrapped (xu), or fractions of the box (xs, xsu).
void assign_position(Columns& columns, std::size_t axis, const Frame& frame, const LammpsUnits& units,
                     const LineReader& lines) {
  const std::string name(1, "xyz"[axis]);
  const SphereField field = SphereField::kX + axis;
  const double unit = units.column(name, field, lines).scale;
  for (const char* form : {"", "u"}) assign(columns, {name + form, field, unit});
  const double low = unit * frame.low[axis], high = unit * frame.high[axis];
  for (const char* form : {"s", "su"}) {
    if (assign(columns, {name + form, field, high - low, low}) && !frame.has_box)
      lines.refuse("scaled positions need 'ITEM: BOX BOUNDS'");
  }
}

// What computes and variables put out is named as in c_diameter, and may stand for an attribute too.
SphereField field_in_dump(const std::string& name, bool with_prefix) {
  constexpr std::array<std::string_view, 4> kQuaternion{"quatw", "quati", "quatj", "quatk"};
  if (const auto* part = std::ranges::find(kQuaternion, name); part != kQuaternion.end())
    return SphereField::kQw + (part - kQuaternion.begin());
  const bool has_prefix = name.size() > 2 && name[1] == '_';
  if (has_prefix != with_prefix) return SphereField::kIgnored;
  const std::string stem = has_prefix ? name.substr(2) : name;
  const bool is_telling = stem == "radius" || stem == "diameter";
  return !has_prefix || is_telling ? field_named(stem) : SphereField::kIgnored;
}

void refuse_other_bodies(const Columns& columns, const LineReader& lines) {
  for (const Column& column : columns) {
    if (column.name == "shapex" || column.name == "blockiness1" || column.name == "c_shape[1]")
      lines.refuse(
          fmt::format("column {} gives a shape, but only spheres can be read", quoted_text(column.name)));
    if (column.name == "angmomx" && !has_field(columns, SphereField::kWx))
      lines.refuse("spin cannot be read from 'angmomx'; dump omegax, omegay and omegaz");
  }
}

Columns read_columns(const LineReader& lines, const Frame& frame, const LammpsUnits& units,
                     std::string_view first_row) {
  Cells words, row;
  split_words(lines.text(), words);
  split_words(first_row, row);
  Columns columns;
  for (std::size_t i = 2; i < words.size(); ++i) columns.push_back({std::string(words[i])});
  for (std::size_t axis = 0; axis < 3; ++axis) assign_position(columns, axis, frame, units, lines);
  for (const bool with_prefix : {false, true}) {
    if (with_prefix &&
        (has_field(columns, SphereField::kRadius) || has_field(columns, SphereField::kDiameter)))
      break;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const SphereField field = field_in_dump(columns[i].name, with_prefix);
      // A dump does not say which numbers its type labels stand for.
      const bool is_label = field == SphereField::kType && i < row.size() && !parse_number(row[i]);
      if (field != SphereField::kIgnored && !is_label)
        assign(columns, units.column(columns[i].name, field, lines));
    }
  }
  refuse_other_bodies(columns, lines);
  return columns;
}

}  // namespace

bool marks_lammps_dump(std::string_view line) { return is_item(line, "TIMESTEP"); }

SphereFile read_lammps_dump(LineReader& lines, double length_unit, Portion portion) {
  LammpsUnits units(length_unit);
  const std::string first_row = go_to_last_frame(lines, units);
  const Frame frame = read_frame_head(lines);
  const Columns columns = read_columns(lines, frame, units, first_row);
  check_sphere_count(lines, *frame.count, columns.size());
  SphereRows rows(lines, columns, *frame.count, portion);
  std::uint64_t done = 0;
  for (Cells words; lines.next();) {
    split_words(lines.text(), words);
    if (words.empty()) continue;
    if (done++ == *frame.count) {
      lines.refuse(
          fmt::format("more follows the {} atoms of the last frame; is the file cut off?", *frame.count));
    }
    rows.add(words);
  }
  if (done < *frame.count) {
    lines.refuse(
        fmt::format("the last frame ends after {} of {} atoms; is the file cut off?", done, *frame.count));
  }
  SphereFile spheres = std::move(rows).finish();
  units.confirm(spheres, lines);
  return spheres;
}

}  // namespace trundle
