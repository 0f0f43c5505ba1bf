// Compiles the kernels once for each instruction set.
#include "solvers/steps/grains/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "solvers/steps/grains/lane_lists.hpp"

// Each set costs build time, and those with vectors of unknown size cannot be members of a struct.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/steps/grains/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle)
#include <hwy/highway.h>

#include "solvers/steps/grains/move-inl.hpp"
#include "solvers/steps/grains/search-inl.hpp"
#include "solvers/steps/grains/touch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

void list_kernels(Kernels<float>& single, Kernels<double>& twice) {
  single = {search_block, touch_block<float>, move_block<float>, probe_block<float>};
  twice = {search_block, touch_block<double>, move_block<double>, probe_block<double>};
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trundle {

HWY_EXPORT(list_kernels);

template <class Real>
Kernels<Real> choose_kernels() {
  std::pair<Kernels<float>, Kernels<double>> both{};
  HWY_DYNAMIC_DISPATCH(list_kernels)(both.first, both.second);
  return std::get<Kernels<Real>>(both);
}

template Kernels<float> choose_kernels();
template Kernels<double> choose_kernels();

}  // namespace trundle
#endif
