#pragma once

#include "solvers/steps/body_impacts.hpp"

namespace trundle {

/// The balls and bodies of a run, one at a time and in double precision: their motion, and their contacts
/// with surfaces.
class Balls {
 public:
  Balls(const Model& model, std::vector<Body> balls);

  [[nodiscard]] std::size_t size() const { return balls_.size(); }
  [[nodiscard]] std::span<const Body> all() const { return balls_; }
  [[nodiscard]] Sphere sphere(std::size_t i) const { return sphere_of(balls_[i], states_[i]); }
  /// Null for a plain sphere.
  RigidBody* body(std::size_t i) { return states_[i].body.get(); }
  [[nodiscard]] const SurfaceContacts& surfaces(std::size_t i) const { return states_[i].surfaces; }
  /// Forces at the shape's centre, and torques about it.
  Load& load(std::size_t i) { return states_[i].load; }
  /// The motion of the shape's centre after the coming kick, as last planned.
  [[nodiscard]] const Motion& next(std::size_t i) const { return states_[i].next; }

  void set_next(std::size_t i, const Motion& next) { states_[i].next = next; }

  // The stages of a step, in order.
  Speeds move(const Clock& clock, Ledger& ledger);
  void find_faces(const StepContext& context, double skin, Ledger& ledger);
  StiffnessRate touch_surfaces(const StepContext& context, std::vector<Impact>& impacts);
  /// Turns the loads into the motion after the coming kick.
  void plan(const StepContext& context, Ledger& power);

  /// Brings the velocities up to the clock's time, and hands out the balls for changes.
  std::vector<Body>& begin_edit(const Clock& clock, Ledger& ledger);
  void end_edit();

  [[nodiscard]] BodyState report(std::size_t i, const Clock& clock) const;
  /// All have stopped on their surfaces and settled into them.
  [[nodiscard]] bool at_rest() const;
  void add_totals(const Clock& clock, Totals& totals) const;
  void add_surface_loads(const StepContext& context, std::span<SurfaceLoad> loads) const;
  void add_contact_reports(std::vector<ContactReport>& reports) const;
  [[nodiscard]] std::optional<Collapse> find_collapse() const;

  void serialise(Archive& archive);
  void serialise_lists(Archive& archive);

 private:
  // What a point needs at each step comes first, in few cache lines.
  struct State {
    std::uint64_t id = 0;
    std::optional<double> rest_since;
    bool is_point = false;   // It has no size and no spin, so half of the work can be left out.
    bool was_still = false;  // Before the coming kick.
    bool settled = false;
    double still_speed = kStill;
    double inverse_mass = 0;
    Load load;
    Motion next{};  // After the coming kick.
    double inverse_inertia = 0;
    std::unique_ptr<RigidBody> body;
    SurfaceContacts surfaces;
    BodyImpacts impacts;  // Of a body; those of a ball are kept with its contacts.
  };

  static Sphere sphere_of(const Body& ball, const State& state) {
    return {ball.position,      {ball.velocity, ball.spin}, ball.radius,
            state.inverse_mass, state.inverse_inertia,      ball.material};
  }
  [[nodiscard]] Motion motion_now(std::size_t i, const Clock& clock) const;
  void watch_rest(const StepContext& context, bool stopped, std::size_t i);

  const Model& model_;
  std::vector<Body> balls_;
  std::vector<State> states_;
  std::vector<LoggedContact> ended_;
};

}  // namespace trundle
