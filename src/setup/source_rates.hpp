#pragma once

#include "model/model.hpp"

namespace trundle {

/// Refuses a source whose grains cannot fall or fly out of its region as quickly as its rate brings them.
void check_source_rates(const Model& model);

}  // namespace trundle
