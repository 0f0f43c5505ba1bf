#pragma once

#include <cstdint>
#include <optional>
#include "collision/periodic_cell.hpp"

#include "core/location.hpp"
#include "core/math/vec3.hpp"
#include "core/units/dimension.hpp"

namespace trundle {

enum class Precision { kDouble, kMixed };

struct World {
  Origin origin;
  std::optional<double> duration;
  bool until_rest = false;
  bool is_open_ended = false;  ///< It runs until rest, and its duration is only the default.
  Vec3 gravity{0, 0, -9.80665};
  PeriodicCell cell;
  Precision precision = Precision::kDouble;
  bool is_precision_given = false;  ///< If not, it has been chosen to suit the scene.
  bool is_precise = false;          ///< Which solver runs.
  std::optional<bool> is_rigid;     ///< Empty if the scene leaves the choice to Trundle.
  double tolerance = 1e-10;
  std::uint64_t seed = 0;
  std::optional<double> step;  ///< As given.
  Origin step_origin, cell_origin;
};

struct OutputPlan {
  std::optional<double> every;
  std::uint64_t frames = 101;
  std::optional<double>
      checkpoint_every;   ///< Simulated time, or 0 for never. By default it goes by the clock.
  bool contacts = false;  ///< Whether frames hold them.
  std::optional<std::uint64_t> sample_steps;  ///< Between looks at the grains' loads on surfaces.
};

}  // namespace trundle
