#include <fmt/core.h>

#include "setup/clump_grains.hpp"
#include "setup/peers.hpp"
#include "setup/read_flow.hpp"
#include "systems/closed_meshes.hpp"
#include "systems/fill.hpp"

namespace trundle {
namespace {

// A source's grains are numbered from a multiple of this, so that an id tells where its grain came from.
constexpr std::uint64_t kIdsOfSource = 1'000'000'000;

Bounds read_bounds(const Table& table) {
  const Bounds bounds{table.get("min").vector(dim::kLength), table.get("max").vector(dim::kLength)};
  const Vec3 size = bounds.size();
  if (!(size.x > 0 && size.y > 0 && size.z > 0)) table.refuse("'max' must be above 'min' along every axis");
  return bounds;
}

std::size_t read_count(const Table& table, const Sizes& sizes, double volume, std::size_t most) {
  // Equal spheres dropped at random jam at 0.38 of the space, and come near that very slowly.
  const double densest = sizes.most() > 2 * sizes.least() ? 0.7 : 0.45, mean_volume = sizes.mean_volume();
  const std::optional<Field> count = table.find("count"), fraction = table.find("fraction");
  if (count.has_value() == fraction.has_value()) table.refuse("needs either 'count' or 'fraction'");
  const double wanted =
      count ? static_cast<double>(count->whole_number(kMostGrains))
            : std::round(fraction->number(dim::kNone, Range::kZeroToOne) * volume / mean_volume);
  const Field& amount = count ? *count : *fraction;
  if (!(wanted <= static_cast<double>(most)))
    amount.refuse(fmt::format("makes {:.3g} grains; this scene has room for at most {}", wanted, most));
  if (wanted * mean_volume > densest * volume && wanted > 1) {
    amount.refuse(fmt::format(
        "{:.0f} grains would take {:.2g} of the region, but only about {:.0f} fit without touching; "
        "fill a taller region and let them settle",
        wanted, wanted * mean_volume / volume, 0.3 * volume / mean_volume));
  }
  return static_cast<std::size_t>(wanted);
}

// One from each of `count` equal shares of the distribution, which they then follow far more closely than
// free draws would. They descend.
std::vector<double> draw_radii(const Sizes& sizes, std::size_t count, Random& random) {
  std::vector<double> radii(count);
  for (std::size_t k = 0; k < count; ++k)
    radii[count - 1 - k] =
        sizes.quantile((static_cast<double>(k) + random.between(0, 1)) / static_cast<double>(count));
  return radii;
}

void read_rate(const Field& field, Source& source) {
  source.by_mass = field.dimension() == dim::kMass / dim::kTime;
  if (!source.by_mass && field.dimension() != dim::kRate)
    field.refuse(R"(needs a unit of mass or of number in a time, as in "2 kg/s" or "500 1/s")");
  source.rate =
      source.by_mass ? field.number(dim::kMass / dim::kTime, Range::kNotNegative) : field.frequency();
}

void check_masses(const Table& table, const Sizes& sizes, double density) {
  if (!(density * sphere_volume(sizes.least()) > 1e-50 && density * sphere_volume(sizes.most()) < 1e50))
    table.get("radius").refuse("gives grains a mass below 1e-50 kg or above 1e50 kg");
}

void check_total(const Table& table, const Source& source, double duration) {
  const double amount = source.rate * (min(duration, source.period.until) - source.period.from);
  const double count = amount / (source.by_mass ? source.density * source.sizes.mean_volume() : 1);
  if (count > static_cast<double>(kIdsOfSource))
    table.get("rate").refuse(
        fmt::format("makes {:.3g} grains in this run; a source may make at most {}", count, kIdsOfSource));
}

Source read_source(const Field& field, Model& model, InputFiles& files) {
  const Table table =
      field.table({"material", "radius", "region", "rate", "velocity", "from", "until", "shape", "spheres"});
  const MaterialIndex material = material_of(table, model.materials, Materials::kPlain);
  Source source{.grain_set = model.grain_sets.size(),
                .region = read_region(table.get("region"), model, files),
                .sizes = read_sizes(table.get("radius"), files),
                .material = material,
                .density = model.materials[material].density,
                .velocity = table.vector_or("velocity", dim::kSpeed),
                .period = read_period(table),
                .clump_shape = read_grain_shape(table, model)};
  if (source.clump_shape) source.density *= model.clump_shapes[*source.clump_shape].volume / sphere_volume(1);
  read_rate(table.get("rate"), source);
  check_masses(table, source.sizes, source.density);
  check_total(table, source, model.world.duration.value_or(0));
  if (!room_for_centre(source.region.bounds(), model.world.cell, source.sizes.most())) {
    table.get("region").refuse(
        fmt::format("is too small for a grain of radius {}", si_text(source.sizes.most(), dim::kLength)));
  }
  source.closed_meshes = find_closed_meshes(model, source.region, source.period.from);
  return source;
}

}  // namespace

TimeWindow read_period(const Table& table) {
  const TimeWindow period{table.number_if("from", dim::kTime, Range::kNotNegative).value_or(0),
                          table.number_if("until", dim::kTime, Range::kNotNegative).value_or(kInfinity)};
  if (period.until <= period.from) table.get("until").refuse("must be after 'from'");
  return period;
}

Region read_region(const Field& field, const Model& model, InputFiles& files) {
  const Table table = field.table({"min", "max", "shape", "position", "rotation", "size", "radius", "radii",
                                   "length", "file", "unit", "scale", "submesh"});
  const std::optional<Field> shape = table.find("shape");
  if (!shape) {
    table.forbid(
        {"position", "rotation", "size", "radius", "radii", "length", "file", "unit", "scale", "submesh"},
        "needs a 'shape'");
    return Region(read_bounds(table));
  }
  static_cast<void>(shape->choice({"box", "cylinder", "sphere", "capsule", "cone", "ellipsoid", "mesh"},
                                  "shape of a region"));
  Pose pose{table.vector_or("position", dim::kLength)};
  if (const auto rotation = table.find("rotation")) pose.rotation = rotation->rotation();
  Region region(read_shape(table, model, files), pose,
                table.find("min") || table.find("max") ? std::optional(read_bounds(table)) : std::nullopt);
  if (!region.is_closed())
    table.get("file").refuse(
        "the mesh is not closed, so it has no inside; close it, or give a shape that fits in it");
  if (region.volume() == 0) field.refuse("holds no space");
  return region;
}

SphereFile read_filling(const Table& table, const Model& model, InputFiles& files, const Start& present,
                        std::size_t most, Peers* peers, Portion portion) {
  const Region region = read_region(table.get("region"), model, files);
  const Sizes sizes = read_sizes(table.get("radius"), files);
  check_masses(table, sizes, model.materials[material_of(table, model.materials, Materials::kPlain)].density);
  const std::size_t count = read_count(table, sizes, region.volume(), most);
  const auto fill = [&](const Particles& obstacles) {
    Random random(model.world.seed, model.grain_sets.size());
    SphereFile spheres{.count = count};
    spheres.radius = draw_radii(sizes, count, random);
    spheres.position = fill_region(region, spheres.radius, model, {0, present.bodies, obstacles}, random);
    if (spheres.position.size() < spheres.radius.size()) {
      table.get("region").refuse(
          fmt::format("only {} of {} grains fit without touching anything; make the region larger",
                      spheres.position.size(), spheres.radius.size()));
    }
    spheres.line.assign(spheres.radius.size(), 0);
    return spheres;
  };
  return peers != nullptr ? peers->fill(model.world.cell, region.bounds(), present.grains, portion, fill)
                          : fill(present.grains);
}

void read_flow(const Table& scene, InputFiles& files, Model& model, Start& start) {
  for (const Field& field : scene.entries_of("source")) {
    if (std::ranges::count(model.grain_sets, field.name(), &GrainSet::name) > 0)
      field.refuse("a [grains] table already has this name");
    model.sources.push_back(read_source(field, model, files));
    const std::uint64_t before = (start.last_id + kIdsOfSource - 1) / kIdsOfSource * kIdsOfSource;
    start.last_id = before + kIdsOfSource;
    if (model.sources.back().clump_shape && start.last_id > kLargestClumpId)
      field.refuse(fmt::format("a clump's id may be at most {}, and the grains before have used those up",
                               kLargestClumpId));
    model.grain_sets.push_back({field.name(), field.origin(), "", before + 1, start.last_id});
  }
  for (const Field& field : scene.entries_of("outlet")) {
    const Table table = field.table({"region", "remove"});
    model.outlets.push_back(
        {field.name(), read_region(table.get("region"), model, files), table.flag_or("remove", true)});
  }
}

}  // namespace trundle
