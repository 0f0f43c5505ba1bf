// Joints in a live run.
#pragma once

#include "app/page/data.hpp"
#include "io/document/document.hpp"
#include "solvers/run.hpp"

namespace trundle::view {

/// Adds the rows of the joints' table and the motors' targets to a live state.
void add_joints(const RunView& run, page::Json& state);

/// Gives a motor a target, which may have units. It does not become part of the scene.
void drive_motor(const std::string& joint, const Node& target, Run& run);

/// The joints of a run, with the inertia that their namesakes' motors have in the `edited` scene.
Joints reweighed(const Joints& joints, const Joints& edited);

}  // namespace trundle::view
