// Bodies that are joined or can meet within a step, and their way through it. Each substep is RATTLE
// (Andersen, 1983):
//
//   1. Impacts are resolved, and the substep is cut short at the next.
//   2. Half a kick, with the impulses that keep the gaps closed and the joints met at the substep's end.
//   3. A drift, after which the contacts are found again.
//   4. Half a kick, with the impulses that leave no contact closing.
//
// The second solve is for the impulses of the whole substep, so it can take back what the first gave in order
// to mend a gap, and friction stops a body exactly.
#pragma once

#include "collision/proximity.hpp"
#include "core/math/free_rotation.hpp"
#include "solvers/rigid/connection.hpp"
#include "state/surfaces.hpp"

namespace trundle::rigid {

/// What follows from a body and its mover, and what a step notes about them.
struct Traits {
  explicit Traits(const Body& body);
  /// Call when the mover has moved.
  void place(const Body& body, const Mover& mover);

  Matrix3 own_inverse_inertia, own_root;  ///< A root R gives the inverse inertia as R^T R.
  bool tumbles = false;
  double size = 0;               ///< The contact radius.
  double reach = 0;              ///< How far it reaches from its centre of mass.
  double swing = 0;              ///< The speed of its outline for a unit of spin: 0 for a balanced ball.
  double resistance_factor = 1;  ///< Rolling friction over rolling resistance.

  Vec3 centre{};  ///< Of the shape, from the centre of mass.
  Matrix3 root;
  double linear_root = 0;

  std::vector<Face> faces;
  std::vector<std::uint32_t> neighbours;  ///< Ascending: the later movers and the fixed ones that are near.
  bool nears_moving_surface = false;
  bool is_jointed = false;
  bool is_driven = false;  ///< By a joint to a moving surface, or by a motor whose target will change.
  std::vector<std::uint32_t> joints;  ///< Those that it owns.

  Contacts other_contacts;  ///< Those from before they were last found.
  Vec3 start_position{};    ///< This and the next four are of the substep.
  Quaternion start_rotation;
  Motion start_motion{}, mean_motion{};
  Pose foreseen_pose;  ///< At the substep's end, and the motion that takes it there.
  Motion foreseen_motion{};
  Vec3 turn{};                         ///< The integral of its spin over the step.
  std::uint32_t slot = 0, parent = 0;  ///< In the group whose impulses are being found.
};

/// What all the islands of a step share.
struct Stage {
  const Model& model;
  const Surfaces& surfaces;
  std::span<const Body> bodies;
  std::span<Mover> movers;
  std::span<Traits> traits;
  double step;  ///< The usual length.
  std::uint64_t count;
  std::span<Connection> connections;
  std::span<JointState> joints;  ///< One for each of those.
};

/// What a surface has given to a mover at one point.
struct SurfaceImpulse {
  std::uint32_t surface;
  double time;
  Vec3 point, normal, impulse, angular;
  double work = 0, rubbed = 0;
};

/// What an island adds to the run.
struct Outcome {
  Ledger ledger;
  std::vector<Impact> impacts;
  std::vector<SurfaceImpulse> surface_impulses;
};

/// A patch, with the mover that is its first side.
struct Link {
  std::uint32_t mover;
  Patch* patch;
};

/// The most that gravity and pushes can speed up a mover's outline, in m/s^2.
double free_acceleration(const Stage& stage, std::uint32_t mover);

/// Moves a body freely.
inline void drift(const Body& body, const Traits& own, double duration, Vec3& position, Quaternion& rotation,
                  Motion& motion) {
  position += duration * motion.velocity;
  if (motion.spin == Vec3{}) return;
  if (!own.tumbles) {
    rotation = renormalized(rotation_by(duration * motion.spin) * rotation);
    return;
  }
  const FreeRotation<double> turned =
      rotate_freely(body.inertia, own.own_inverse_inertia, rotation, motion.spin, duration);
  rotation = turned.rotation;
  motion.spin = turned.spin;
}

/// Each is where a row's impulse goes, and its factor.
using Uses = std::vector<std::pair<double*, double>>;

class Island {
 public:
  Island(const Stage& stage, std::span<const std::uint32_t> members, double time, Outcome& outcome);

  /// Finds the contacts at a start or after a change, holds their overlaps, and gives them their forces.
  void settle();
  void advance(double duration);

 private:
  enum class Solve { kSettling, kFirstHalf, kSecondHalf, kImpact };

  // island.cpp
  void take_substep(double left);
  [[nodiscard]] double choose_substep(double left);
  void choose_rows(double duration);
  void kick(double duration);
  void drift_all(double duration);
  /// Returns the length with which the substep must be tried again, or 0.
  double review_drift(double duration, bool may_retry);
  void close_contacts(double duration);
  void finish_substep(double duration);
  void refuse_crushing(const Link& link) const;
  void note_rest(std::uint32_t i, double duration);
  [[nodiscard]] bool has_made_energy(double before, double duration) const;
  void go_back();
  [[nodiscard]] double kinetic_energy() const;
  [[nodiscard]] double time_to_impact(const Link& link, const Point& point, double& speed) const;

  // contacts.cpp
  void find_contacts(double travel_time, bool holds_overlaps = false);
  void add_patches(std::uint32_t i, Patch patch, NearPoints& near, bool holds_overlaps);
  void add_patch(std::uint32_t i, Patch patch, std::span<NearPoint> near, bool holds_overlaps);
  void inherit(const Link& link, bool holds_overlaps);
  void find_centre(const Link& link) const;
  [[nodiscard]] const PairLaw& law_of(const Link& link) const;
  [[nodiscard]] double size_of(const Link& link) const;
  /// Of the other side, at `lever` from the first side's centre of mass.
  [[nodiscard, gnu::always_inline]] Motion other_motion(const Link& link, const Vec3& lever,
                                                        const Vec3& normal) const {
    const Patch& patch = *link.patch;
    if (patch.on_surface)
      return stage_.surfaces.bodies[patch.other].moves ? surface_motion(link, lever, normal) : Motion{};
    const auto& [velocity, spin] = stage_.movers[patch.other].motion;
    return {velocity + cross(spin, lever + patch.apart), spin};
  }
  [[nodiscard, gnu::noinline]] Motion surface_motion(const Link& link, const Vec3& lever,
                                                     const Vec3& normal) const;
  [[nodiscard, gnu::always_inline]] Motion relative_motion(const Link& link, const Vec3& lever,
                                                           const Vec3& normal) const {
    const Motion &own = stage_.movers[link.mover].motion, other = other_motion(link, lever, normal);
    return {own.velocity + cross(own.spin, lever) - other.velocity, own.spin - other.spin};
  }
  [[nodiscard]] double parting_speed(const Link& link, const Point& point) const {
    return dot(relative_motion(link, point.lever, point.normal).velocity, point.normal);
  }
  /// Along the two tangents, and about the normal.
  [[nodiscard]] Vec3 slip_of(const Link& link) const;

  // rows.cpp
  /// Gives the movers the impulses of the points that are rows, and of their patches. They start from those
  /// that are there, and replace them.
  void solve(Solve kind, double duration);
  void solve_group(std::span<const Link> group, std::span<const std::uint32_t> movers, Solve kind,
                   double duration);
  void add_rows(const Link& link, double noise, ImpulseProblem& problem, Uses& uses);
  [[nodiscard]] Six scaled(std::uint32_t i, const Vec3& force, const Vec3& torque) const;
  [[nodiscard]] Six foreseen_change(std::uint32_t i, Solve kind) const;
  void push(std::uint32_t i, const Vec3& impulse, const Vec3& angular);
  [[nodiscard]] Row row_of(const Link& link, const Vec3& lever, const Vec3& force, const Vec3& couple) const;
  /// Returns the work of a moving surface.
  double give(const Link& link, const Vec3& lever, const Vec3& impulse, const Vec3& angular);
  void give_impulses(const Link& link, double factor);
  /// For impulses that were given over `duration`, up to now.
  void book_surface_work(const Link& link, double duration = 0);

  // joint_motion.cpp
  /// Of one side's joint frame; `is_foreseen` at the end of the coming drift.
  [[nodiscard]] Pose frame_of(const Connection& joint, std::size_t side, bool is_foreseen) const;
  [[nodiscard]] Motion side_motion(const Connection& joint, std::size_t side, bool is_foreseen) const;
  /// Of the second side at its anchor, less the first's.
  [[nodiscard]] Motion relative_motion(const Connection& joint) const;
  void place_joints();
  void weigh_joints();
  [[nodiscard]] double longest_for_joints(double left) const;
  /// Finds how the coming drift bends the joints' coordinates: by the last substep's accelerations or, if
  /// `last_try` is above 0, by those of a try of that length.
  void foresee_joints(double last_try);
  /// The most by which a joint is not met, as a share of its length.
  [[nodiscard]] double worst_joint() const;
  void refuse_tearing() const;

  // joint_rows.cpp
  void add_rows(std::uint32_t k, Solve kind, ImpulseProblem& problem, Uses& uses, Uses& tie_uses);
  class JointRows;
  void give(const Connection& joint, std::size_t coordinate, double impulse);
  /// Gives what is known beforehand of each half's impulses.
  void open_joints();
  /// Takes from the velocities what the joints do not allow, whatever the contacts.
  void meet_joints();
  void end_first_half();
  void close_joints();
  void finish_joints();
  void note_joint_speeds();
  void book_joints_in_impact();
  void show_joint_forces();
  [[nodiscard]] double swing_rate_of(const Connection& joint, double force) const;
  [[nodiscard]] double work_of_surfaces(const Connection& joint,
                                        const std::array<Efforts, 3>& impulses) const;

  // surface_impulses.cpp
  /// Those of a patch's points and friction, given over the last `duration` while the slip went from the
  /// patch's `start_slip` to what it is.
  void note_impulses(const Link& link, double duration = 0);
  void note_impulse(const Link& link, const Point& point, const Wrench<double>& given, double rubbed,
                    double duration = 0);

  // impacts.cpp
  /// Returns true if there were any.
  bool resolve_impacts();
  bool mark_struck();
  void rebound();
  void log_rebound(const Link& link, double approach, double impulse);
  [[nodiscard]] double least_bounce(const Link& link) const;
  [[nodiscard]] Impact impact_of(const Link& link) const;

  // cluster.cpp
  /// Returns false if the struck contacts are not among a few balls alone.
  bool resolve_cluster();
  void integrate_cluster(std::span<const Link> links);
  [[nodiscard]] std::vector<Link> find_cluster() const;

  [[nodiscard]] std::span<Point> points_of(const Link& link) const {
    return stage_.movers[link.mover].contacts.of(*link.patch);
  }
  [[nodiscard]] bool moves_other(const Patch& patch) const {
    return !patch.on_surface && !stage_.bodies[patch.other].fixed;
  }
  [[nodiscard]] bool touches(const Link& link, const Point& point) const {
    return point.force > 0 || point.gap <= 1e-6 * size_of(link);
  }
  template <class Visit>
  void for_each_link(const Visit& visit) const {
    for (const std::uint32_t i : members_) {
      for (Patch& patch : stage_.movers[i].contacts.patches) visit(Link{i, &patch});
    }
  }

  template <class Visit>
  void for_each_joint(const Visit& visit) const {
    if (!has_joints_) return;
    for (const std::uint32_t i : members_) {
      for (const std::uint32_t k : stage_.traits[i].joints) visit(stage_.connections[k], stage_.joints[k]);
    }
  }

  const Stage& stage_;
  std::span<const std::uint32_t> members_;
  double time_;
  Outcome& outcome_;
  std::vector<std::uint32_t> closers_;  // The joints that close loops.
  double acceleration_ = 0;             // The highest free one.
  double shortest_ = 0;  // Of substeps. In a shower of impacts, each is taken up to so much early.
  double substep_ = 0;   // The length of that for which the rows are chosen.
  bool is_shower_ = false, has_joints_ = false;
  double surface_work_ = 0;
};

/// The depth at which a contact carries a force, and the deepest of a lossless impact.
double depth_under(const PairLaw& pair, double radius, double force);
double depth_of_impact(const PairLaw& pair, double radius, double mass, double speed);

}  // namespace trundle::rigid
