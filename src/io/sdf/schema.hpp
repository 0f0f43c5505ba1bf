// What each element of SDF or URDF may hold. Anything else would be passed over, and a default taken in its
// place.
#pragma once

#include "io/sdf/report.hpp"

namespace trundle::sdf {

/// Rejects the attributes, children and text in `element` that are misspelt, misplaced or contradictory.
/// `kind` is a row of the table in schema.cpp. Models nest without bound, so each needs a call of its own.
void check_schema(const Element& element, std::string_view kind, Report& report);

}  // namespace trundle::sdf
