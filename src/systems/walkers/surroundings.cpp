#include "systems/walkers/surroundings.hpp"

namespace trundle {
namespace {

constexpr double kSkin = 0.8;  // m.

// Something dead ahead counts as on the left, so that two who meet head on both keep to the right.
void add_proximity(double weight, double across, double& left, double& right) {
  const double on_left = weight * static_cast<int>(across >= 0);
  left += on_left;
  right += weight - on_left;
}

}  // namespace

void Surroundings::update(const StepContext& context, std::span<const Body> bodies,
                          std::span<const std::uint32_t> walkers, const Workers& workers) {
  const PeriodicCell& cell = context.model.world.cell;
  const auto has_stayed = [](const Body& body, const Vec3& then) {
    return length_squared(body.position - then) <= square(0.5 * kSkin);
  };
  const double walls_moved = (context.clock.time() - listed_time_) * context.surfaces.top_speed;
  if (walls_moved <= 0.5 * kSkin && std::ranges::equal(bodies, listed_at_, has_stayed)) return;
  listed_time_ = context.clock.time();
  listed_at_.resize(bodies.size());
  std::ranges::transform(bodies, listed_at_.begin(), &Body::position);

  // Bodies are seen by their centres, so all are entered at one size, which sets that of the cells.
  const double size = 0.25 * (context.model.gaits[0].law.sight + kSkin);
  std::vector<Quad<double>> centres;
  centres.reserve(bodies.size());
  for (const Body& body : bodies) centres.push_back({body.position, body.radius > 0 ? size : 0});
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
          std::ranges::sort(
              lists.bodies);  // So the order of the sums does not depend on when the list was made.
          context.surfaces.find_faces(at, reach, lists.faces);
        }
      });
}

// Only a third of the list is ahead and in sight. Picking those out without a branch halves the time.
std::span<const Surroundings::Ahead> Surroundings::look_ahead(const Lists& lists, const PeriodicCell& cell,
                                                              const Vec3& facing, double sight) const {
  thread_local std::vector<Ahead> found;
  if (found.size() < lists.bodies.size()) found.resize(lists.bodies.size());
  const bool repeats = cell.repeats();
  const double x = sighted[lists.body].x, y = sighted[lists.body].y, along_x = facing.x, along_y = facing.y;
  Ahead* out = found.data();
  for (const std::uint32_t index : lists.bodies) {
    Vec3 offset{sighted[index].x - x, sighted[index].y - y, 0};
    if (repeats) offset = cell.shortest(offset);
    *out = {offset.x, offset.y, index};
    out += static_cast<int>(offset.x * along_x + offset.y * along_y > 0) &
           static_cast<int>(square(offset.x) + square(offset.y) <= sight * sight);
  }
  return {found.data(), out};
}

void Surroundings::sense(const StepContext& context, std::size_t walker, const Body& body, const Vec3& facing,
                         std::uint32_t goal, laws::Senses& senses) const {
  const laws::WalkingLaw& law = context.model.gaits[*body.gait].law;
  const Lists& lists = lists_[walker];
  const Sighted& own = sighted[lists.body];
  double left = 0, right = 0;
  senses.gap = law.sight + law.speed * law.headway;  // As good as none.
  for (const auto& [x, y, index] : look_ahead(lists, context.model.world.cell, facing, law.sight)) {
    const double ahead = x * facing.x + y * facing.y, across = y * facing.x - x * facing.y;
    if (index != goal)
      add_proximity(laws::proximity(ahead, x * x + y * y, square(law.personal_space)), across, left, right);
    const Sighted& other = sighted[index];
    const double width = own.radius + other.radius;
    if (abs(across) >= width) continue;
    // Seen across a periodic face, the other is that much further along its way.
    const double way =
        other.way - (x - (other.x - own.x)) * other.aim_x - (y - (other.y - own.y)) * other.aim_y;
    if (way < own.way) senses.gap = min(senses.gap, ahead - sqrt(width * width - across * across));
  }
  senses.left = left;
  senses.right = right;
  sense_walls(context, lists, body, facing, senses);
}

// The nearest points are those at which a sphere as large as the walker's sight would touch each surface.
void Surroundings::sense_walls(const StepContext& context, const Lists& lists, const Body& body,
                               const Vec3& facing, laws::Senses& senses) const {
  constexpr double kSteepestFloor = 0.7;  // The height of its normal.
  thread_local Manifold touches;
  const Gait& gait = context.model.gaits[*body.gait];
  const auto* goal = std::get_if<Gait::ToSurface>(&gait.goal);
  for (auto first = lists.faces.begin(), last = first; first != lists.faces.end(); first = last) {
    last = std::find_if(first, lists.faces.end(),
                        [&](const Face& face) { return face.surface != first->surface; });
    if (goal != nullptr && goal->index == first->surface) continue;
    collide({nullptr, gait.law.sight, {body.position}}, context.surfaces.set_of({first, last}), touches);
    for (const ContactPoint& touch : touches) {
      const Vec3 offset = touch.point - body.position;
      if (abs(touch.normal.z) > kSteepestFloor || offset.z <= -0.999 * body.radius) continue;
      add_proximity(laws::proximity(dot(offset, facing), max(length_squared(offset), 1e-30),
                                    square(gait.law.personal_space)),
                    cross(facing, offset).z, senses.left, senses.right);
    }
  }
}

}  // namespace trundle
