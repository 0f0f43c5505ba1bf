#include "systems/walkers/progress.hpp"

#include <fmt/format.h>

namespace trundle::walking {
namespace {

constexpr double kStallTime = 20, kCensusInterval = 0.5;  // s.

}  // namespace

void note_progress(const PeriodicCell& cell, double time, double before, double way, double radius,
                   Walker& walker) {
  // A way grows by a leap when a gate shuts, or at a periodic face.
  const auto has_wrapped = [&](double period) { return period > 0 && way > walker.least_way + 0.5 * period; };
  const bool has_leapt =
      way > before + 10 * radius || has_wrapped(cell.period.x) || has_wrapped(cell.period.y);
  if (way > walker.least_way - radius && !has_leapt) return;
  walker.least_way = way;
  walker.gained_at = time;
}

std::vector<std::uint32_t> find_stalled(const State& state) {
  std::vector<std::uint32_t> stalled;
  for (const Walker& walker : state.crowd.walkers) {
    if (walker.least_way < kInfinity && state.clock.time() - walker.gained_at > kStallTime)
      stalled.push_back(*state.bodies.find(walker.id));
  }
  return stalled;
}

void warn_of_stall(const Model& model, State& state) {
  constexpr std::size_t kMostNamed = 5;
  if (state.crowd.warned_of_stall) return;
  const std::vector<std::uint32_t> stalled = find_stalled(state);
  if (stalled.empty()) return;
  std::string who;
  for (const std::uint32_t index : std::span(stalled).first(std::min(stalled.size(), kMostNamed))) {
    const Body& body = state.bodies.all[index];
    const Vec3 place = model.world.cell.wrap(body.position);
    who += fmt::format("{}{} at [{:.1f}, {:.1f}]", who.empty() ? "" : ", ", quoted_text(body.name), place.x,
                       place.y);
  }
  if (stalled.size() > kMostNamed) who += fmt::format(" and {} more", stalled.size() - kMostNamed);
  state.crowd.warned_of_stall = true;
  state.warnings.push_back(state.bodies.all[stalled[0]].origin.message(
      fmt::format("at t = {:.4g} s these walkers had come no nearer to their goal for {} s: {}",
                  state.clock.time(), kStallTime, who)));
}

void note_departures(const Model& model, std::span<const std::uint32_t> leavers, State& state) {
  for (const std::uint32_t index : leavers) {
    const Body& body = state.bodies.all[index];
    if (!body.gait) continue;
    const Vec3 place = model.world.cell.wrap(body.position);
    const std::uint32_t outlet = *outlet_that_takes(model, place);
    state.crowd.departures.push_back({body.id, outlet, state.clock.time()});
    const auto* goal = std::get_if<Gait::ToOutlets>(&model.gaits[*body.gait].goal);
    if (goal != nullptr && std::ranges::count(goal->indices, outlet) > 0)
      state.crowd.arrivals.emplace(body.name, state.clock.time());
  }
}

void take_census(const Model& model, State& state) {
  Crowd& crowd = state.crowd;
  if (!state.clock.has_reached(crowd.next_census)) return;
  crowd.next_census = kCensusInterval * (std::round(state.clock.time() / kCensusInterval) + 1);
  ++crowd.censuses;
  std::vector<std::pair<std::int64_t, std::int64_t>> squares;
  for (const Body& body : state.bodies.all) {
    const Vec3 place = model.world.cell.wrap(body.position);
    if (body.gait) squares.emplace_back(std::llround(std::floor(place.x)), std::llround(std::floor(place.y)));
  }
  std::ranges::sort(squares);
  auto hint = crowd.occupancy.begin();
  for (auto first = squares.begin(), last = first; first != squares.end(); first = last) {
    while (last != squares.end() && *last == *first) ++last;
    hint = crowd.occupancy.try_emplace(hint, *first);
    Occupancy& counted = hint++->second;
    counted.sum += last - first;
    counted.peak = std::max(counted.peak, static_cast<std::uint32_t>(last - first));
  }
}

}  // namespace trundle::walking
