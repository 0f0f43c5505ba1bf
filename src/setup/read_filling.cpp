// A [grains] table that fills a region.
#include <fmt/format.h>

#include <algorithm>

#include "setup/peers.hpp"
#include "setup/read_flow.hpp"
#include "setup/settling.hpp"
#include "systems/fill.hpp"

namespace trundle {
namespace {

Field amount_field(const Table& table) {
  std::vector<Field> given;
  for (const char* key : {"count", "fraction", "mass"}) {
    if (const std::optional<Field> field = table.find(key)) given.push_back(*field);
  }
  if (given.size() != 1) table.refuse("needs one of 'count', 'fraction' and 'mass'");
  return given[0];
}

std::size_t read_count(const Field& amount, const Mix& mix, double volume, std::size_t most) {
  const double wanted =
      amount.name() == "count" ? static_cast<double>(amount.whole_number(kMostGrains))
      : amount.name() == "mass"
          ? std::round(amount.number(dim::kMass, Range::kNotNegative) / mix.mean_mass())
          : std::round(amount.number(dim::kNone, Range::kZeroToOne) * volume / mix.mean_volume());
  if (!(wanted <= static_cast<double>(most)))
    amount.refuse(fmt::format("makes {:.3g} grains; this scene has room for at most {}", wanted, most));
  return static_cast<std::size_t>(wanted);
}

void check_loose_fraction(const Field& amount, const Mix& mix, std::size_t count, double volume) {
  // Equal spheres dropped at random jam at 0.38 of the space, and come near that very slowly.
  const double densest = mix.most() > 2 * mix.least() ? 0.7 : 0.45;
  const double fraction = static_cast<double>(count) * mix.mean_volume() / volume;
  if (fraction <= densest || count <= 1) return;
  amount.refuse(fmt::format(
      "{} grains would take {:.2g} of the region, but only about {:.0f} fit without touching; for a dense "
      "packing add settled = true, or fill a taller region",
      count, fraction, 0.3 * volume / mix.mean_volume()));
}

// Of each ingredient, one from each of so many equal shares of its distribution, which they then follow far
// more closely than free draws would. They descend.
std::vector<Draw> draw_grains(const Mix& mix, std::size_t count, Random& random) {
  std::vector<Draw> draws(count);
  const double mass = static_cast<double>(count) * mix.mean_mass();
  double due = 0;
  std::size_t first = 0;
  for (std::uint16_t k = 0; k < static_cast<std::uint16_t>(mix.ingredients.size()); ++k) {
    const Ingredient& own = mix.ingredients[k];
    due += mass * own.share / own.mean_mass();
    const auto end = static_cast<std::size_t>(std::llround(due));
    for (std::size_t i = 0; i < end - first; ++i) {
      const double share = (static_cast<double>(i) + random.between(0, 1)) / static_cast<double>(end - first);
      draws[end - 1 - i] = {own.sizes.quantile(share), k};
    }
    first = end;
  }
  if (mix.ingredients.size() > 1) std::ranges::stable_sort(draws, std::greater<>(), &Draw::radius);
  return draws;
}

}  // namespace

SphereFile read_filling(const Table& table, const Model& model, InputFiles& files, const Start& present,
                        std::optional<std::uint32_t> clump_shape, std::size_t most, Peers* peers) {
  const Region region = read_region(table.get("region"), model, files);
  const Mix mix = read_mix(table, model, files, clump_shape);
  const Field amount = amount_field(table);
  const std::size_t count = read_count(amount, mix, region.volume(), most);
  const bool is_settled = table.flag_or("settled", false);
  if (!is_settled) check_loose_fraction(amount, mix, count, region.volume());
  const Random seeded(model.world.seed, model.grain_sets.size());
  const auto fill = [&](const Particles& obstacles) {
    Random random = seeded;
    const Present there{0, present.bodies, obstacles};
    SphereFile spheres{.count = count};
    if (is_settled) {
      const std::vector<Draw> draws = draw_grains(mix, count, random);
      spheres.radius = radii_of(draws);
      for (const Grain& grain :
           settle({region, mix, draws, clump_shape, amount.origin()}, model, there, random)) {
        spheres.position.push_back(grain.position);
        if (clump_shape) spheres.rotation.push_back(grain.rotation);
      }
    } else {
      spheres.radius = radii_of(draw_grains(mix, count, random));
      spheres.position = fill_region(region, spheres.radius, model, there, random);
    }
    if (spheres.position.size() < count) {
      table.get("region").refuse(fmt::format(
          "only {} of {} grains fit without touching anything; make the region larger, or add settled = true",
          spheres.position.size(), count));
    }
    spheres.line.assign(count, 0);
    return spheres;
  };
  SphereFile spheres = peers != nullptr ? peers->fill(model.world.cell, region.bounds(), present.grains,
                                                      peers->portion(), fill)
                                        : fill(present.grains);
  spheres.material.assign(spheres.position.size(), mix.ingredients[0].material);
  if (mix.ingredients.size() > 1) {
    // Each process draws them again, to find the materials of those that it has been given.
    Random random = seeded;
    const std::vector<Draw> draws = draw_grains(mix, count, random);
    for (std::size_t i = 0; i < spheres.material.size(); ++i)
      spheres.material[i] =
          mix.ingredients[draws[spheres.row.empty() ? i : spheres.row[i]].ingredient].material;
  }
  if (const auto velocity = table.find("velocity"))
    spheres.velocity.assign(spheres.position.size(), velocity->vector(dim::kSpeed));
  return spheres;
}

}  // namespace trundle
