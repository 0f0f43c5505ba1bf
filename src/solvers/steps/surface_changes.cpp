// Surfaces that appear and vanish.
#include <algorithm>

#include "solvers/steps/surfaces.hpp"

namespace trundle {
namespace {

template <class Visit>
void for_each_moving(std::span<const Ball> balls, const Grains& grains, const Visit& visit) {
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (!grains.is_fixed(i)) visit(grains.id[i], grains.position[i].xyz, grains.radius(i));
  }
  for (const Ball& ball : balls) {
    if (!ball.fixed) visit(ball.id, ball.position, ball.radius);
  }
}

}  // namespace

void Surfaces::change(const Clock& clock, std::span<const Ball> balls, const Grains& grains) {
  const double time = clock.time() + 0.5 * clock.step();
  std::vector<std::uint32_t> appeared;
  next_change_ = kInfinity;
  for (std::uint32_t index = 0; index < placed_.size(); ++index) {
    const Period& period = (*this)[index].period;
    if (period.holds(time) && !placed_[index].exists) appeared.push_back(index);
    placed_[index].exists = period.holds(time);
    next_change_ = min(next_change_, period.next_change(time));
  }
  if (appeared.empty()) return;
  std::vector<Face> faces;
  for_each_moving(balls, grains, [&](std::uint64_t id, const Vec3& centre, double radius) {
    find_faces(model_.world.cell.wrap(centre), radius, faces);
    for (const std::uint32_t surface : appeared) {
      if (std::ranges::count(faces, surface, &Face::surface) > 0) passing_.emplace_back(id, surface);
    }
  });
  std::ranges::sort(passing_);
}

void Surfaces::follow_passing(std::span<const Ball> balls, const Grains& grains) {
  if (passing_.empty()) return;
  std::vector<Passing> still;
  std::vector<Face> faces;
  for_each_moving(balls, grains, [&](std::uint64_t id, const Vec3& centre, double radius) {
    const auto own = std::ranges::equal_range(passing_, id, {}, &Passing::first);
    if (own.empty()) return;
    find_faces(model_.world.cell.wrap(centre), radius, faces);
    for (const Passing& passing : own) {
      if (std::ranges::count(faces, passing.second, &Face::surface) > 0) still.push_back(passing);
    }
  });
  std::ranges::sort(still);
  passing_ = std::move(still);
}

void Surfaces::drop_passed(std::uint64_t id, std::vector<Face>& faces) const {
  for (const Passing& passing : std::ranges::equal_range(passing_, id, {}, &Passing::first))
    std::erase_if(faces, [&](const Face& face) { return face.surface == passing.second; });
}

}  // namespace trundle
