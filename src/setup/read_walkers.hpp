#pragma once

#include "io/document/field.hpp"
#include "state/start.hpp"

namespace trundle {

/// Appends the walkers of [walker] and [crowd] to the start's balls, and their gaits to the model.
void read_walkers(const Table& scene, Model& model, Start& start);

/// Completes the gaits, once all that a goal may name has its id. Refuses a goal that cannot be reached.
void read_goals(const Table& scene, Model& model, Start& start);

}  // namespace trundle
