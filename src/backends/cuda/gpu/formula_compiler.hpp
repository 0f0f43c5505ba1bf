#pragma once

#include <string>

#include "language/formula.hpp"

namespace trundle::cuda {

inline constexpr const char* kFormulaKernel = "evaluate";

/// The machine code, for a GPU such as sm_90, of the kernel `(const double* inputs, double* outputs, unsigned
/// points)`. It needs no GPU, but loads NVRTC, and throws InputError if that is not installed.
std::string compile_formula_kernel(const lang::Formula& formula, int architecture);

}  // namespace trundle::cuda
