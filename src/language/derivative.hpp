#pragma once

#include "language/code.hpp"

namespace trundle::lang {

/// Code for the derivative of each output with respect to one input. At a branch it is that of the side
/// taken.
Code differentiate(const Code& code, std::size_t slot);

}  // namespace trundle::lang
