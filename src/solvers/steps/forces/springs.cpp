#include "solvers/steps/forces/springs.hpp"

namespace trundle {

void Springs::connect() {
  const std::span<const Ball> balls = balls_.all();
  const auto index = [&](std::uint64_t id) -> std::optional<std::uint32_t> {
    const auto found = std::ranges::lower_bound(balls, id, {}, &Ball::id);
    if (found == balls.end() || found->id != id) return std::nullopt;
    return found - balls.begin();
  };
  links_.clear();
  have_dashpots_ = false;
  is_periodic_ = model_.world.cell.repeats();
  for (const Spring& spring : model_.forces.springs) {
    if (broken_.contains(spring.id)) continue;
    const auto first = index(spring.ends[0]), second = index(spring.ends[1]);
    if (!first || !second) continue;  // An outlet has taken that end.
    links_.push_back({spring.law, spring.breaks_at, *first, *second, spring.id});
    have_dashpots_ = have_dashpots_ || spring.law.damping > 0;
  }
}

Vec3 Springs::offset(const Link& link) const {
  const Vec3 offset = balls_.all()[link.second].position - balls_.all()[link.first].position;
  return is_periodic_ ? model_.world.cell.shortest(offset) : offset;
}

template <bool kDamped>
[[gnu::flatten]] void Springs::pull(const Clock& clock, std::span<const Motion> expected, Ledger& ledger) {
  for (const Link& link : links_) {
    const laws::SpringForce<double> force =
        kDamped ? laws::spring_force(link.law, offset(link),
                                     expected[link.second].velocity - expected[link.first].velocity)
                : laws::spring_force(link.law, offset(link));
    if (force.tension > link.breaks_at) [[unlikely]] {
      snap(link, clock, ledger);
      continue;
    }
    Load &first = balls_.load(link.first), &second = balls_.load(link.second);
    first.elastic += force.elastic;
    second.elastic -= force.elastic;
    if constexpr (kDamped) {
      first.lossy += force.lossy;
      second.lossy -= force.lossy;
    }
  }
}

[[gnu::noinline]] void Springs::snap(const Link& link, const Clock& clock, Ledger& ledger) {
  ledger.dissipated += laws::spring_energy(link.law, length(offset(link)));
  broken_.emplace(link.id, clock.time());
}

void Springs::apply(const Clock& clock, std::span<const Motion> expected, Ledger& ledger) {
  const std::size_t broken_before = broken_.size();
  have_dashpots_ ? pull<true>(clock, expected, ledger) : pull<false>(clock, expected, ledger);
  if (broken_.size() > broken_before)
    std::erase_if(links_, [&](const Link& link) { return broken_.contains(link.id); });
}

double Springs::energy() const {
  double energy = 0;
  for (const Link& link : links_) energy += laws::spring_energy(link.law, length(offset(link)));
  return energy;
}

}  // namespace trundle
