// Linked with the command, this keeps it from choosing the AVX-512 kernels.
#include <hwy/targets.h>

namespace {

// Highway gives the better instruction sets the lower bits.
[[gnu::constructor]] void hide_better_than_avx2() { hwy::DisableTargets(HWY_AVX2 - 1); }

}  // namespace
