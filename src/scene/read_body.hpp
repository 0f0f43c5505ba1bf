#pragma once

#include "scene/model.hpp"

namespace trundle {

/// For a body that starts at `time`. Leaves the id to the caller.
Ball read_body(const Field& field, const Model& model, double time);

/// Appends those of a scene's [body] tables.
void read_bodies(const Table& scene, const Model& model, std::vector<Ball>& balls);

}  // namespace trundle
