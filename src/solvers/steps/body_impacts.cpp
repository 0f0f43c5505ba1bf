#include "solvers/steps/body_impacts.hpp"

#include <algorithm>

namespace trundle {
namespace {

struct Pressure {
  const LoggedContact* deepest = nullptr;
  double force = 0;
};

Pressure pressure_on(std::uint32_t surface, std::span<const LoggedContact> contacts) {
  Pressure pressure;
  for (const LoggedContact& contact : contacts) {
    if (contact.surface != surface) continue;
    pressure.force += contact.force.normal;
    if (pressure.deepest == nullptr || contact.depth > pressure.deepest->depth) pressure.deepest = &contact;
  }
  return pressure;
}

}  // namespace

void BodyImpacts::follow(const StepContext& context, const Sphere& whole,
                         std::span<const LoggedContact> contacts, const std::string& name,
                         std::vector<Impact>& impacts) {
  for (const LoggedContact& contact : contacts) {
    const auto is_known = [&](const Visit& visit) { return visit.deepest.surface == contact.surface; };
    if (std::ranges::any_of(visits_, is_known)) continue;
    const LoggedContact& first = *pressure_on(contact.surface, contacts).deepest;
    visits_.push_back({first, !first.persistent});
    visits_.back().log.begin(context.clock, first.depth, -parting_speed(context, whole, first));
  }
  for (auto visit = visits_.begin(); visit != visits_.end();) {
    const auto [deepest, force] = pressure_on(visit->deepest.surface, contacts);
    if (deepest == nullptr) {
      if (visit->is_impact) {
        impacts.push_back(visit->log.end(context.clock, parting_speed(context, whole, visit->deepest), name,
                                         context.surfaces[visit->deepest.surface].name));
      }
      visit = visits_.erase(visit);
      continue;
    }
    if (visit->is_impact) {
      visit->deepest = *deepest;
      visit->log.record(deepest->depth, force);
      visit->log.trace(context.clock, force);
    }
    ++visit;
  }
}

}  // namespace trundle
