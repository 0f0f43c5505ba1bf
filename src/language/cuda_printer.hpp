#pragma once

#include <string>
#include <string_view>

#include "language/code.hpp"

namespace trundle::lang {

/// `__device__ inline void NAME(const double* in, double* out)`, which needs no header. The code holds only
/// numbers, so none of a user's text can reach it; `name` must be an identifier.
std::string print_cuda(const Code& code, std::string_view name);

}  // namespace trundle::lang
