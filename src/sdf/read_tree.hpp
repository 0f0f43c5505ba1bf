#pragma once

#include "sdf/frame.hpp"
#include "sdf/report.hpp"
#include "sdf/resources.hpp"

namespace trundle::sdf {

/// The main file's world with all that it includes, or a world around its lone model, with a ground plane.
std::unique_ptr<Frame> read_tree(Resources& resources, Report& report);

}  // namespace trundle::sdf
