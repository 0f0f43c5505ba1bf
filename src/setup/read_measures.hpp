#pragma once

#include "setup/readers.hpp"

namespace trundle {

/// The [probe] tables, and the `wear` and `map` of the model's surfaces.
Measures read_measures(const Table& scene, const Model& model, InputFiles& files);

}  // namespace trundle
