#include <fmt/core.h>

#include <algorithm>

#include "scene/fill.hpp"
#include "scene/readers.hpp"

namespace trundle {
namespace {

std::pair<double, double> read_radius_range(const Field& field) {
  const auto radius = [](const Field& value) { return value.number(dim::kLength, Range::kPositive); };
  if (!field.is_table()) return {radius(field), radius(field)};
  const Table table = field.table({"min", "max"});
  if (radius(table.get("max")) < radius(table.get("min"))) field.refuse("'max' cannot be below 'min'");
  return {radius(table.get("min")), radius(table.get("max"))};
}

std::vector<double> draw_radii(const Table& table, double volume, Random& random) {
  // Spheres dropped at random jam at 0.38 of the space, and come near that very slowly.
  constexpr double kDensest = 0.45;
  const auto [least, most] = read_radius_range(table.get("radius"));
  const double mean_volume = kPi / 3 * (least + most) * (least * least + most * most);
  const std::optional<Field> count = table.find("count"), fraction = table.find("fraction");
  if (count.has_value() == fraction.has_value()) table.refuse("needs either 'count' or 'fraction'");
  const double wanted =
      count ? static_cast<double>(count->whole_number(kMostGrains))
            : std::round(fraction->number(dim::kNone, Range::kZeroToOne) * volume / mean_volume);
  const Field& amount = count ? *count : *fraction;
  if (wanted > kMostGrains)
    amount.refuse(fmt::format("makes {:.3g} grains; a scene may have at most {}", wanted, kMostGrains));
  if (wanted * mean_volume > kDensest * volume && wanted > 1) {
    amount.refuse(fmt::format(
        "{:.0f} grains would take {:.2g} of the region, but only about {:.0f} fit without touching; "
        "fill a taller region and let them settle",
        wanted, wanted * mean_volume / volume, 0.3 * volume / mean_volume));
  }
  std::vector<double> radii(static_cast<std::size_t>(wanted));
  for (double& radius : radii) radius = random.between(least, most);
  std::ranges::sort(radii, std::greater<>());
  return radii;
}

}  // namespace

Bounds read_bounds(const Field& field) {
  const Table table = field.table({"min", "max"});
  const Bounds bounds{table.get("min").vector(dim::kLength), table.get("max").vector(dim::kLength)};
  const Vec3 size = bounds.size();
  if (!(size.x > 0 && size.y > 0 && size.z > 0)) field.refuse("'max' must be above 'min' along every axis");
  return bounds;
}

Outlet read_outlet(const Field& field) {
  return {field.name(), read_bounds(field.table({"region"}).get("region"))};
}

SphereFile read_region(const Table& table, const Model& model, const Start& present) {
  const Bounds region = read_bounds(table.get("region"));
  Random random(model.world.seed, model.grain_sets.size());
  SphereFile spheres;
  spheres.radius = draw_radii(table, region.size().x * region.size().y * region.size().z, random);
  spheres.position = fill_region(region, spheres.radius, model, present, random);
  if (spheres.position.size() < spheres.radius.size()) {
    table.get("region").refuse(
        fmt::format("only {} of {} grains fit without touching anything; make the region larger",
                    spheres.position.size(), spheres.radius.size()));
  }
  spheres.line.assign(spheres.radius.size(), 0);
  return spheres;
}

}  // namespace trundle
