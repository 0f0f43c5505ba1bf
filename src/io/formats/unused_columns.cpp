#include "io/formats/unused_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/location.hpp"
#include "core/suggest.hpp"
#include "io/formats/table_header.hpp"
#include "io/formats/table_notes.hpp"

namespace trundle {
namespace {

constexpr std::string_view kHowToIgnore = "To have it ignored, start its name with 'other'";

bool lacks(const Columns& columns, SphereField field) {
  if (field != SphereField::kRadius && field != SphereField::kDiameter) return !has_field(columns, field);
  return !has_field(columns, SphereField::kRadius) && !has_field(columns, SphereField::kDiameter);
}

bool holds_any(std::string_view key, const std::vector<std::string_view>& parts) {
  return std::ranges::any_of(parts, [key](std::string_view part) { return key.find(part) != key.npos; });
}

std::string slip_for(const std::string& key, const Columns& columns) {
  constexpr std::size_t kShortestSlip = 4;  // Shorter names are all near each other.
  if (key.size() < kShortestSlip) return {};
  std::vector<std::string> lacking;
  for (const auto& [name, field] : usual_column_names()) {
    if (lacks(columns, field) && name.size() >= kShortestSlip) lacking.push_back(name);
  }
  return nearest_word(key, lacking);
}

struct Hint {
  SphereField field;
  std::string_view usual_names;
  std::vector<std::string_view> parts;  ///< Of a name that suggests the field.
};

// The usual names of what a column seems to hold and the table lacks, or nothing.
std::string_view hinted_names(const Column& column, const Heading& heading, const Columns& columns) {
  static const std::vector<Hint> hints{
      {SphereField::kWx,
       "wx, wy and wz",
       {"angular", "angvel", "angmom", "omega", "spin", "rotvel", "rotational"}},
      {SphereField::kVx, "vx, vy and vz", {"veloc", "speed", "momentum"}},
      {SphereField::kRadius, "radius or diameter", {"radius", "radii", "diam", "size", "volume"}},
      {SphereField::kMass, "mass", {"mass", "weight"}},
      {SphereField::kDensity, "density", {"density"}}};
  const std::optional<Quantity> unit = written_unit(heading.unit);
  const SphereField first_word = field_named(column.name.substr(0, column.name.find_first_of(" _/#[(")));
  for (const Hint& hint : hints) {
    const bool by_unit = unit && unit->dimension == dimension_of(hint.field);
    const bool by_first_word = first_word == hint.field ||
                               (hint.field == SphereField::kRadius && first_word == SphereField::kDiameter);
    if (!by_unit && !by_first_word && !holds_any(heading.key, hint.parts)) continue;
    const bool weighs = hint.field == SphereField::kMass || hint.field == SphereField::kDensity;
    const bool has_weight = !lacks(columns, SphereField::kMass) || !lacks(columns, SphereField::kDensity);
    return lacks(columns, hint.field) && !(weighs && has_weight) ? hint.usual_names : "";
  }
  return {};
}

// A vector under a name that is not known, in whatever language, is most often the velocity.
bool may_be_velocity(const Columns& columns, std::size_t first, const std::string& key) {
  const auto is_unused = [](const Column& column) { return column.field == SphereField::kIgnored; };
  if (!lacks(columns, SphereField::kVx) || first + 3 > columns.size() ||
      !std::all_of(&columns[first], &columns[first] + 3, is_unused) ||
      !name_components(columns[first].name, columns[first + 1].name, columns[first + 2].name)) {
    return false;
  }
  constexpr std::array<std::string_view, 8> kOtherLetters{"fx", "f0", "f1", "tx", "tqx", "ax", "nx", "ix"};
  return std::ranges::count(kOtherLetters, key) == 0 &&
         !holds_any(key, {"force", "torque", "moment", "accel", "normal", "disp", "stress", "colo", "rgb",
                          "image", "pos", "point", "coord", "orient", "quat", "euler", "note", "label"});
}

}  // namespace

void refuse_unused_columns(const Columns& columns, const LineReader& lines) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].field != SphereField::kIgnored) continue;
    const Heading heading = parse_heading(columns[i].name);
    const std::string name = quoted_text(columns[i].name);
    if (heading.key.starts_with("other")) continue;
    if (const std::string meant = slip_for(heading.key, columns); !meant.empty())
      lines.refuse(fmt::format("unknown column {}; did you mean '{}'? {}", name, meant, kHowToIgnore));
    if (heading.key == "unit" || heading.key == "units")
      lines.refuse(
          fmt::format("column {}: give units in the header, as in 'x [mm]'. {}", name, kHowToIgnore));
    if (heading.key == "clumpid")
      lines.refuse(
          fmt::format("column {} joins spheres, but a table holds loose ones. {}", name, kHowToIgnore));
    if (lacks(columns, SphereField::kX)) continue;  // Which has a message of its own.
    std::string_view usual = hinted_names(columns[i], heading, columns);
    if (usual.empty() && may_be_velocity(columns, i, heading.key)) usual = "vx, vy and vz";
    if (!usual.empty()) {
      lines.refuse(fmt::format("unknown column {}, in a table without {}; to have it used, rename it so. {}",
                               name, usual, kHowToIgnore));
    }
  }
}

}  // namespace trundle
