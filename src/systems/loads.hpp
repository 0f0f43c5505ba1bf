// The loads on surfaces over time: their means, and the wear that they do.
#pragma once

#include "systems/reports.hpp"

namespace trundle {

// For the soft-contact solver.

/// Books the bodies' contacts of this step, which last for `duration`.
void book_loads_of_bodies(const Model& model, State& state, double duration);
/// Call once a step's forces are known. It looks at the grains' contacts if that is due.
void sample_loads_of_grains(const Model& model, State& state, const ParticleBackend& particles);

// For readers.

/// The loads summed from the start up to a time. The default stands for no time.
struct LoadMark {
  double time = -1;
  LoadSums sums;
};

LoadMark mark_loads(const RunView& run, bool with_triangles);
/// Those of the last step.
LoadSums present_loads(const RunView& run, bool with_triangles);
/// The means since `mark`, which then moves on to the present. They are the present loads if no time has
/// passed.
LoadSums take_mean_loads(const RunView& run, LoadMark& mark, bool with_triangles);

/// The volume that each surface has lost so far, in the model's order.
std::vector<double> worn_volumes(const RunView& run);

}  // namespace trundle
