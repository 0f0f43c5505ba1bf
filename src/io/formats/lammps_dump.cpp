#include "io/formats/lammps_dump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/location.hpp"
#include "io/formats/lammps_data.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {
namespace {

constexpr std::string_view kItem = "ITEM: ";

/// What a frame says before its rows.
struct Frame {
  std::optional<std::uint64_t> count;
  bool has_upright_box = false;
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

void go_to_last_frame(LineReader& lines) {
  std::uint32_t start = 0;
  while (lines.next()) {
    if (is_item(lines.text(), "TIMESTEP")) start = lines.number();
    if (is_item(lines.text(), "UNITS")) {
      advance(lines);
      check_lammps_units(trimmed(lines.text()), lines);
    }
  }
  lines.go_to(start);
}

void read_box(LineReader& lines, Frame& frame) {
  frame.has_upright_box = true;
  Cells words;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    advance(lines);
    split_words(lines.text(), words);
    const auto low = words.size() >= 2 ? parse_number(words[0]) : std::nullopt;
    const auto high = words.size() >= 2 ? parse_number(words[1]) : std::nullopt;
    if (!low || !high) lines.refuse("expected the two bounds of the box");
    frame.low[axis] = *low;
    frame.high[axis] = *high;
    frame.has_upright_box &= words.size() == 2;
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

// Gives the column called `name` its meaning, unless another has that already. False if it did not.
bool assign(Columns& columns, const std::string& name, SphereField field, double scale = 1,
            double offset = 0) {
  const auto column = std::ranges::find(columns, name, &Column::name);
  if (column == columns.end() || has_field(columns, field)) return false;
  *column = {name, field, scale, offset};
  return true;
}

// Positions are plain (x), unwrapped (xu), or fractions of the box (xs, xsu).
void assign_position(Columns& columns, std::size_t axis, const Frame& frame, double length_unit,
                     const LineReader& lines) {
  const std::string name(1, "xyz"[axis]);
  for (const char* form : {"", "u"}) assign(columns, name + form, SphereField::kX + axis, length_unit);
  const double low = length_unit * frame.low[axis], high = length_unit * frame.high[axis];
  for (const char* form : {"s", "su"}) {
    if (assign(columns, name + form, SphereField::kX + axis, high - low, low) && !frame.has_upright_box) {
      lines.refuse("scaled positions need a box without tilt; dump x y z instead");
    }
  }
}

Columns read_columns(const LineReader& lines, const Frame& frame, double length_unit) {
  Cells words;
  split_words(lines.text(), words);
  Columns columns;
  for (std::size_t i = 2; i < words.size(); ++i) columns.push_back({std::string(words[i])});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    assign_position(columns, axis, frame, length_unit, lines);
    assign(columns, std::string("v") + "xyz"[axis], SphereField::kVx + axis, length_unit);
    assign(columns, std::string("omega") + "xyz"[axis], SphereField::kWx + axis);
  }
  assign(columns, "radius", SphereField::kRadius, length_unit);
  assign(columns, "diameter", SphereField::kDiameter, length_unit);
  assign(columns, "mass", SphereField::kMass);
  assign(columns, "density", SphereField::kDensity);
  assign(columns, "id", SphereField::kId);
  assign(columns, "type", SphereField::kType);
  return columns;
}

}  // namespace

bool marks_lammps_dump(std::string_view line) { return is_item(line, "TIMESTEP"); }

SphereFile read_lammps_dump(LineReader& lines, double length_unit, Portion portion) {
  go_to_last_frame(lines);
  const Frame frame = read_frame_head(lines);
  const Columns columns = read_columns(lines, frame, length_unit);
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
  return std::move(rows).finish();
}

}  // namespace trundle
