#include <fmt/format.h>

#include "setup/clump_grains.hpp"
#include "setup/read_flow.hpp"
#include "setup/read_schedule.hpp"
#include "systems/closed_meshes.hpp"
#include "systems/fill.hpp"
#include "trundle/errors.hpp"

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

// The unit of a table's rates is that of the first that has one.
Dimension dimension_of_rates(const Field& field) {
  for (const Field& value : field.table({"times", "values"}).get("values").list()) {
    if (value.is_text()) return value.dimension();
  }
  return dim::kNone;
}

// A formula is of mass unless it gives a number in a time.
bool is_rate_of_number(const Field& field, const lang::Library& library) {
  try {
    read_schedule(field, dim::kRate, library);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void read_rate(const Field& field, const lang::Library& library, Source& source) {
  constexpr Dimension kMassFlow = dim::kMass / dim::kTime;
  const bool is_formula = holds_formula(field, kMassFlow) && holds_formula(field, dim::kRate);
  const Dimension dimension = field.is_table()                    ? dimension_of_rates(field)
                              : !is_formula                       ? field.dimension()
                              : is_rate_of_number(field, library) ? dim::kRate
                                                                  : kMassFlow;
  if (dimension != kMassFlow && dimension != dim::kRate)
    field.refuse(R"(needs a unit of mass or of number in a time, as in "2 kg/s" or "500 1/s")");
  source.by_mass = dimension == kMassFlow;
  source.amount = Amount(source.by_mass || is_formula || field.is_table()
                             ? read_schedule(field, dimension, library, Range::kNotNegative)
                             : field.frequency());
}

void check_total(const Table& table, const Source& source, double duration) {
  constexpr int kSamples = 1000;
  const auto [from, until] = source.period;
  for (int k = 0; k < kSamples && duration > from; ++k) {
    const double time = from + (min(until, duration) - from) * k / kSamples;
    if (source.amount.rate().at(time) < 0) {
      table.get("rate").refuse(fmt::format(
          "is below 0 at t = {:.6g} s; to pause there, write max(0, ..) round the formula", time));
    }
  }
  const double count = source.owed_at(duration) / source.mean_amount();
  if (count > static_cast<double>(kIdsOfSource))
    table.get("rate").refuse(
        fmt::format("makes {:.3g} grains in this run; a source may make at most {}", count, kIdsOfSource));
}

Source read_source(const Field& field, Model& model, InputFiles& files) {
  const Table table = field.table(
      {"material", "radius", "mix", "region", "rate", "velocity", "from", "until", "shape", "spheres"});
  const std::optional<std::uint32_t> clump_shape = read_grain_shape(table, model);
  Source source{.grain_set = model.grain_sets.size(),
                .region = read_region(table.get("region"), model, files),
                .mix = read_mix(table, model, files, clump_shape),
                .velocity = table.vector_or("velocity", dim::kSpeed),
                .period = read_period(table),
                .clump_shape = clump_shape};
  read_rate(table.get("rate"), model.library, source);
  check_total(table, source, model.world.duration.value_or(0));
  if (!room_for_centre(source.region.bounds(), model.world.cell, source.mix.most())) {
    table.get("region").refuse(
        fmt::format("is too small for a grain of radius {}", si_text(source.mix.most(), dim::kLength)));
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
    // Things are seen only where they are in the cell.
    const auto& [low, high] = model.outlets.back().region.bounds();
    const PeriodicCell& cell = model.world.cell;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (cell.period[axis] > 0 &&
          (high[axis] <= cell.low[axis] || low[axis] >= cell.low[axis] + cell.period[axis]))
        field.refuse(std::string("lies outside the periodic cell along ") + "xyz"[axis] + "; move it inside");
    }
  }
}

}  // namespace trundle
