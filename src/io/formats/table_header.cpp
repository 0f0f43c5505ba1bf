#include "io/formats/table_header.hpp"

#include <fmt/core.h>

#include <map>

#include "core/location.hpp"
#include "core/suggest.hpp"
#include "core/units/quantity.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

using Aliases = std::map<std::string, SphereField>;

Aliases make_aliases() {
  Aliases aliases;
  const auto add = [&](SphereField field, std::initializer_list<std::string> names) {
    for (const std::string& name : names) aliases[name] = field;
  };
  const auto add_vector = [&](SphereField first, std::initializer_list<std::string> stems) {
    for (const std::string& stem : stems) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        add(first + axis, {stem + "xyz"[axis], "xyz"[axis] + stem});
    }
  };
  add_vector(SphereField::kX, {"", "pos", "position", "centre", "center", "coord", "coordinate", "points"});
  add_vector(SphereField::kVx, {"v", "vel", "velocity"});
  add_vector(SphereField::kWx, {"w", "omega", "spin", "angvel", "angularvelocity"});
  add(SphereField::kRadius, {"r", "rad", "radius", "radii"});
  add(SphereField::kDiameter, {"d", "dia", "diam", "diameter"});
  add(SphereField::kMass, {"m", "mass"});
  add(SphereField::kDensity, {"rho", "density"});
  add(SphereField::kId, {"id"});
  add(SphereField::kType, {"type", "typeid"});
  add(SphereField::kFixed, {"fixed"});
  add(SphereField::kMaterial, {"material"});
  return aliases;
}

const Aliases& aliases() {
  static const Aliases all = make_aliases();
  return all;
}

// The form in which names are compared: "Particle Pos_X" is "posx", and ParaView's "Points:0" is "pointsx".
std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (key.ends_with(fmt::format(":{}", axis))) key.back() = "xyz"[axis];
  }
  std::erase_if(key, [](char c) { return std::string_view(" \t_-.:").find(c) != std::string_view::npos; });
  for (const std::string_view owner : {"particle", "sphere", "grain"}) {
    if (key.starts_with(owner)) key.erase(0, owner.size());
  }
  return key;
}

SphereField field_of_key(const std::string& key) {
  const auto alias = aliases().find(key);
  return alias == aliases().end() ? SphereField::kIgnored : alias->second;
}

Dimension dimension_of(SphereField field) {
  if (field <= SphereField::kZ || field == SphereField::kRadius || field == SphereField::kDiameter)
    return dim::kLength;
  if (field <= SphereField::kVz) return dim::kSpeed;
  if (field <= SphereField::kWz) return dim::kRate;
  if (field == SphereField::kMass) return dim::kMass;
  return field == SphereField::kDensity ? dim::kDensity : dim::kNone;
}

bool is_unit_of(std::string_view text, SphereField field) {
  try {
    return parse_unit(text).dimension == dimension_of(field);
  } catch (const InputError&) {
    return false;
  }
}

struct Heading {
  std::string key;
  std::string unit;
};

// Takes "x [mm]", "x (mm)", "x_mm", "x/mm" or "x mm" apart.
Heading parse_heading(std::string_view name) {
  const std::size_t bracket = name.find_first_of("[(");
  if (bracket != std::string_view::npos && (name.ends_with(']') || name.ends_with(')'))) {
    const std::string_view unit = trimmed(name.substr(bracket + 1, name.size() - bracket - 2));
    return {key_of(name.substr(0, bracket)), std::string(unit == "-" ? "" : unit)};
  }
  constexpr std::size_t kLongestName = 60;
  Heading whole{key_of(name), ""};
  if (field_of_key(whole.key) != SphereField::kIgnored || name.size() > kLongestName) return whole;
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (name[at] != '_' && name[at] != ' ' && name[at] != '/') continue;
    Heading parts{key_of(name.substr(0, at)), std::string(trimmed(name.substr(at + 1)))};
    const SphereField field = field_of_key(parts.key);
    if (dimension_of(field) != dim::kNone && is_unit_of(parts.unit, field)) return parts;
  }
  return whole;
}

Quantity unit_of(const Column& column, const std::string& unit, const LineReader& lines) {
  // A header in capitals says nothing about its units' case, and nobody means megametres by MM.
  const bool is_in_capitals = unit.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  try {
    return parse_unit(is_in_capitals ? lower_case(unit) : unit);
  } catch (const InputError& error) {
    lines.refuse(fmt::format("column {}: {}", quoted_text(column.name), error.what()));
  }
}

double scale_of(const Column& column, const std::string& unit, double length_unit, const LineReader& lines) {
  const Dimension wanted = dimension_of(column.field);
  if (wanted == dim::kNone) return 1;
  if (unit.empty()) return wanted == dim::kLength || wanted == dim::kSpeed ? length_unit : 1;
  const Quantity given = unit_of(column, unit, lines);
  if (given.dimension != wanted) {
    lines.refuse(fmt::format("column {} must be {}, but its unit makes it {}", quoted_text(column.name),
                             describe(wanted), describe(given.dimension)));
  }
  if (given.counts_cycles) {
    lines.refuse(fmt::format("column {}: Hz could mean turns or radians a second; use rpm or rad/s",
                             quoted_text(column.name)));
  }
  return given.value;
}

// Ignoring "raduis" would lose the user's data without a word.
void refuse_slips(const Columns& columns, const LineReader& lines) {
  constexpr std::size_t kShortestSlip = 4;  // Shorter names are all near each other.
  const bool has_size =
      has_field(columns, SphereField::kRadius) || has_field(columns, SphereField::kDiameter);
  std::vector<std::string> lacking;
  for (const auto& [key, field] : aliases()) {
    const bool is_given = field == SphereField::kRadius || field == SphereField::kDiameter
                              ? has_size
                              : has_field(columns, field);
    if (!is_given && key.size() >= kShortestSlip) lacking.push_back(key);
  }
  for (const Column& column : columns) {
    if (column.field != SphereField::kIgnored) continue;
    const std::string key = parse_heading(column.name).key;
    if (key.size() < kShortestSlip || key.starts_with("other")) continue;
    const std::string meant = nearest_word(key, lacking);
    if (meant.empty()) continue;
    lines.refuse(
        fmt::format("unknown column {}; did you mean '{}'? To have it ignored, start its name with 'other'",
                    quoted_text(column.name), meant));
  }
}

}  // namespace

ColumnNames split_header(std::string_view line, char separator) {
  constexpr std::size_t kMostColumns = 1000;
  Cells cells;
  if (!split_cells(line, separator, cells) || cells.size() > kMostColumns) return {};
  ColumnNames names;
  for (const std::string_view cell : cells) {
    if (separator == kBlanks && !names.empty() && (cell.starts_with('[') || cell.starts_with('('))) {
      names.back() += cell;
    } else {
      names.emplace_back(trimmed(unquoted(cell)));
    }
  }
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

SphereField field_named(std::string_view name) { return field_of_key(parse_heading(name).key); }

Columns columns_named(const ColumnNames& names, double length_unit, const LineReader& lines) {
  Columns columns;
  for (const std::string& name : names) {
    const Heading heading = parse_heading(name);
    Column column{name, field_of_key(heading.key)};
    column.scale = scale_of(column, heading.unit, length_unit, lines);
    columns.push_back(column);
  }
  refuse_slips(columns, lines);
  return columns;
}

}  // namespace trundle
