#pragma once

#include "core/chunks.hpp"
#include "state/bodies.hpp"
#include "state/control.hpp"
#include "state/crowd.hpp"
#include "state/flow.hpp"
#include "state/joint_reading.hpp"
#include "state/load_book.hpp"
#include "state/particle_contacts.hpp"
#include "state/precise/solution.hpp"
#include "state/rigid_progress.hpp"
#include "state/skin.hpp"
#include "state/step_plan.hpp"
#include "state/surfaces.hpp"

namespace trundle {

/// What the watchdog compares a run with.
struct Baseline {
  Totals totals;
  double least_radius = 0, energy_floor = 0;
  double longest_stride = 0, quickest_allowed = kInfinity;
  bool warned_of_stride = false, warned_of_contact = false, warned_of_force = false;
  double bed_overlap = 0;  ///< The highest mean overlap that it has seen in a bed.
};

/// What users' forces allow of the coming steps.
struct ForcePace {
  /// The formulas allow `step` as far as `until`, which is below 0 if they have yet to be looked at.
  double step = kInfinity, until = -1;
  bool ends_in_switch = false;    ///< Then a step must end at `until`.
  double paid_until = 0;          ///< Rations the short steps that formulas in `position` may ask for.
  double rate_squared = 0;        ///< The quickest that the forces have lately shown, in 1/s^2.
  double top_speed = 0;           ///< Of the run so far.
  std::uint64_t crawled_for = 0;  ///< Steps in a row that were too short for the run ever to end.
};

/// The wait for rest.
struct Resting {
  double next_look = 0;              ///< A moving surface may reach something at this time.
  std::uint32_t only_falls_for = 0;  ///< Looks in a row at which nothing moved but what has fallen off.
};

/// How the soft-contact solver paces itself.
struct Stepping {
  StepPlan plan;
  Skin skin;
  /// For steps that lengthen between the impacts of a few balls: the longest, and the most by which a gap
  /// closes in one. Both are 0 if steps do not.
  double longest = 0, foresight = 0;
  double quickest = 0;                 ///< The highest kn/m* of the last step, in 1/s^2.
  std::uint32_t held_for = 0;          ///< Steps until their length is next chosen.
  std::uint64_t grains_still_for = 0;  ///< Steps.
  ForcePace forces;
};

/// All that changes in a run. It is a value: with the Model, a copy goes on to the same bits under a new
/// solver.
struct State {
  Clock clock{0};
  Surfaces surfaces;
  Bodies bodies;
  std::vector<JointReading> joints;  ///< Those whose bodies are there. They follow from `rigid`.
  /// A backend that keeps the particles elsewhere, on a GPU or on other ranks, leaves these two empty. In a
  /// snapshot it puts their records in `packed_particles`.
  Particles particles;
  ParticleContacts particle_contacts;
  Bytes packed_particles;
  Flow flow;
  Crowd crowd;
  Control control;
  std::map<std::uint64_t, double> broken_springs;  ///< The time, by the spring's id.
  std::uint64_t last_id = 0;                       ///< Of any sphere or spring.

  Ledger ledger;  ///< Up to the instant of the velocities.
  Ledger power;   ///< What the ledger gains each second of the coming kick, beside the spheres' own losses.
  std::vector<Impact> impacts;  ///< That have ended, and have not yet been taken.
  std::vector<std::string> warnings;
  Baseline baseline;
  Resting resting;
  LoadBook loads;
  /// In a snapshot or checkpoint, the time within the coming step at which the run was being shown; else 0.
  double shown_at = 0;

  Stepping stepping;
  precise::Solution precise;
  rigid::Progress rigid;
};

}  // namespace trundle
