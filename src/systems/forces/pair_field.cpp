#include "systems/forces/pair_field.hpp"

#include "collision/near_pairs.hpp"

namespace trundle {

void PairField::choose_members(const AllSpheres& spheres, std::span<const std::uint32_t> by_id) {
  members_.clear();
  for (const std::uint32_t i : by_id) {
    if (!force_.on.has(spheres.id(i))) continue;
    const Sphere sphere = spheres.sphere(i);
    members_.push_back({i, spheres.mass(i), sphere.inverse_mass, sphere.radius});
  }
  points_.resize(members_.size());
  velocities_.resize(members_.size());
}

// The list speaks of members by their place, and holds while no place's point has moved far, whoever stands
// there.
void PairField::renew_list_if_needed() {
  const double skin = 0.2 * force_.cutoff;
  const auto is_near = [&](const Vec3& now, const Vec3& then) {
    return length_squared(cell_.shortest(now - then)) <= square(0.5 * skin);
  };
  if (std::ranges::equal(points_, points_at_listing_, is_near)) return;
  points_at_listing_ = points_;
  list_.clear();
  for_each_near_pair(points_, force_.cutoff + skin, cell_,
                     [&](std::uint32_t i, std::uint32_t j) { list_.emplace_back(i, j); });
  std::ranges::sort(list_);  // So the order of the sums does not depend on when the list was made.
}

double PairField::apply(const AllSpheres& spheres, std::span<Push> pushes) {
  Bounds spread;
  for (std::size_t k = 0; k < members_.size(); ++k) {
    const Sphere sphere = spheres.sphere(members_[k].index);
    points_[k] = sphere.position;
    spread.include(velocities_[k] = sphere.motion.velocity);
  }
  // No pair may leap far into the cutoff unseen.
  quickest_ = spread.empty() ? 0 : length_squared(spread.size()) / square(4 * force_.cutoff);
  if (force_.cutoff == kInfinity) {
    for_each_near_pair(points_, kInfinity, cell_,
                       [&](std::uint32_t i, std::uint32_t j) { queue(i, j, pushes); });
  } else {
    renew_list_if_needed();
    for (const auto& [i, j] : list_) queue(i, j, pushes);
  }
  flush(pushes);
  return quickest_;
}

void PairField::queue(std::uint32_t i, std::uint32_t j, std::span<Push> pushes) {
  const Vec3 offset = cell_.shortest(points_[i] - points_[j]);
  const double distance = length(offset);
  if (distance == 0 || distance > force_.cutoff) return;
  const Member &first = members_[i], &second = members_[j];
  const std::array values{distance, first.mass, second.mass, first.radius, second.radius};
  for (std::size_t slot = 0; slot < values.size(); ++slot) inputs_[slot][queued_.size()] = values[slot];
  queued_.push_back(
      {&first, &second, (1 / distance) * offset, length_squared(velocities_[i] - velocities_[j])});
  if (queued_.size() == kBatch) flush(pushes);
}

void PairField::flush(std::span<Push> pushes) {
  std::array<lang::Column<double>, PairForce::kSlots> columns;
  for (std::size_t slot = 0; slot < columns.size(); ++slot) columns[slot] = {inputs_[slot].data()};
  std::array<double, kBatch> repulsion, slope;
  force_.formula.evaluate(columns, std::array{repulsion.data(), slope.data()}, queued_.size(), scratch_);
  for (std::size_t k = 0; k < queued_.size(); ++k) {
    const auto& [first, second, direction, speed_squared] = queued_[k];
    pushes[first->index].force += repulsion[k] * direction;
    pushes[second->index].force -= repulsion[k] * direction;
    const double inverse_mass = first->inverse_mass + second->inverse_mass;
    const double nearness = 1 / inputs_[PairForce::kDistance][k];
    // A quick pass is over before the force's own time, and counts as far as it deflects them.
    const double passing = nearness * min(speed_squared * nearness, 100 * abs(repulsion[k]) * inverse_mass);
    quickest_ = max(quickest_, max(passing, abs(slope[k]) * inverse_mass));
  }
  queued_.clear();
}

}  // namespace trundle
