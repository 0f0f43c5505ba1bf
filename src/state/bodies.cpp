#include "state/bodies.hpp"

namespace trundle {

std::optional<std::uint32_t> Bodies::find(std::uint64_t id) const {
  const auto found = std::ranges::lower_bound(all, id, {}, &Body::id);
  if (found == all.end() || found->id != id) return std::nullopt;
  return found - all.begin();
}

void Bodies::take_up_changes() {
  std::vector<BodyDynamics> before = std::exchange(dynamics, std::vector<BodyDynamics>(size()));
  auto old = before.begin();
  for (std::size_t i = 0; i < size(); ++i) {
    const Body& body = all[i];
    BodyDynamics& own = dynamics[i];
    old = std::ranges::lower_bound(old, before.end(), body.id, {}, &BodyDynamics::id);
    if (old != before.end() && old->id == body.id) own = std::move(*old);
    own.id = body.id;
    own.inverse_mass = body.fixed ? 0 : 1 / body.mass;
    const bool turns = body.inertia != Matrix3{};  // A body with no shape does, and a point does not.
    own.inverse_inertia = body.fixed || !turns ? 0 : 1 / body.inertia.x.x;
    own.is_point = body.is_plain() && !turns && body.spin == Vec3{};
    if (own.is_point) own.next.spin = {};
    own.rigid.reset();
    if (!body.is_plain()) own.inverse_inertia = own.rigid.emplace(body).most_inverse_inertia();
  }
}

}  // namespace trundle
