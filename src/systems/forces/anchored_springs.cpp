#include "systems/forces/anchored_springs.hpp"

#include "systems/forces/spring_ends.hpp"

namespace trundle {

void AnchoredSprings::connect() {
  links_.clear();
  have_dashpots_ = false;
  for (const Spring& spring : model_.forces.springs) {
    if (spring.is_plain() || broken_.contains(spring.id) || !ends_of(spring, bodies_.all)) continue;
    links_.push_back({spring.law,
                      spring.breaks_at,
                      spring.id,
                      spring.anchors,
                      {bodies_.find(spring.ends[0]), bodies_.find(spring.ends[1])}});
    have_dashpots_ = have_dashpots_ || spring.law.damping > 0;
  }
}

bool AnchoredSprings::pull(Link& link, std::span<const Motion> expected, Ledger& ledger) {
  std::array<SpringEnd, 2> ends;
  std::array<Vec3, 2> velocities{};
  for (std::size_t k = 0; k < 2; ++k) {
    const std::optional<std::uint32_t> i = link.bodies[k];
    ends[k] = end_on(i ? &bodies_.all[*i] : nullptr, link.anchors[k]);
    if (i && have_dashpots_) velocities[k] = ends[k].velocity(expected[*i]);
  }
  const Vec3 offset = model_.world.cell.shortest(ends[1].place - ends[0].place);
  const laws::SpringForce<double> force = laws::spring_force(link.law, offset, velocities[1] - velocities[0]);
  if (force.tension > link.breaks_at) {
    ledger.dissipated += laws::spring_energy(link.law, length(offset));
    return false;
  }
  for (std::size_t k = 0; k < 2; ++k) {
    if (!link.bodies[k]) continue;
    const double sign = k == 0 ? 1 : -1;
    const Vec3 elastic = sign * force.elastic, lossy = sign * force.lossy;
    bodies_.load(*link.bodies[k]) += {elastic, lossy, cross(ends[k].lever, elastic + lossy)};
    link.elastic_torques[k] = cross(ends[k].lever, elastic);
  }
  return true;
}

double AnchoredSprings::apply(const Clock& clock, std::span<const Motion> expected, Ledger& ledger) {
  double top_spin_squared = 0;
  bool snaps = false;
  for (Link& link : links_) {
    if (!pull(link, expected, ledger)) {
      broken_.emplace(link.id, clock.time());
      snaps = true;
    }
    for (std::size_t k = 0; k < 2; ++k) {
      if (link.bodies[k] && link.anchors[k] != Vec3{})
        top_spin_squared = max(top_spin_squared, length_squared(bodies_.all[*link.bodies[k]].spin));
    }
  }
  if (snaps) std::erase_if(links_, [&](const Link& link) { return broken_.contains(link.id); });
  return top_spin_squared;
}

void AnchoredSprings::review(Ledger& power) {
  for (Link& link : links_) {
    for (std::size_t k = 0; k < 2; ++k) {
      if (const std::optional<std::uint32_t> i = link.bodies[k])
        power.dissipated += 0.5 * dot(std::exchange(link.elastic_torques[k], {}),
                                      bodies_.all[*i].spin + bodies_.next(*i).spin);
    }
  }
}

}  // namespace trundle
