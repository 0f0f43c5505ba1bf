#include "io/formats/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/location.hpp"
#include "io/formats/table_notes.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

using Aliases = std::map<std::string, SphereField>;

void add_aliases(Aliases& aliases, SphereField field, std::initializer_list<std::string> names) {
  for (const std::string& name : names) aliases[name] = field;
}

void add_vector_aliases(Aliases& aliases, SphereField first, std::initializer_list<std::string> stems) {
  for (const std::string& stem : stems) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      add_aliases(aliases, first + axis, {stem + "xyz"[axis], "xyz"[axis] + stem});
  }
}

Aliases make_usual_names() {
  Aliases all;
  add_vector_aliases(all, SphereField::kX,
                     {"", "pos", "position", "centre", "center", "coord", "coordinate", "points"});
  add_vector_aliases(all, SphereField::kVx, {"v", "vel", "velocity"});
  add_vector_aliases(all, SphereField::kWx, {"w", "omega", "spin", "angvel", "angularvelocity"});
  for (std::size_t part = 0; part < 4; ++part) all[{'q', "wxyz"[part]}] = SphereField::kQw + part;
  add_aliases(all, SphereField::kRadius, {"r", "rad", "radius", "radii"});
  add_aliases(all, SphereField::kDiameter, {"d", "dia", "diam", "diameter"});
  add_aliases(all, SphereField::kMass, {"m", "mass"});
  add_aliases(all, SphereField::kDensity, {"rho", "density"});
  add_aliases(all, SphereField::kId, {"id"});
  add_aliases(all, SphereField::kType, {"type", "typeid"});
  add_aliases(all, SphereField::kFixed, {"fixed"});
  add_aliases(all, SphereField::kMaterial, {"material"});
  return all;
}

// Beside the usual names these mean something else: px is then a momentum, and u an energy.
const Aliases& rarer_names() {
  static const Aliases names = [] {
    Aliases all;
    add_vector_aliases(
        all, SphereField::kX,
        {"p", "c", "loc", "location", "centroid", "point", "positions", "coords", "coordinates"});
    add_vector_aliases(
        all, SphereField::kVx,
        {"u", "velo", "velocities", "speed", "linvel", "linearvelocity", "translationalvelocity"});
    add_vector_aliases(all, SphereField::kWx, {"angularvel", "rotvel", "rotationalvelocity"});
    for (std::size_t axis = 0; axis < 3; ++axis) all[{"uvw"[axis]}] = SphereField::kVx + axis;
    return all;
  }();
  return names;
}

SphereField field_in(const Aliases& aliases, const std::string& key) {
  const auto alias = aliases.find(key);
  return alias == aliases.end() ? SphereField::kIgnored : alias->second;
}

SphereField possible_field(const std::string& key) {
  return std::min(field_in(usual_column_names(), key), field_in(rarer_names(), key));
}

std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  const bool ends_in_axis = key.size() > 2 && key.back() >= '0' && key.back() <= '2' &&
                            (key[key.size() - 2] == ':' || key[key.size() - 2] == '_');
  std::erase_if(key, [](char c) { return std::string_view(" \t_-.:").find(c) != std::string_view::npos; });
  for (const std::string_view owner : {"particle", "sphere", "grain"}) {
    if (key.starts_with(owner)) key.erase(0, owner.size());
  }
  if (!ends_in_axis) return key;
  // ParaView writes "Points:0" or "Points_0".
  const std::string with_axis = key.substr(0, key.size() - 1) + "xyz"[key.back() - '0'];
  return possible_field(with_axis) <= SphereField::kWz ? with_axis : key;
}

double scale_of(const Column& column, const std::string& unit, const LineReader& lines) {
  std::optional<Quantity> given = written_unit(unit);
  try {
    if (!given) given = parse_unit(unit);
  } catch (const InputError& error) {
    lines.refuse(fmt::format("column {}: {}", quoted_text(column.name), error.what()));
  }
  const Dimension wanted = dimension_of(column.field);
  if (given->dimension != wanted) {
    lines.refuse(fmt::format("column {} must be {}, but its unit makes it {}", quoted_text(column.name),
                             describe(wanted), describe(given->dimension)));
  }
  if (given->counts_cycles) {
    lines.refuse(fmt::format("column {}: Hz could mean turns or radians a second; use rpm or rad/s",
                             quoted_text(column.name)));
  }
  return given->value;
}

bool follows_length_unit(Dimension dimension) {
  return dimension == dim::kLength || dimension == dim::kSpeed;
}

// Beside "x [mm]", a bare "radius" may be in millimetres or in metres, unless the scene says which.
void refuse_doubtful_units(const Columns& bare, const Columns& labelled, bool scene_has_unit,
                           const LineReader& lines) {
  for (const Column& column : bare) {
    const Dimension dimension = dimension_of(column.field);
    if (follows_length_unit(dimension) && scene_has_unit) continue;
    for (const Column& other : labelled) {
      const Dimension others = dimension_of(other.field);
      const bool is_related = others == dimension || (dimension == dim::kSpeed && others == dim::kLength);
      if (!is_related || is_same_size(other.scale, column.scale)) continue;
      lines.refuse(fmt::format("column {} has a unit, but {} has none; give it one too{}",
                               quoted_text(other.name), quoted_text(column.name),
                               follows_length_unit(dimension) ? ", or set 'unit' in the scene" : ""));
    }
  }
}

}  // namespace

const Aliases& usual_column_names() {
  static const Aliases all = make_usual_names();
  return all;
}

Heading parse_heading(std::string_view name) {
  const std::size_t bracket = name.find_first_of("[(");
  if (bracket != std::string_view::npos && (name.ends_with(']') || name.ends_with(')'))) {
    const std::string_view unit = trimmed(name.substr(bracket + 1, name.size() - bracket - 2));
    return {key_of(name.substr(0, bracket)), std::string(unit == "-" ? "" : unit)};
  }
  constexpr std::size_t kLongestName = 60;
  Heading whole{key_of(name), ""};
  if (possible_field(whole.key) != SphereField::kIgnored || name.size() > kLongestName) return whole;
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (name[at] != '_' && name[at] != ' ' && name[at] != '/') continue;
    Heading parts{key_of(name.substr(0, at)), std::string(trimmed(name.substr(at + 1)))};
    const Dimension dimension = dimension_of(possible_field(parts.key));
    if (dimension == dim::kNone) continue;
    if (parts.unit.starts_with("in ")) parts.unit.erase(0, 3);
    if (const std::optional<Quantity> unit = written_unit(parts.unit); unit && unit->dimension == dimension)
      return parts;
  }
  return whole;
}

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

SphereField field_named(std::string_view name) {
  return field_in(usual_column_names(), parse_heading(name).key);
}

std::vector<SphereField> fields_named(const ColumnNames& names) {
  std::vector<SphereField> fields, rarer;
  for (const std::string& name : names) {
    const std::string key = parse_heading(name).key;
    fields.push_back(field_in(usual_column_names(), key));
    rarer.push_back(field_in(rarer_names(), key));
  }
  for (const SphereField first : {SphereField::kX, SphereField::kVx, SphereField::kWx}) {
    const auto is_component = [first](SphereField field) { return field >= first && field < first + 3; };
    if (std::ranges::any_of(fields, is_component) || std::ranges::count_if(rarer, is_component) < 2) continue;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (is_component(rarer[i])) fields[i] = rarer[i];
    }
  }
  return fields;
}

bool name_components(std::string_view first, std::string_view second, std::string_view third) {
  if (first.size() != second.size() || first.size() != third.size() || first == second) return false;
  const std::size_t at = std::ranges::mismatch(first, second).in1 - first.begin();
  std::string next(first);
  ++next[at];
  if (next != second) return false;
  ++next[at];
  return next == third;
}

NamedColumns columns_named(const ColumnNames& names, std::optional<double> length_unit,
                           const LineReader& lines) {
  const std::vector<SphereField> fields = fields_named(names);
  NamedColumns named;
  Columns bare, labelled;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Column& column = named.columns.emplace_back(Column{names[i], fields[i]});
    const Dimension dimension = dimension_of(column.field);
    if (dimension == dim::kNone) continue;
    if (const std::string unit = parse_heading(column.name).unit; !unit.empty()) {
      column.scale = scale_of(column, unit, lines);
      labelled.push_back(column);
      continue;
    }
    if (follows_length_unit(dimension)) column.scale = length_unit.value_or(1);
    bare.push_back(column);
    if (std::ranges::count(named.assumed_units, dimension, &Quantity::dimension) == 0)
      named.assumed_units.push_back({column.scale, dimension});
  }
  refuse_doubtful_units(bare, labelled, length_unit.has_value(), lines);
  return named;
}

}  // namespace trundle
