// Where a spring is attached.
#pragma once

#include "state/body.hpp"
#include "state/sphere.hpp"

namespace trundle {

struct SpringEnd {
  const Body* body = nullptr;  ///< Null for the world.
  Vec3 lever{};                ///< From the body's centre.
  Vec3 place{};

  [[nodiscard]] Vec3 velocity(const Motion& of_body) const {
    return of_body.velocity + cross(of_body.spin, lever);
  }
};

inline SpringEnd end_on(const Body* body, const Vec3& anchor) {
  if (body == nullptr) return {nullptr, {}, anchor};
  const Vec3 lever = anchor == Vec3{} ? anchor : rotate(body->rotation, anchor);
  return {body, lever, body->position + lever};
}

/// Empty if one of its bodies is gone. `bodies` ascend by id.
inline std::optional<std::array<SpringEnd, 2>> ends_of(const Spring& spring, std::span<const Body> bodies) {
  std::array<SpringEnd, 2> ends;
  for (std::size_t k = 0; k < 2; ++k) {
    const auto found = std::ranges::lower_bound(bodies, spring.ends[k], {}, &Body::id);
    const bool is_there = found != bodies.end() && found->id == spring.ends[k];
    if (!is_there && spring.ends[k] != Spring::kWorld) return std::nullopt;
    ends[k] = end_on(is_there ? &*found : nullptr, spring.anchors[k]);
  }
  return ends;
}

}  // namespace trundle
