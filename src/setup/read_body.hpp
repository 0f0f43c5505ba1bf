#pragma once

#include "io/document/field.hpp"
#include "state/start.hpp"

namespace trundle {

/// For a body that starts at `time`. Leaves the id to the caller.
Body read_body(const Field& field, const Model& model, double time);

/// Appends those of a scene's [body] tables.
void read_bodies(const Table& scene, const Model& model, std::vector<Body>& bodies);

}  // namespace trundle
