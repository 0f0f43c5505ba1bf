#include "setup/source_rates.hpp"

#include <fmt/core.h>

#include "core/math/bisect.hpp"
#include "systems/fill.hpp"
#include "systems/sources.hpp"

namespace trundle {
namespace {

// The shares of a region that grains always find room in, and that they reach when placed at random.
constexpr double kLooseFill = 0.08, kJammedFill = 0.3;
// Where more grains than this fit, a trial would hold up the start.
constexpr double kMostInTrial = 20'000;

Vec3 flight(const Model& model, const Source& source, double time) {
  return time * source.velocity + (0.5 * time * time) * model.world.gravity;
}

// The time in which free flight empties the region. Infinite if it never does.
double clearing_time(const Model& model, const Source& source) {
  const Vec3 size = source.region.bounds().size();
  const auto is_clear = [&](double time) {
    const Vec3 way = flight(model, source, time);
    return abs(way.x) > size.x || abs(way.y) > size.y || abs(way.z) > size.z;
  };
  for (int power = -60; power < 60; ++power) {
    if (const double time = std::ldexp(1.0, power); is_clear(time)) return bisect(0.5 * time, time, is_clear);
  }
  return kInfinity;
}

// True if something other than gravity may hurry the grains away.
bool may_be_swept(const Model& model, const Source& source) {
  const std::uint64_t id = model.grain_sets[source.grain_set].first_id;
  const Bounds& box = source.region.bounds();
  const auto acts = [&](const auto& force) { return force.on.has(id); };
  const auto blows = [&](const Drag& drag) { return acts(drag) && drag.wind != Vec3{}; };
  const auto stirs = [&](const Surface& surface) {
    if (!surface.motion.moves() && surface.motion.belt == Vec3{}) return false;
    std::vector<std::uint32_t> faces;
    find_faces_near(surface.shape,
                    surface.motion.pose_at(source.period.from).to_local(0.5 * (box.low + box.high)),
                    0.5 * length(box.size()), faces);
    return !faces.empty();
  };
  return std::ranges::any_of(model.forces.applied, acts) || std::ranges::any_of(model.forces.pairs, acts) ||
         std::ranges::any_of(model.forces.drags, blows) || std::ranges::any_of(model.surfaces, stirs);
}

// Works the source by itself, with its grains in free flight, and returns the rate that it reaches.
double rate_in_trial(const Model& model, const Source& source, double clearing, double span) {
  constexpr int kBatchesInClearing = 25, kFewestClearings = 6, kMostClearings = 100;
  constexpr std::size_t kFewestGrains = 1000;
  struct Flying {
    Quad<double> start;
    double since;
  };
  SourceState state{Random(model.world.seed, source.grain_set)};
  state.next_radius = source.sizes.quantile(0.5);
  std::vector<Flying> flying;
  std::vector<double> amounts{0};
  const double interval = min(clearing, span) / kBatchesInClearing;
  const Particles none;
  for (int batch = 1; batch * interval <= 1.001 * span && batch <= kMostClearings * kBatchesInClearing;
       ++batch) {
    const double time = batch * interval;
    std::erase_if(flying, [&](const Flying& grain) { return time - grain.since > clearing; });
    std::vector<Quad<double>> spheres;
    for (const auto& [start, since] : flying) {
      const Vec3 at = start.xyz + flight(model, source, time - since);
      if (!outlet_that_takes(model, at)) spheres.push_back({model.world.cell.wrap(at), start.w});
    }
    if (state.waiting.empty()) draw_due_radii(source, source.rate * time, state);
    const std::vector<Vec3> centres =
        fill_region(source.region, source.closed_meshes, state.waiting, model,
                    {source.period.from + time, {}, none, spheres}, state.random);
    for (std::size_t k = 0; k < centres.size(); ++k) {
      flying.push_back({{centres[k], state.waiting[k]}, time});
      state.amount += source.amount_of(state.waiting[k]);
    }
    state.waiting.erase(state.waiting.begin(), state.waiting.begin() + std::ssize(centres));
    state.count += centres.size();
    amounts.push_back(state.amount);
    if (batch >= kFewestClearings * kBatchesInClearing && state.count >= kFewestGrains) break;
  }
  const auto batches = static_cast<double>(amounts.size() - 1);
  if (state.amount + source.amount_of(source.sizes.most()) >= 0.98 * source.rate * batches * interval)
    return source.rate;
  // At first the region was empty, and took more than it can go on taking.
  const std::size_t first = amounts.size() > 3 * kBatchesInClearing ? kBatchesInClearing : 0;
  return (state.amount - amounts[first]) / ((batches - static_cast<double>(first)) * interval);
}

// Gives the source's own rate if that fits.
double rate_that_fits(const Model& model, const Source& source) {
  const double clearing = clearing_time(model, source), volume = source.region.volume();
  const double span = min(source.period.until, model.world.duration.value_or(kInfinity)) - source.period.from;
  if (clearing == kInfinity || span <= 0 || may_be_swept(model, source)) return source.rate;
  const double amount_in_volume = source.by_mass ? source.density : 1 / source.sizes.mean_volume();
  const double rate_when_solid = amount_in_volume * volume / min(clearing, span);
  if (source.rate <= kLooseFill * rate_when_solid) return source.rate;
  if (kJammedFill * volume > kMostInTrial * source.sizes.mean_volume())
    return source.rate > rate_when_solid ? kJammedFill * rate_when_solid : source.rate;
  const double rate = rate_in_trial(model, source, clearing, span);
  // The trial takes a clump as the sphere that holds it, which leaves less room than there is.
  return source.clump_shape && 1.5 * rate > source.rate ? source.rate : rate;
}

}  // namespace

void check_source_rates(const Model& model) {
  constexpr double kSafeShare = 0.8;
  for (const Source& source : model.sources) {
    const double rate = rate_that_fits(model, source);
    if (rate >= source.rate) continue;
    const Origin& table = model.grain_sets[source.grain_set].origin;
    if (rate == 0) table.refuse("its region has no room for a grain between the surfaces");
    const char* unit = source.by_mass ? "kg/s" : "1/s";
    Origin{table.where, table.key + ".rate"}.refuse(
        fmt::format("{:.6g} {} do not fit, since grains leave the region too slowly; \"{:.3g} {}\" would. "
                    "For more, make the "
                    "region wider, or the velocity higher",
                    source.rate, unit, kSafeShare * rate, unit));
  }
}

}  // namespace trundle
