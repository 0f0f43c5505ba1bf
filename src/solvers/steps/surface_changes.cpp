// Surfaces that appear and vanish.
#include <algorithm>

#include "solvers/steps/surfaces.hpp"

namespace trundle {

void Surfaces::change(const Clock& clock) {
  const double time = clock.time() + 0.5 * clock.tick();
  next_change_ = kInfinity;
  for (std::uint32_t index = 0; index < placed_.size(); ++index) {
    const TimeWindow& period = (*this)[index].period;
    if (period.holds(time) && !placed_[index].exists) appeared_.push_back(index);
    placed_[index].exists = period.holds(time);
    next_change_ = min(next_change_, period.next_change(time));
  }
}

std::vector<Surfaces::Passing> Surfaces::find_passing(const Particles& grains,
                                                      std::span<const Body> balls) const {
  std::vector<Passing> found;
  std::vector<Face> faces;
  const auto look_at = [&](std::uint64_t id, const Vec3& centre, double radius) {
    const auto own = std::ranges::equal_range(passing_, id, {}, &Passing::first);
    if (own.empty() && appeared_.empty()) return;
    find_faces(model_.world.cell.wrap(centre), radius, faces);
    const auto keep_if_cut = [&](std::uint32_t surface) {
      if (std::ranges::count(faces, surface, &Face::surface) > 0) found.emplace_back(id, surface);
    };
    std::ranges::for_each(own, keep_if_cut, &Passing::second);
    std::ranges::for_each(appeared_, keep_if_cut);
  };
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (!grains.is_fixed(i)) look_at(grains.id[i], grains.position[i].xyz, grains.radius(i));
  }
  for (const Body& ball : balls) {
    if (!ball.fixed) look_at(ball.id, ball.position, ball.radius);
  }
  return found;
}

void Surfaces::let_pass(std::vector<Passing> passing) {
  passing_ = std::move(passing);
  std::ranges::sort(passing_);
  appeared_.clear();
}

void Surfaces::drop_passed(std::uint64_t id, std::vector<Face>& faces) const {
  for (const Passing& passing : std::ranges::equal_range(passing_, id, {}, &Passing::first))
    std::erase_if(faces, [&](const Face& face) { return face.surface == passing.second; });
}

}  // namespace trundle
