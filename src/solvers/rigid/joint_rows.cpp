// From an island's joints to the problem of their impulses, and back. Locked coordinates, springs and motors
// with no limit are ties, and get an impulse in each half of a substep.
#include "solvers/rigid/island.hpp"

namespace trundle::rigid {

namespace {

double total_of(const Efforts& own) { return own.friction + own.motor + own.spring + own.low - own.high; }

// Of a motor's impulse. What a limit takes from it at once moves nothing.
double working_part(const Efforts& own) {
  return own.motor > 0 ? max(0.0, own.motor - max(0.0, own.high)) : min(0.0, own.motor + max(0.0, own.low));
}

double target_of(const Motor& motor, const JointState& state, double time) {
  return state.target ? *state.target : motor.target.at(time);
}

// The share of a dashpot that acts on the speed at the substep's end, and not on that in its middle. Near 0
// that is second order, and near 1 it leaves no ringing, however strong the dashpot is.
double late_share(const Connection& joint, double substep) {
  // Too low a mobility would leave it ringing, and a long limb gives way far more easily than it would in one
  // piece.
  const bool is_one_piece = free_axes(joint.joint->type).size() == 1 && joint.beyond.size() <= 2;
  const double strength =
      0.5 * substep * joint.joint->law.damping * (is_one_piece ? joint.mobility : joint.own_mobility);
  return strength / (1 + strength);
}

Wrench<double> wrench_of(const Connection& joint, const std::array<Efforts, 3>& impulses) {
  Six parts = joint.locked;
  const std::span<const std::uint8_t> axes = free_axes(joint.joint->type);
  for (std::size_t n = 0; n < axes.size(); ++n) parts[axes[n]] = total_of(impulses[n]);
  Wrench<double> wrench;
  for (std::size_t k = 0; k < 6; ++k)
    (k < 3 ? wrench.force : wrench.torque) += parts[k] * joint.at.directions[k];
  return wrench;
}

Efforts operator*(double factor, const Efforts& a) {
  return {factor * a.friction, factor * a.motor, factor * a.spring, factor * a.low, factor * a.high};
}

}  // namespace

// The rows of one joint in one solve.
class Island::JointRows {
 public:
  JointRows(const Island& island, std::uint32_t k, Solve kind, ImpulseProblem& problem, Uses& uses,
            Uses& tie_uses)
      : island_(island),
        own_(island.stage_.connections[k]),
        state_(island.stage_.joints[k]),
        joint_(*own_.joint),
        kind_(kind),
        step_(island.substep_),
        relative_(island.relative_motion(own_)),
        problem_(problem),
        uses_(uses),
        tie_uses_(tie_uses),
        a_(side(own_.moves[1] ? 1 : 0)),
        b_(own_.moves[0] && own_.moves[1] ? side(0) : Side{problem.bodies()}) {}

  void add() {
    for (const std::size_t k : locked_axes(joint_.type)) {
      own_.locked[k] = 0;
      if (own_.at.play[k] == kLoosePlay) continue;
      const double miss = own_.at.coordinates[k], play = own_.at.play[k] * own_.length / own_.scale(k);
      add_tie(k,
              kind_ == Solve::kFirstHalf
                  ? mended_share() * mending_speed(k, miss - std::clamp(miss, -play, play))
                  : 0,
              0, own_.locked[k]);
    }
    const std::span<const std::uint8_t> axes = free_axes(joint_.type);
    for (std::size_t n = 0; n < std::min<std::size_t>(axes.size(), 2); ++n) {
      add_limit(axes[n], 1, joint_.limits[n].low, own_.first[n].low, own_.impulses[n].low);
      add_limit(axes[n], -1, joint_.limits[n].high, own_.first[n].high, own_.impulses[n].high);
    }
    if (joint_.motor && joint_.motor->kind != Motor::kEffort) add_motor(axes[0], *joint_.motor);
    if (kind_ == Solve::kImpact) return;
    for (std::size_t n = 0; n < axes.size(); ++n) add_spring(axes[n], own_.impulses[n].spring);
    if (joint_.law.friction == 0) return;
    const bool is_ball = joint_.type == JointType::kBall;
    for (std::size_t n = 0; n < axes.size(); ++n) {
      add_row(axes[n], 1, 0, own_.impulses[n].friction);
      if (!is_ball || n == 2) bound(is_ball ? 3 : 1, joint_.law.friction / own_.scale(axes[n]));
    }
  }

 private:
  // The first side's roots are negative, since it gets the opposite impulse.
  struct Side {
    std::uint32_t slot = 0;
    double linear_root = 0;
    Matrix3 root;
    Vec3 lever{};
  };

  [[nodiscard]] Side side(std::size_t which) const {
    const Traits& traits = island_.stage_.traits[own_.movers[which]];
    const double sign = which == 1 ? 1 : -1;
    return {traits.slot, sign * traits.linear_root, sign * traits.root,
            own_.at.anchor - island_.stage_.movers[own_.movers[which]].position};
  }
  [[nodiscard]] bool drifts_next() const { return kind_ == Solve::kFirstHalf || kind_ == Solve::kSettling; }
  // What is met to rounding is left alone, so that things can rest.
  [[nodiscard]] double mending_speed(std::size_t k, double miss) const {
    return own_.scale(k) * abs(miss) < 1e-9 * own_.length ? 0 : -miss / step_;
  }

  // The share of an old error that this substep mends. To mend all in a very short one would throw the links
  // about.
  [[nodiscard]] double mended_share() const { return min(1.0, 4 * step_ / island_.stage_.step); }

  // Its speed is 0 where the coordinate changes at `wanted`.
  [[nodiscard]] Row row_of(std::size_t k, double sign, double wanted, double impulse) const {
    const double factor = sign * own_.scale(k);
    const Vec3 direction = factor * own_.at.directions[k];
    const auto of = [&](const Side& side) {
      const Vec3 linear = k < 3 ? side.linear_root * direction : Vec3{};
      const Vec3 angular = side.root * (k < 3 ? cross(side.lever, direction) : direction);
      return Six{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
    };
    return {of(a_), of(b_),
            factor * (own_.at.speed(k, relative_) + (drifts_next() ? own_.bend[k] : 0) - wanted), impulse};
  }

  void add_tie(std::size_t k, double wanted, double compliance, double& impulse) {
    impulse = 0;
    if (k >= 3 && a_.root == Matrix3{}) return;  // A point on a rail has no turning to stop.
    problem_.ties.push_back({row_of(k, 1, wanted, 0), a_.slot, b_.slot, compliance * square(own_.scale(k))});
    tie_uses_.emplace_back(&impulse, own_.scale(k));
  }

  void add_row(std::size_t k, double sign, double wanted, double& impulse) {
    problem_.rows.push_back(row_of(k, sign, wanted, kind_ == Solve::kImpact ? 0 : impulse / own_.scale(k)));
    uses_.emplace_back(&impulse, own_.scale(k));
  }

  // Gives the last rows the limit of a force.
  void bound(std::uint32_t size, double force) {
    const double duration = drifts_next() ? 0.5 * step_ : step_;
    problem_.blocks.push_back({.a = a_.slot,
                               .b = b_.slot,
                               .first = static_cast<std::uint32_t>(problem_.rows.size()) - size,
                               .size = size,
                               .is_friction = true,
                               .preload = duration,
                               .limit = force,
                               .third_limit = force});
  }

  [[nodiscard]] double room_to(std::size_t k, double sign, double limit) const {
    return sign * (own_.at.coordinates[k] - limit);
  }
  [[nodiscard]] bool is_closed(std::size_t k, double room) const {
    return own_.scale(k) * room <= 1e-6 * own_.length;
  }

  void add_limit(std::size_t k, double sign, double limit, double first, double& impulse) {
    constexpr double kWidestReach = 1;  // In radians, which no substep turns.
    const double room = room_to(k, sign, limit);
    const bool is_row = kind_ == Solve::kFirstHalf
                            ? room < (k < 3 ? kInfinity : kWidestReach)
                            : is_closed(k, room) || (kind_ == Solve::kSecondHalf && first > 0);
    if (!is_row) {
      impulse = 0;
      return;
    }
    add_row(k, sign,
            kind_ == Solve::kFirstHalf ? (room < 0 ? mended_share() : 1) * mending_speed(k, sign * room) : 0,
            impulse);
    problem_.blocks.push_back({a_.slot, b_.slot, static_cast<std::uint32_t>(problem_.rows.size()) - 1});
  }

  [[nodiscard]] double wanted_speed(std::size_t k, const Motor& motor) const {
    // A table that jumps at the substep's end does so in the next.
    const double time = island_.time_ - (drifts_next() ? 0 : 1e-7 * step_);
    if (motor.kind == Motor::kSpeed)
      return target_of(motor, state_, drifts_next() ? time + 0.5 * step_ : time);
    const double nudge = drifts_next() ? 1e-7 * step_ : 0;
    const double slope = state_.target ? 0 : motor.target.slope_at(time + (drifts_next() ? 0.5 * step_ : 0));
    const double target = target_of(motor, state_, time + nudge) - slope * (time + nudge - island_.time_);
    const double error = -step_ * mending_speed(k, target - own_.at.coordinates[k]);
    // It brakes against the weight, and keeps some effort for loads that it cannot know.
    const double spare =
        max(0.1 * motor.max_effort, motor.max_effort - max(0.0, std::copysign(1.0, error) * own_.weight));
    return slope + laws::closing_speed(error, 0.5 * spare * own_.mobility, motor.max_speed, step_);
  }

  void add_motor(std::size_t k, const Motor& motor) {
    double& impulse = own_.impulses[0].motor;
    if (motor.max_effort < kInfinity) {
      if (kind_ == Solve::kImpact) {
        impulse = 0;
        return;
      }
      add_row(k, 1, wanted_speed(k, motor), impulse);
      return bound(1, motor.max_effort / own_.scale(k));
    }
    if (kind_ == Solve::kImpact || kind_ == Solve::kSettling) return add_tie(k, state_.speed[0], 0, impulse);
    // Nothing would give way if it drove into a limit.
    const auto most_toward = [&](double sign, double limit) {
      const double room = max(0.0, room_to(k, sign, limit));
      return drifts_next() ? -mending_speed(k, room) : is_closed(k, room) ? 0 : kInfinity;
    };
    const double wanted = std::clamp(wanted_speed(k, motor), -most_toward(1, joint_.limits[0].low),
                                     most_toward(-1, joint_.limits[0].high));
    add_tie(k, wanted, 0, impulse);
  }

  // The spring acts as in the middle of the substep, which is stable at any length.
  void add_spring(std::size_t k, double& impulse) {
    const laws::JointLaw<double>& law = joint_.law;
    const double resistance =
        drifts_next() ? law.damping + 0.5 * step_ * law.stiffness : late_share(own_, step_) * law.damping;
    impulse = 0;
    if (resistance == 0) return;
    const double pull = drifts_next() ? laws::joint_effort(law, own_.at.coordinates[k], 0.0) : 0;
    add_tie(k, pull / resistance, 2 / (step_ * resistance), impulse);
  }

  const Island& island_;
  Connection& own_;
  const JointState& state_;
  const Joint& joint_;
  Solve kind_;
  double step_;
  Motion relative_;
  ImpulseProblem& problem_;
  Uses &uses_, &tie_uses_;
  Side a_, b_;
};

[[gnu::flatten]] void Island::add_rows(std::uint32_t k, Solve kind, ImpulseProblem& problem, Uses& uses,
                                       Uses& tie_uses) {
  JointRows(*this, k, kind, problem, uses, tie_uses).add();
}

void Island::give(const Connection& joint, std::size_t coordinate, double impulse) {
  for (std::size_t side = 0; side < 2 && impulse != 0; ++side) {
    if (!joint.moves[side]) continue;
    const std::uint32_t i = joint.movers[side];
    const Vec3 along = (side == 1 ? impulse : -impulse) * joint.at.directions[coordinate];
    coordinate < 3 ? push(i, along, cross(joint.at.anchor - stage_.movers[i].position, along))
                   : push(i, {}, along);
  }
}

double Island::work_of_surfaces(const Connection& joint, const std::array<Efforts, 3>& impulses) const {
  double work = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    if (joint.joint->sides[side].kind != JointSide::kSurface) continue;
    const auto [force, torque] = wrench_of(joint, impulses);
    const auto [velocity, spin] = side_motion(joint, side, false);
    work += (side == 0 ? 1 : -1) * (dot(force, velocity) + dot(torque, spin));
  }
  return work;
}

void Island::open_joints() {
  for_each_joint([&](Connection& joint, const JointState& state) {
    joint.start_speed = state.speed;
    for (std::size_t n = 0; n < 3; ++n) joint.impulses[n] = (0.5 * substep_) * state.efforts[n];
    const std::optional<Motor>& motor = joint.joint->motor;
    if (!motor || motor->kind != Motor::kEffort) return;
    const double effort =
        std::clamp(target_of(*motor, state, time_ + 0.5 * substep_), -motor->max_effort, motor->max_effort);
    give(joint, free_axes(joint.joint->type)[0], joint.impulses[0].motor = 0.5 * substep_ * effort);
  });
}

void Island::meet_joints() {
  for_each_link([&](const Link& link) {
    for (Point& point : points_of(link)) point.is_row = false;
  });
  solve(Solve::kImpact, stage_.step);
}

void Island::note_joint_speeds() {
  for_each_joint([&](const Connection& joint, JointState& state) {
    const Motion relative = relative_motion(joint);
    const std::span<const std::uint8_t> axes = free_axes(joint.joint->type);
    for (std::size_t n = 0; n < axes.size(); ++n) {
      state.position[n] = joint.at.coordinates[axes[n]];
      state.speed[n] = joint.at.speed(axes[n], relative);
    }
  });
}

// Joints take an impact without work, but for motors with no limit and moving surfaces.
void Island::book_joints_in_impact() {
  for_each_joint([&](Connection& joint, const JointState& state) {
    std::array<Efforts, 3> impulses{};
    for (std::size_t n = 0; n < 3; ++n)
      impulses[n] = {.low = joint.impulses[n].low, .high = joint.impulses[n].high};
    const std::optional<Motor>& motor = joint.joint->motor;
    if (motor && motor->kind != Motor::kEffort) impulses[0].motor = joint.impulses[0].motor;
    surface_work_ += work_of_surfaces(joint, impulses) + impulses[0].motor * state.speed[0];
  });
}

void Island::end_first_half() {
  for_each_joint([&](Connection& joint, const JointState& /*state*/) {
    const Motion relative = relative_motion(joint);
    const std::span<const std::uint8_t> axes = free_axes(joint.joint->type);
    for (std::size_t n = 0; n < axes.size(); ++n) joint.mean_speed[n] = joint.at.speed(axes[n], relative);
    joint.first = joint.impulses;
    joint.first_work = work_of_surfaces(joint, joint.first);
  });
}

namespace {

// What the second half gives before its solve. It takes back what that solve finds for the whole substep.
Efforts closing_impulses(const Connection& joint, std::size_t n, double substep) {
  const Efforts& first = joint.first[n];
  const std::optional<Motor>& motor = joint.joint->motor;
  const double of_motor = !motor                          ? 0
                          : motor->kind == Motor::kEffort ? 1
                          : motor->max_effort < kInfinity ? -1
                                                          : 0;
  const double late =
      0.5 * substep * late_share(joint, substep) * joint.joint->law.damping * joint.mean_speed[n];
  return {-first.friction, of_motor * first.motor, first.spring + late, -first.low, -first.high};
}

}  // namespace

void Island::close_joints() {
  for_each_joint([&](Connection& joint, const JointState& /*state*/) {
    const std::span<const std::uint8_t> axes = free_axes(joint.joint->type);
    for (std::size_t n = 0; n < axes.size(); ++n) {
      give(joint, axes[n], total_of(closing_impulses(joint, n, substep_)));
      joint.impulses[n] = 2 * joint.first[n];
    }
    if (joint.joint->motor && joint.joint->motor->kind == Motor::kEffort) joint.impulses[0].motor = 0;
  });
}

// A pull makes a chain taut, and its links then swing about their joints the quicker, the lighter they are.
double Island::swing_rate_of(const Connection& joint, double force) const {
  std::array<double, 2> lever{}, turning{}, inverse_mass{};
  for (std::size_t side = 0; side < 2; ++side) {
    if (!joint.moves[side]) continue;
    const Traits& own = stage_.traits[joint.movers[side]];
    const Vec3 arm = joint.at.anchor - stage_.movers[joint.movers[side]].position;
    lever[side] = length(arm);
    for (const Vec3& row : {own.root.x, own.root.y, own.root.z})
      turning[side] += length_squared(cross(row, arm));
    inverse_mass[side] = square(own.linear_root);
  }
  double squared = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const double giving = inverse_mass[0] + inverse_mass[1] + turning[1 - side];
    if (turning[side] > 0) squared += force / (lever[side] * (1 / turning[side] + 1 / giving));
  }
  return sqrt(squared);
}

void Island::show_joint_forces() {
  for_each_joint([&](const Connection& joint, JointState& state) {
    const double rate = 2 / substep_;
    const auto [force, torque] = wrench_of(joint, joint.impulses);
    state.reaction = {rate * force, rate * torque};
    state.swing_rate = swing_rate_of(joint, length(state.reaction.force));
    for (std::size_t n = 0; n < 3; ++n) state.efforts[n] = rate * joint.impulses[n];
  });
}

void Island::finish_joints() {
  note_joint_speeds();
  for_each_joint([&](Connection& joint, JointState& state) {
    const std::span<const std::uint8_t> axes = free_axes(joint.joint->type);
    std::array<Efforts, 3> second{};
    for (std::size_t n = 0; n < axes.size(); ++n) {
      const Efforts &first = joint.first[n], known = closing_impulses(joint, n, substep_);
      Efforts& found = joint.impulses[n];
      second[n] = {found.friction + known.friction, found.motor + known.motor, found.spring + known.spring,
                   found.low + known.low, found.high + known.high};
      found = 0.5 * Efforts{found.friction, first.motor + second[n].motor, first.spring + second[n].spring,
                            found.low, found.high};
      outcome_.ledger.dissipated += laws::joint_energy(joint.joint->law, joint.start.coordinates[axes[n]]) -
                                    laws::joint_energy(joint.joint->law, state.position[n]);
    }
    surface_work_ += joint.first_work + work_of_surfaces(joint, second) +
                     0.5 * (working_part(joint.first[0]) * (joint.start_speed[0] + joint.mean_speed[0]) +
                            working_part(second[0]) * (joint.mean_speed[0] + state.speed[0]));
  });
  show_joint_forces();
}

}  // namespace trundle::rigid
