#pragma once

#include "io/sdf/frame.hpp"
#include "io/sdf/report.hpp"
#include "io/sdf/resources.hpp"

namespace trundle::sdf {

/// The main file's world with all that it includes, or a world around its lone model, with a ground plane.
std::unique_ptr<Frame> read_tree(Resources& resources, Report& report);

}  // namespace trundle::sdf
