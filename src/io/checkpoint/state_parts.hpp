#pragma once

#include "io/checkpoint/parts.hpp"
#include "solvers/run.hpp"

namespace trundle {

/// Writes all that has changed in a run since its start, or reads it into a run that was made from the same
/// scene.
void serialise_run(Parts& parts, Run& run);

/// Reads the same from a checkpoint of format 1, after its fingerprint and bookmark.
void read_format_1(Archive& file, Run& run);

}  // namespace trundle
