#include "systems/forces/springs.hpp"

#include "core/math/double2.hpp"

namespace trundle {

void Springs::connect() {
  links_.clear();
  have_dashpots_ = false;
  is_periodic_ = model_.world.cell.repeats();
  for (const Spring& spring : model_.forces.springs) {
    if (!spring.is_plain() || broken_.contains(spring.id)) continue;
    const auto first = bodies_.find(spring.ends[0]), second = bodies_.find(spring.ends[1]);
    if (!first || !second) continue;  // An outlet has taken that end.
    links_.push_back({spring.law, spring.breaks_at, *first, *second, spring.id});
    have_dashpots_ = have_dashpots_ || spring.law.damping > 0;
  }
}

Vec3 Springs::offset(const Link& link) const {
  const Vec3 offset = bodies_.all[link.second].position - bodies_.all[link.first].position;
  return is_periodic_ ? model_.world.cell.shortest(offset) : offset;
}

// Two at a time, since each waits long for its root and its division. An odd last one is paired with itself.
template <bool kPlain>
[[gnu::flatten, gnu::noinline]] bool Springs::pull(std::span<const Motion> expected) {
  const std::span<const Body> bodies = bodies_.all;
  const bool is_damped = !kPlain && have_dashpots_;
  const auto apart = [&](const Link& link) {
    return kPlain ? bodies[link.second].position - bodies[link.first].position : offset(link);
  };
  const auto parting = [&](const Link& link) {
    return expected[link.second].velocity - expected[link.first].velocity;
  };
  bool snaps = false;
  const auto add = [&](Link& link, const laws::SpringForce<Double2>& force, int lane) {
    if (force.tension.lanes[lane] > link.breaks_at) [[unlikely]] {
      link.has_snapped = snaps = true;
      return;
    }
    Load &first = bodies_.load(link.first), &second = bodies_.load(link.second);
    first.elastic += lane_of(force.elastic, lane);
    second.elastic -= lane_of(force.elastic, lane);
    if (!is_damped) return;
    first.lossy += lane_of(force.lossy, lane);
    second.lossy -= lane_of(force.lossy, lane);
  };
  const std::span<Link> links = links_;
  for (std::size_t k = 0; k < links.size(); k += 2) {
    Link &a = links[k], &b = links[std::min(k + 1, links.size() - 1)];
    const laws::SpringLaw<Double2> law{
        {a.law.stiffness, b.law.stiffness}, {a.law.length, b.law.length}, {a.law.damping, b.law.damping}};
    const Vector3<Double2> offsets = pair_up(apart(a), apart(b));
    const laws::SpringForce<Double2> force =
        is_damped ? laws::spring_force(law, offsets, pair_up(parting(a), parting(b)))
                  : laws::spring_force(law, offsets);
    add(a, force, 0);
    if (&b != &a) add(b, force, 1);
  }
  return snaps;
}

void Springs::apply(const Clock& clock, std::span<const Motion> expected, Ledger& ledger) {
  const bool snaps = have_dashpots_ || is_periodic_ ? pull<false>(expected) : pull<true>(expected);
  if (!snaps) return;
  for (const Link& link : links_) {
    if (!link.has_snapped) continue;
    ledger.dissipated += laws::spring_energy(link.law, length(offset(link)));
    broken_.emplace(link.id, clock.time());
  }
  std::erase_if(links_, [](const Link& link) { return link.has_snapped; });
}

}  // namespace trundle
