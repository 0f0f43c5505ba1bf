#include "systems/walkers/surroundings.hpp"

#include "laws/walking.hpp"

namespace trundle::walking {
namespace {

using Kind = Sighted::Kind;

// People are counted in a lane ahead that is this long and twice this wide, in radii. Their weight falls to 0
// at its end and its sides.
constexpr double kLaneLength = 12, kLaneHalfWidth = 7;

// The distances to the nearest walls on either hand.
struct Sides {
  double left = kInfinity, right = kInfinity;

  void add(const Vec3& course, const Vec3& offset) {
    const double ahead = dot(offset, course), across = turn(course, offset);
    if (ahead > 1.5 * abs(across) || ahead < -0.5 * abs(across)) return;
    double& nearest = across >= 0 ? left : right;
    nearest = min(nearest, length(offset));
  }
};

// The walls round a walker, as far as they hide others from it.
class Screens {
 public:
  void set(const Vec3& eye, std::span<const Segment> walls) {
    screens_.clear();
    for (const auto& [from, to] : walls) {
      const bool is_anticlockwise = turn(from - eye, to - eye) > 0;
      const Vec3 right = (is_anticlockwise ? from : to) - eye, left = (is_anticlockwise ? to : from) - eye;
      screens_.push_back({right.x, right.y, left.x, left.y, turn(right, left)});
    }
  }

  // The point lies between a wall's ends, and beyond it. A branch for each would be guessed wrongly too
  // often.
  [[nodiscard]] bool hide(const Vec3& offset) const {
    double most = 0;
    for (const auto& [right_x, right_y, left_x, left_y, spread] : screens_) {
      const double from_right = right_x * offset.y - right_y * offset.x;
      const double to_left = offset.x * left_y - offset.y * left_x;
      most = max(most, min(min(from_right, to_left), from_right + to_left - spread));
    }
    return most > 0;
  }

 private:
  struct Screen {
    double right_x, right_y, left_x, left_y, spread;
  };

  std::vector<Screen> screens_;
};

// Adds up what one walker sees: first the walls, then the bodies. Avoiding is reckoned about the course that
// it wants, and not about its heading. Whatever is dead ahead counts as on the left, so two who meet keep
// right.
class Glance {
 public:
  Glance(const Surroundings::Onlooker& onlooker, const Sighted& own, Walker& walker)
      : onlooker_(onlooker),
        law_(onlooker.gait.law),
        own_(own),
        walker_(walker),
        outlook_(walker.outlook),
        course_(own.aim),
        per_radius_(1 / own.radius) {
    if (law_.bearing != 0)
      course_ = std::cos(law_.bearing) * course_ - std::sin(law_.bearing) * left_of(course_);
    const double no_gap = law_.sight + law_.speed * law_.headway;
    outlook_ = {.gap = no_gap, .gap_to_any = no_gap};
  }

  [[nodiscard]] const Vec3& course() const { return course_; }

  void add_proximity(const Vec3& offset) {
    const Vec3& facing = onlooker_.facing;
    (turn(facing, offset) >= 0 ? outlook_.left : outlook_.right) +=
        laws::proximity(dot(offset, facing), max(length_squared(offset), 1e-30), square(law_.personal_space));
  }

  void add_wall(const Segment& wall, const Vec3& offset) {
    const Vec3 further = own_.position + (5 * own_.radius) * course_;
    is_at_wall_ = is_at_wall_ || length_squared(offset) < square(3 * own_.radius);
    beside_.add(course_, offset);
    further_.add(course_, wall.nearest(further) - further);
  }

  void add_gap(const Sighted& other, const Vec3& offset, bool is_earlier) {
    constexpr double kShoulders = 0.85;  // People who walk turn their shoulders to pass.
    constexpr double kForesight = 0.3;   // s, for which the other is taken to walk on.
    const double ahead = dot(offset, onlooker_.facing), across = turn(onlooker_.facing, offset);
    const double touching = own_.radius + other.radius;
    // Few are in its path, so one branch for both tests is well foreseen.
    if (min(ahead, touching - abs(across)) <= 0 || other.kind == Kind::kThing) return;
    // Seen across a periodic face, the other is that much further along its way.
    const double way = other.way - dot(offset - (other.position - own_.position), other.aim);
    const bool walks = other.kind == Kind::kWalking;
    const bool gives_way =
        (way < own_.way || (way == own_.way && is_earlier)) && (walks || has_gathered(other));
    if (gives_way && walks) make_room(other, offset);
    const double width = walks ? kShoulders * touching : touching;
    if (abs(across) >= width) return;
    const double gap = max(0.0, ahead - sqrt(width * width - across * across)) +
                       kForesight * max(0.0, dot(other.velocity, onlooker_.facing));
    outlook_.gap_to_any = min(outlook_.gap_to_any, gap);
    if (!gives_way) return;
    // It nears those who have gathered as gently as the goal, or it would bump them on.
    outlook_.gap = min(outlook_.gap, walks ? gap : gap * law_.headway / law_.approach_time);
    if (walks && gap < touching) walker_.gained_at = max(walker_.gained_at, other.gained_at);
  }

  void add_ahead(const Sighted& other, const Vec3& offset) {
    constexpr double kRoundGathering = 0.5;
    const double ahead = dot(offset, course_), across = turn(course_, offset);
    if (ahead <= 0 || (law_.bearing == 0 && ahead > own_.way + own_.radius + other.radius)) return;
    if (other.kind != Kind::kThing) {
      const double side = across * (per_radius_ * (1 / kLaneHalfWidth));
      const double weight = max(0.0, 1 - square(ahead * (per_radius_ * (1 / kLaneLength)))) *
                            max(0.0, 1 - side * side) * square(other.radius * per_radius_);
      people_ += weight;
      more_on_left_ += weight * std::clamp(2 * side, -1.0, 1.0);
    }
    if (has_gathered(other)) {
      urge_ -= kRoundGathering * across / length(offset);
      if (other.way < own_.way && length(offset) < 2.5 * own_.radius + other.radius) is_at_gathering_ = true;
    }
    avoid(other, offset);
  }

  void finish() {
    constexpr double kToThinnerSide = 1.25, kRoundCorner = 0.65;
    // With no goal there is no course, and a user's law can only turn from what is before its face.
    if (!walker_.goal)
      outlook_.veer = std::clamp(law_.avoidance * (outlook_.right - outlook_.left), -law_.avoidance_limit,
                                 law_.avoidance_limit);
    constexpr double kSearchTime = 3;  // s, for which it seeks a place nearer to the goal.
    if (own_.kind == Kind::kGathered && !is_at_gathering_) walker_.least_way = kInfinity;
    if (is_at_gathering_ && (own_.kind == Kind::kGathered || own_.delay > kSearchTime)) {
      walker_.least_way = kAsNearAsItCan;
      outlook_.gap = 0;
      return;
    }
    if (own_.kind != Kind::kWalking) return;
    // Walls that run on beside the lane narrow it. Those of a door do not.
    const double left = open_share(max(beside_.left, further_.left)),
                 right = open_share(max(beside_.right, further_.right));
    constexpr double kUsualRadius = 0.2,
                     kArea = 8.0 / 9 * kLaneLength * kLaneHalfWidth * kUsualRadius * kUsualRadius;
    // Half of the walker itself is in the lane.
    outlook_.density = (people_ + min(0.5, people_)) / (kArea * max(0.5, left + right));
    if (law_.avoidance == 0) return;
    // Without these a wide stream would shrink to a file at each corner.
    const double excess = (more_on_left_ - 0.7 * people_ * (left - right) / (left + right)) / (people_ + 1);
    const double slowed = 1 - laws::share_of_speed(outlook_.density);
    urge_ -= kToThinnerSide * excess * slowed;
    if (slowed > 0.05)
      urge_ +=
          kRoundCorner * slowed * (walker_.way.node == Way::kStraight ? side_from_corner() : open_side());
    const double most = widest_veer(beside_.left), least = -widest_veer(beside_.right);
    const double veer = least > most ? 0.5 * (least + most) : std::clamp(law_.avoidance * urge_, least, most);
    outlook_.veer = veer * std::clamp(own_.way / own_.radius, 0.0, 1.0);
  }

 private:
  [[nodiscard]] bool has_gathered(const Sighted& other) const {
    return (other.kind == Kind::kArrived || other.kind == Kind::kGathered) && other.goal == own_.goal;
  }

  // Of the lane's weight, that which lies on one side and short of a wall.
  [[nodiscard]] double open_share(double wall) const {
    const double x = std::clamp(wall / (kLaneHalfWidth * own_.radius), 0.01, 1.0);
    return 0.75 * x - 0.25 * x * x * x;
  }

  // 1 if the floor is open only to the left of the corner that it makes for, -1 if to the right, and 0 at a
  // door.
  [[nodiscard]] double open_side() const {
    const double beyond = length(walker_.way.point - own_.position) + 5 * own_.radius;
    const auto is_open = [&](double side) {
      return onlooker_.plan.is_clear(
                 own_.position, own_.position + beyond * (0.8 * course_ + (0.6 * side) * left_of(course_)))
                 ? 1
                 : 0;
    };
    return is_open(1) - is_open(-1);
  }

  // The same for a corner that its way only passes. If all turned as soon as they saw round it, they would
  // cut across those nearer to it, and a wide stream would go on as a narrow one along the inner wall.
  [[nodiscard]] double side_from_corner() const {
    constexpr double kWideBerth = 40, kAhead = 75;  // In radii.
    const FloorPlan& plan = onlooker_.plan;
    const auto has_room = [&](const Vec3& aside) {
      return plan.is_clear(own_.position, own_.position + aside) &&
             plan.is_clear(own_.position, own_.position - aside);
    };
    const Vec3 wide = (kWideBerth * own_.radius) * left_of(course_);
    if (!has_room(0.5 * wide)) return 0;
    const Vec3 aside = has_room(wide) ? wide : 0.5 * wide;
    const auto is_open = [&](double side, double distance) {
      const Vec3 start = own_.position + side * aside;
      return plan.is_clear(start, start + distance * course_);
    };
    const double far = kAhead * own_.radius;
    for (const double side : {1.0, -1.0}) {
      if (!is_open(-side, min(far, own_.way)) && is_open(side, far)) return side;
    }
    return 0;
  }

  // Less the nearer the wall is, and below 0 for one that it brushes.
  [[nodiscard]] double widest_veer(double wall) const {
    return std::clamp(0.5 * (wall / own_.radius - 1.25), -law_.avoidance_limit, law_.avoidance_limit);
  }

  // It steps back from one whom it holds up, and soonest in a doorway. Those behind it then step back too.
  void make_room(const Sighted& other, const Vec3& offset) {
    const double patience = is_at_wall_ && dot(other.aim, own_.aim) < 0 ? 1 : 2;  // s.
    const double room = dot(other.aim, offset) >= 0 ? other.retreat
                        : other.delay > patience    ? own_.radius
                                                    : 0;
    if (room == 0) return;
    const double short_by = own_.radius + other.radius + room - length(offset);
    if (short_by > 0) outlook_.gap = min(outlook_.gap, -min(short_by, own_.radius));
  }

  // Only what it gains on counts, and by how nearly their paths meet.
  void avoid(const Sighted& other, const Vec3& offset) {
    constexpr double kLongestForesight = 0.5;  // s.
    const double ahead = dot(offset, course_), closing = onlooker_.free_speed - dot(other.velocity, course_);
    const double foresight = min(ahead / max(closing, 1e-9), kLongestForesight);
    const double miss = turn(course_, offset + foresight * other.velocity);
    const double berth = own_.radius + other.radius + 0.6 * law_.personal_space;
    if (min(closing, berth - abs(miss)) <= 0) return;
    const double distance = length(offset);
    const double nearness = max(own_.radius, distance - max(0.0, other.radius - own_.radius));
    const double weight =
        min(2.0, closing / onlooker_.free_speed) * (1 - square(miss / berth)) *
        laws::proximity(nearness * ahead / distance, square(nearness), square(law_.personal_space));
    urge_ -= std::copysign(weight, miss + 0.0);  // The sum is never -0.
  }

  const Surroundings::Onlooker& onlooker_;
  const laws::WalkingLaw& law_;
  const Sighted& own_;
  Walker& walker_;
  laws::Outlook& outlook_;
  Vec3 course_;
  double per_radius_;
  Sides beside_, further_;
  bool is_at_wall_ = false, is_at_gathering_ = false;
  double people_ = 0, more_on_left_ = 0;
  double urge_ = 0;  // To veer to the left.
};

}  // namespace

void Surroundings::sort(const PeriodicCell& cell, double sight, const Workers& workers) {
  // Bodies are seen by their centres, so all are entered at one size, which sets that of the cells.
  size_ = sight / 6;
  centres_.clear();
  for (const Sighted& each : sighted) centres_.push_back({each.position, each.radius > 0 ? size_ : 0});
  grid_.build(centres_, 0, cell, workers);
  sorted_.clear();
  for (const std::uint32_t index : grid_.order()) sorted_.push_back(centres_[index]);
}

// Only a third of those in the cells are in the circle and ahead. They are picked out without a branch.
std::span<const Surroundings::Ahead> Surroundings::find_ahead(const Vec3& eye, const Vec3& lead, double reach,
                                                              const Vec3& facing,
                                                              const PeriodicCell& cell) const {
  thread_local std::vector<Ahead> found;
  if (found.size() <= sorted_.size()) found.resize(sorted_.size() + 1);
  const bool repeats = cell.repeats();
  Ahead* out = found.data();
  grid_.for_each_near(eye + lead, max(0.0, reach - size_),
                      [&, eye, lead, facing, reach](std::uint32_t place) {
                        Vec3 offset{sorted_[place].xyz.x - eye.x, sorted_[place].xyz.y - eye.y, 0};
                        if (repeats) offset = cell.shortest(offset);
                        const double x = offset.x, y = offset.y;
                        *out = {x, y, place};
                        out += static_cast<int>(square(x - lead.x) + square(y - lead.y) <= square(reach)) &
                               (static_cast<int>(x * facing.x + y * facing.y > 0) |
                                static_cast<int>(x * lead.x + y * lead.y >= 0));
                      });
  return {found.data(), out};
}

void Surroundings::look(const Onlooker& onlooker, const PeriodicCell& cell, Walker& walker) const {
  const Sighted& own = sighted[onlooker.body];
  const double sight = onlooker.gait.law.sight;
  const bool has_own_law = onlooker.gait.turn_law || onlooker.gait.speed_law;
  Glance glance(onlooker, own, walker);
  // One of a crowd who has been jostled well inside its stand-off steps back.
  const laws::WalkingLaw& law = onlooker.gait.law;
  if (const double inside = -own.way - 0.5 * own.radius;
      own.kind == Kind::kArrived && inside > 0 && onlooker.gait.is_crowd && onlooker.gait.makes_for_goal() &&
      own.way + law.stand_off > own.radius)
    walker.outlook.gap = -inside * law.headway / law.approach_time;
  if (own.kind != Kind::kWalking && own.kind != Kind::kGathered && !has_own_law) return;
  // The usual law needs only a circle ahead.
  const Vec3 lead = has_own_law ? Vec3{} : (0.35 * sight) * glance.course();
  const double reach = has_own_law ? sight : 0.65 * sight;

  thread_local std::vector<Segment> of_this_thread;
  std::vector<Segment>& walls = of_this_thread;
  onlooker.plan.find_walls(own.position + lead, reach, walls);
  thread_local Screens screens_of_this_thread;
  Screens& screens = screens_of_this_thread;
  screens.set(own.position, walls);
  double nearest_wall = kInfinity;  // Squared.
  for (const Segment& wall : walls) {
    const Vec3 offset = wall.nearest(own.position) - own.position;
    nearest_wall = min(nearest_wall, length_squared(offset));
    glance.add_wall(wall, offset);
    if (has_own_law && !screens.hide(0.999 * offset)) glance.add_proximity(offset);
  }
  for (const auto& [x, y, place] : find_ahead(own.position, lead, reach, onlooker.facing, cell)) {
    const Vec3 offset{x, y, 0};
    const std::uint32_t index = grid_.order()[place];
    if (index == onlooker.body || (x * x + y * y > nearest_wall && screens.hide(offset))) continue;
    glance.add_gap(sighted[index], offset, index < onlooker.body);
    if (index == onlooker.goal_body) continue;
    glance.add_ahead(sighted[index], offset);
    if (has_own_law) glance.add_proximity(offset);
  }
  glance.finish();
}

}  // namespace trundle::walking
