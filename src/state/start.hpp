#pragma once

#include "state/body.hpp"
#include "state/crowd.hpp"
#include "state/particles.hpp"
#include "state/step_plan.hpp"

namespace trundle {

/// What a scene holds at its start, from which a run makes its State.
struct Start {
  std::vector<Body> bodies;
  Particles grains;
  std::uint64_t last_id = 0;  ///< The highest of any sphere.
  StepPlan plan;
  std::vector<std::string> warnings;
  std::shared_ptr<const walking::Charts> charts;  ///< From the check of the walkers' goals.
};

struct Setup {
  Model model;
  Start start;
};

}  // namespace trundle
