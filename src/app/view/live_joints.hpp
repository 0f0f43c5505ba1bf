// Joints in a live run.
#pragma once

#include "app/page/data.hpp"
#include "io/document/document.hpp"
#include "solvers/run.hpp"

namespace trundle::view {

/// By the joints' names.
page::Json motor_targets(const RunView& run);

/// Gives a motor a target, which may have units. It does not become part of the scene.
void drive_motor(const std::string& joint, const Node& target, Run& run);

}  // namespace trundle::view
