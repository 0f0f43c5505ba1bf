#include "setup/source_rates.hpp"

#include <fmt/format.h>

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
    if (!surface.motion.moves() && !surface.motion.has_belt()) return false;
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
double rate_in_trial(const Model& model, const Source& source, double rate, double clearing, double span) {
  constexpr int kBatchesInClearing = 25, kFewestClearings = 6, kMostClearings = 100;
  constexpr std::size_t kFewestGrains = 1000;
  struct Flying {
    Quad<double> start;
    double since;
  };
  SourceState state = start_of(source, model.world.seed);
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
    if (state.waiting.empty()) draw_due_grains(source, rate * time, state);
    const std::vector<Vec3> centres =
        fill_region(source.region, source.closed_meshes, radii_of(state.waiting), model,
                    {source.period.from + time, {}, none, spheres}, state.random);
    for (std::size_t k = 0; k < centres.size(); ++k) {
      flying.push_back({{centres[k], state.waiting[k].radius}, time});
      state.amount += source.amount_of(state.waiting[k]);
    }
    state.waiting.erase(state.waiting.begin(), state.waiting.begin() + std::ssize(centres));
    state.count += centres.size();
    amounts.push_back(state.amount);
    if (batch >= kFewestClearings * kBatchesInClearing && state.count >= kFewestGrains) break;
  }
  const auto batches = static_cast<double>(amounts.size() - 1);
  if (state.amount + source.most_amount() >= 0.98 * rate * batches * interval) return rate;
  // At first the region was empty, and took more than it can go on taking.
  const std::size_t first = amounts.size() > 3 * kBatchesInClearing ? kBatchesInClearing : 0;
  return (state.amount - amounts[first]) / ((batches - static_cast<double>(first)) * interval);
}

double working_time(const Model& model, const Source& source) {
  return min(source.period.until, model.world.duration.value_or(kInfinity)) - source.period.from;
}

// The highest mean over the time in which the region empties, since it can hold a briefer burst.
double peak_rate(const Model& model, const Source& source, double clearing) {
  constexpr int kSamples = 2000;
  const Schedule<double>& rate = source.amount.rate();
  const double span = working_time(model, source), from = source.period.from;
  if (rate.is_constant() || !(span > 0 && span < kInfinity)) return rate.at(from);
  const double window = min(clearing, span);
  double peak = 0;
  for (int k = 0; k <= kSamples; ++k) {
    const double start = from + (span - window) * k / kSamples;
    peak = max(peak, (source.owed_at(start + window) - source.owed_at(start)) / window);
  }
  return peak;
}

// Gives the rate that is `wanted` if that fits.
double rate_that_fits(const Model& model, const Source& source, double wanted, double clearing) {
  const double volume = source.region.volume(), span = working_time(model, source);
  if (clearing == kInfinity || span <= 0 || may_be_swept(model, source)) return wanted;
  const double rate_when_solid = volume / source.unit_volume() / min(clearing, span);
  if (wanted <= kLooseFill * rate_when_solid) return wanted;
  if (kJammedFill * volume > kMostInTrial * source.mix.mean_volume())
    return wanted > rate_when_solid ? kJammedFill * rate_when_solid : wanted;
  const double rate = rate_in_trial(model, source, wanted, clearing, span);
  // The trial takes a clump as the sphere that holds it, which leaves less room than there is.
  return source.clump_shape && 1.5 * rate > wanted ? wanted : rate;
}

}  // namespace

void check_source_rates(const Model& model) {
  constexpr double kSafeShare = 0.8;
  for (const Source& source : model.sources) {
    const double clearing = clearing_time(model, source), wanted = peak_rate(model, source, clearing);
    const double rate = rate_that_fits(model, source, wanted, clearing);
    if (rate >= wanted) continue;
    const Origin& table = model.grain_sets[source.grain_set].origin;
    if (rate == 0) table.refuse("its region has no room for a grain between the surfaces");
    const char* unit = source.by_mass ? "kg/s" : "1/s";
    Origin{table.where, table.key + ".rate"}.refuse(
        fmt::format("{:.6g} {} do not fit, since grains leave the region too slowly; \"{:.3g} {}\" would. "
                    "For more, make the "
                    "region wider, or the velocity higher",
                    wanted, unit, kSafeShare * rate, unit));
  }
}

}  // namespace trundle
