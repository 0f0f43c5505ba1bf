// What nvcc compiles. Each function starts work on the default stream, and leaves the checking to its caller.
#pragma once

#include <cuda_runtime_api.h>

#include "backends/cuda/kernel.hpp"

namespace trundle::cuda {

inline constexpr std::uint32_t kBlockThreads = 128;
inline constexpr std::size_t kMostSumBytes = 96;

inline std::uint32_t blocks_for(std::uint32_t threads) { return (threads - 1) / kBlockThreads + 1; }

/// Fails if the build has no code for this GPU.
cudaError_t find_kernels();

/// `scratch` has room for a sum of each block and one more. A sum is copied to `sum`.
cudaError_t launch_kernel(const Kernel& kernel, std::uint32_t threads, void* scratch, void* sum);

// As CUB's: with no `scratch`, these only set `bytes`.
cudaError_t launch_running_sum(void* scratch, std::size_t& bytes, std::uint32_t* numbers,
                               std::uint32_t count);
cudaError_t launch_sort(void* scratch, std::size_t& bytes, const std::uint32_t* keys,
                        std::uint32_t* sorted_keys, const std::uint32_t* values, std::uint32_t* sorted_values,
                        std::uint32_t count, int bits);

}  // namespace trundle::cuda
