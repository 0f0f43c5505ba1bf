// The plugins that turn a vehicle's left and right wheels at the speeds that they are told.
#pragma once

#include "io/sdf/links.hpp"

namespace trundle::sdf {

bool is_drive(const Element& plugin);

/// Gives a motor to each joint of `model` that the plugin turns.
void apply_drive(const Element& plugin, const Frame& model, Links& links, Report& report);

}  // namespace trundle::sdf
