// Compiles the kernels once for each instruction set.
#include "backends/cpu/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/cpu/lane_lists.hpp"

// Each set costs build time, and those with vectors of unknown size cannot be members of a struct.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle)
#include <hwy/highway.h>

#include "backends/cpu/clumps-inl.hpp"
#include "backends/cpu/move-inl.hpp"
#include "backends/cpu/pairs-inl.hpp"
#include "backends/cpu/search-inl.hpp"
#include "backends/cpu/surfaces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

void list_kernels(std::tuple<Kernels<float>, Kernels<double>, SurfaceKernels>& all) {
  all = {{search_block, add_pair_forces<float>, move_block<float>, move_clumps<float>, sum_to_clumps<float>,
          probe_block<float>},
         {search_block, add_pair_forces<double>, move_block<double>, move_clumps<double>,
          sum_to_clumps<double>, probe_block<double>},
         {evaluate_on_surfaces, add_surface_loads, solve_friction, evaluate_and_resist}};
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trundle {

HWY_EXPORT(list_kernels);

template <class Set>
Set choose_kernels() {
  std::tuple<Kernels<float>, Kernels<double>, SurfaceKernels> all{};
  HWY_DYNAMIC_DISPATCH(list_kernels)(all);
  return std::get<Set>(all);
}

template Kernels<float> choose_kernels();
template Kernels<double> choose_kernels();
template SurfaceKernels choose_kernels();

}  // namespace trundle
#endif
