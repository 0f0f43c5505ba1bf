#pragma once

#include "model/model.hpp"

namespace trundle::cuda {

/// Refuses, by name, what a GPU cannot run.
void check_for_gpu(const Model& model);

/// Call before a program adds a force function.
void check_function_for_gpu(const Model& model);

}  // namespace trundle::cuda
