#pragma once

#include "core/chunks.hpp"
#include "state/bodies.hpp"
#include "state/flow.hpp"
#include "state/particle_contacts.hpp"
#include "state/precise/solution.hpp"
#include "state/skin.hpp"
#include "state/step_plan.hpp"
#include "state/surfaces.hpp"

namespace trundle {

struct Walker {
  std::uint64_t id = 0;
  std::optional<Vec3> goal;      ///< Where it was last seen.
  std::uint32_t next_point = 0;  ///< Of its route.
  bool has_arrived = false;
  Vec3 facing{};
  double pace = 0;  ///< The speed that it strives for.
};

struct Crowd {
  std::vector<Walker> walkers;             ///< By ascending id.
  std::map<std::string, double> arrivals;  ///< When each first reached its goal, by name.
};

/// What the watchdog compares a run with.
struct Baseline {
  Totals totals;
  double least_radius = 0, energy_floor = 0;
  double longest_stride = 0, quickest_allowed = kInfinity;
  bool warned_of_stride = false, warned_of_contact = false, warned_of_force = false;
  double bed_overlap = 0;  ///< The highest mean overlap that it has seen in a bed.
};

/// How the steps solver paces itself.
struct Stepping {
  StepPlan plan;
  Skin skin;
  /// For steps that lengthen between the impacts of a few balls: the longest, and the most by which a gap
  /// closes in one. Both are 0 if steps do not.
  double longest = 0, foresight = 0;
  double quickest = 0;                 ///< The highest kn/m* of the last step, in 1/s^2.
  std::uint32_t held_for = 0;          ///< Steps until their length is next chosen.
  std::uint64_t grains_still_for = 0;  ///< Steps.
};

/// All that changes in a run. It is a value: with the Model, a copy goes on to the same bits under a new
/// solver.
struct State {
  Clock clock{0};
  Surfaces surfaces;
  Bodies bodies;
  /// A backend that keeps the particles elsewhere, on a GPU or on other ranks, leaves these two empty. In a
  /// snapshot it puts their records in `packed_particles`.
  Particles particles;
  ParticleContacts particle_contacts;
  Bytes packed_particles;
  Flow flow;
  Crowd crowd;
  std::map<std::uint64_t, double> broken_springs;  ///< The time, by the spring's id.
  std::uint64_t last_id = 0;                       ///< Of any sphere or spring.

  Ledger ledger;  ///< Up to the instant of the velocities.
  Ledger power;   ///< What the ledger gains each second of the coming kick, beside the spheres' own losses.
  std::vector<Impact> impacts;  ///< That have ended, and have not yet been taken.
  std::vector<std::string> warnings;
  Baseline baseline;

  Stepping stepping;
  precise::Solution precise;
};

}  // namespace trundle
