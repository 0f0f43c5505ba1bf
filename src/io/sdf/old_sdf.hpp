#pragma once

#include "io/sdf/element.hpp"

namespace trundle::sdf {

/// Translates a file of SDF 1.0 to 1.3 into the elements of SDF 1.4.
void translate_old_sdf(File& file);

}  // namespace trundle::sdf
