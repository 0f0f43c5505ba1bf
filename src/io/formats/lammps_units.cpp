#include "io/formats/lammps_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/location.hpp"

namespace trundle {
namespace {

struct UnitStyle {
  std::string_view name;
  double length, mass, time, density;
};

constexpr UnitStyle kCgs{"cgs", 1e-2, 1e-3, 1, 1e3};
constexpr std::array kScaledStyles{kCgs, UnitStyle{"micro", 1e-6, 1e-15, 1e-6, 1e3},
                                   UnitStyle{"nano", 1e-9, 1e-21, 1e-9, 1e6}};

std::string how_to_declare(std::string_view style) {
  return fmt::format(
      "declare the units as {0}, or as si for kilograms and seconds: end a data file's first line with "
      "'units = {0}', or start a dump with the lines 'ITEM: UNITS' and '{0}'",
      style);
}

}  // namespace

LammpsUnits::LammpsUnits(double length_unit) : scene_length_(length_unit), length_(length_unit) {
  if (length_unit != kCgs.length) return;
  mass_ = kCgs.mass;
  density_ = kCgs.density;
}

bool LammpsUnits::is_style(std::string_view word) {
  constexpr std::array<std::string_view, 8> kStyles{"si",   "lj",   "cgs",   "micro",
                                                    "nano", "real", "metal", "electron"};
  return std::ranges::count(kStyles, word) > 0;
}

void LammpsUnits::declare(std::string_view style, const LineReader& lines) {
  UnitStyle units{style, scene_length_, 1, 1, 1};
  if (style != "si" && style != "lj") {
    const auto* found = std::ranges::find(kScaledStyles, style, &UnitStyle::name);
    if (found == kScaledStyles.end()) {
      lines.refuse(fmt::format("the file is in the LAMMPS units {}; write it in si, cgs, micro, nano or lj",
                               quoted_text(style)));
    }
    if (scene_length_ != 1 && scene_length_ != found->length) {
      lines.refuse(fmt::format(
          "the file is in the LAMMPS units {}, which the scene's 'unit' contradicts; remove that key",
          quoted_text(style)));
    }
    units = *found;
  }
  length_ = units.length;
  mass_ = units.mass;
  time_ = units.time;
  density_ = units.density;
  is_declared_ = true;
}

Column LammpsUnits::column(std::string name, SphereField field, const LineReader& lines) const {
  const Dimension dimension = dimension_of(field);
  if (dimension == dim::kNone) return {std::move(name), field};
  if (dimension == dim::kLength) return {std::move(name), field, length_};
  // These styles have their own times too, and nothing in the numbers could confirm those.
  const auto* style = std::ranges::find(kScaledStyles, length_, &UnitStyle::length);
  if (!is_declared_ && style != kScaledStyles.end() && style->time != 1)
    lines.refuse(
        fmt::format("the unit of {} is in doubt; {}", quoted_text(name), how_to_declare(style->name)));
  const double scale = dimension == dim::kSpeed  ? length_ / time_
                       : dimension == dim::kRate ? 1 / time_
                       : dimension == dim::kMass ? mass_
                                                 : density_;
  return {std::move(name), field, scale};
}

void LammpsUnits::confirm(const SphereFile& spheres, const LineReader& lines) const {
  // From cork to osmium. Kilograms that are taken for grams fall outside.
  constexpr double kLightest = 100, kDensest = 25'000;
  if (is_declared_ || length_ != kCgs.length) return;
  const bool has_mass = !spheres.mass.empty() && !spheres.radius.empty();
  for (std::size_t i = 0; i < (has_mass ? spheres.mass.size() : spheres.density.size()); ++i) {
    if (has_mass && spheres.radius[i] == 0) continue;
    const double density =
        has_mass ? spheres.mass[i] / (4 * kPi / 3 * std::pow(spheres.radius[i], 3)) : spheres.density[i];
    if (density >= kLightest && density <= kDensest) continue;
    lines.refuse_at(
        spheres.line[i],
        fmt::format("lengths in cm suggest the units cgs, in which this sphere has a density of {}; {}",
                    si_text(density, dim::kDensity), how_to_declare(kCgs.name)));
  }
}

}  // namespace trundle
