#pragma once

#include <map>

#include "state/impact_curve.hpp"
#include "state/precise/peak.hpp"
#include "state/precise/state_point.hpp"

namespace trundle::precise {

using Numbers = std::vector<double>;

/// Which equations hold. They change only at events.
struct Regime {
  std::vector<Contact> closed;  ///< By key.
  std::vector<FrictionMode> friction_modes;
  std::vector<std::size_t> acting;  ///< Among the model's [force] tables.
  double next_switch = kInfinity;   ///< The time at which one of those next begins or ends.
  /// For each held ball whose surface has had to pull it, by id, the first time.
  std::map<std::uint64_t, double> jumps;
};

/// The integrator's last step.
struct Step {
  struct Knot {
    double time = 0;
    Numbers state, rates;
  };

  Knot begin, end;
  double length = 0;  ///< 0 if there has been none since the last event.
  double next_length = 0;
};

/// The stretch of that step which is being passed.
struct Stride {
  /// The integrator counts time from the last event, which keeps the digits for a brief impact late in a run.
  double origin = 0, behind_at = 0, ahead_at = 0;
  double length = kInfinity;
  StatePoint behind, ahead;
  std::vector<Pairing> near;
  bool knows_ahead = false, ends_in_event = false;
  std::uint64_t steps = 0;
};

/// What is worth remembering of the strides that have passed.
struct Notes {
  struct OpenImpact {
    Impact impact;  ///< As if it ended at the last note.
    Peak depth, force;
    ImpactCurve curve;
    bool is_seat = false, goes_on = false;
  };
  struct OfBall {
    std::optional<double> rest_since;
    Peak friction;
  };

  std::map<Pairing::Key, OpenImpact> open;
  std::map<std::uint64_t, OfBall> balls;  ///< By id.
  std::vector<std::uint64_t> warned_of_jump;
  bool all_rest = false;
};

/// The precise solver's solution round the present, which runs a little ahead of the rest of the State.
struct Solution {
  Regime regime;
  Step step;
  Stride stride;
  Notes notes;
};

}  // namespace trundle::precise
