#pragma once

#include "model/model.hpp"
#include "state/body.hpp"

namespace trundle {

/// The stretch of `bodies` from the first to the last that a force may act on. With a force for each body, it
/// spares every force a look at all of them.
inline std::span<const Body> stretch_of(const Selection& on, std::span<const Body> bodies) {
  if (on.ranges.empty() || bodies.empty()) return bodies;
  const std::uint64_t first = on.ranges.front().first, last = on.ranges.back().second;
  if (last < bodies.front().id || first > bodies.back().id) return bodies.first(0);
  return {std::ranges::lower_bound(bodies, first, {}, &Body::id),
          std::ranges::upper_bound(bodies, last, {}, &Body::id)};
}

inline bool may_act_on_grains(const Model& model, const Selection& on) {
  return on.ranges.empty() || model.grains_among(on) != nullptr;
}

}  // namespace trundle
