#include "solvers/steps/walkers/surroundings.hpp"

namespace trundle {
namespace {

constexpr double kSkin = 0.8;  // m.

// Something dead ahead counts as on the left, so that two who meet head on both keep to the right.
void add_proximity(double weight, double across, laws::Senses& senses) {
  const double left = across >= 0 ? 1 : 0;
  senses.left += left * weight;
  senses.right += (1 - left) * weight;
}

}  // namespace

void Surroundings::update(const StepContext& context, std::span<const Ball> bodies,
                          std::span<const std::uint32_t> walkers, const Workers& workers) {
  const PeriodicCell& cell = context.model.world.cell;
  const auto has_stayed = [](const Ball& body, const Vec3& then) {
    return length_squared(body.position - then) <= square(0.5 * kSkin);
  };
  const double walls_moved = (context.clock.time() - listed_time_) * context.surfaces.top_speed();
  if (walls_moved <= 0.5 * kSkin && std::ranges::equal(bodies, listed_at_, has_stayed)) return;
  listed_time_ = context.clock.time();
  listed_at_.resize(bodies.size());
  std::ranges::transform(bodies, listed_at_.begin(), &Ball::position);

  // Bodies are seen by their centres, so all are entered at one size, which sets that of the cells.
  const double size = 0.25 * (context.model.gaits[0].law.sight + kSkin);
  std::vector<Quad<double>> centres;
  centres.reserve(bodies.size());
  for (const Ball& body : bodies) centres.push_back({body.position, body.radius > 0 ? size : 0});
  grid_.build(centres, 0, cell, workers);
  lists_.resize(walkers.size());
  workers.for_stretches(
      walkers.size(), [&](std::size_t begin, std::size_t end) __attribute__((flatten)) {
        for (std::size_t k = begin; k < end; ++k) {
          Lists& lists = lists_[k];
          lists.body = walkers[k];
          const Vec3 at = centres[lists.body].xyz;
          const double reach = context.model.gaits[*bodies[lists.body].gait].law.sight + kSkin;
          lists.bodies.clear();
          grid_.for_each_near(at, max(0.0, reach - size), [&](std::uint32_t place) {
            const std::uint32_t other = grid_.order()[place];
            if (other != lists.body &&
                length_squared(cell.shortest(centres[other].xyz - at)) <= reach * reach)
              lists.bodies.push_back(other);
          });
          context.surfaces.find_faces(at, reach, lists.faces);
        }
      });
}

void Surroundings::sense(const StepContext& context, std::size_t walker, const Ball& body, const Vec3& facing,
                         std::uint32_t goal, laws::Senses& senses) const {
  const laws::WalkingLaw& law = context.model.gaits[*body.gait].law;
  const PeriodicCell& cell = context.model.world.cell;
  const bool repeats = cell.repeats();
  const double sight_squared = square(law.sight), space_squared = square(law.personal_space);
  const Lists& lists = lists_[walker];
  const Sighted own = sighted[lists.body];
  laws::Senses sums = senses;
  sums.gap = law.sight + law.speed * law.headway;  // As good as none.
  for (const std::uint32_t index : lists.bodies) {
    const Sighted& other = sighted[index];
    const Vec3 direct{other.x - own.x, other.y - own.y, 0}, offset = repeats ? cell.shortest(direct) : direct;
    const double ahead = offset.x * facing.x + offset.y * facing.y,
                 across = offset.y * facing.x - offset.x * facing.y;
    const double squared = max(ahead * ahead + across * across, 1e-30), width = own.radius + other.radius;
    const double is_avoided =
        static_cast<double>(static_cast<int>(squared <= sight_squared) & static_cast<int>(index != goal));
    add_proximity(is_avoided * laws::proximity(ahead, squared, space_squared), across, sums);
    if (max(abs(across) - width, max(-ahead, squared - sight_squared)) >= 0) continue;
    // Seen across a periodic face, the other is that much further along its way.
    const double way = other.way - (offset.x - direct.x) * other.aim_x - (offset.y - direct.y) * other.aim_y;
    if (way < own.way) sums.gap = min(sums.gap, ahead - sqrt(width * width - across * across));
  }
  sense_walls(context, lists, body, facing, sums);
  senses = sums;
}

// The nearest points are those at which a sphere as large as the walker's sight would touch each surface.
void Surroundings::sense_walls(const StepContext& context, const Lists& lists, const Ball& body,
                               const Vec3& facing, laws::Senses& senses) const {
  constexpr double kSteepestFloor = 0.7;  // The height of its normal.
  thread_local std::vector<SurfaceTouch> touches;
  const Gait& gait = context.model.gaits[*body.gait];
  const auto* goal = std::get_if<Gait::ToSurface>(&gait.goal);
  for (auto first = lists.faces.begin(), last = first; first != lists.faces.end(); first = last) {
    last = std::find_if(first, lists.faces.end(),
                        [&](const Face& face) { return face.surface != first->surface; });
    if (goal != nullptr && goal->index == first->surface) continue;
    context.surfaces.find_touches(body.position, gait.law.sight, {first, last}, touches);
    for (const SurfaceTouch& touch : touches) {
      const Vec3 offset = touch.point - body.position;
      if (abs(touch.normal.z) > kSteepestFloor || offset.z <= -0.999 * body.radius) continue;
      add_proximity(laws::proximity(dot(offset, facing), max(length_squared(offset), 1e-30),
                                    square(gait.law.personal_space)),
                    cross(facing, offset).z, senses);
    }
  }
}

}  // namespace trundle
