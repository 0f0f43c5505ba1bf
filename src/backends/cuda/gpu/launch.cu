// Runs a kernel's body on each thread. Sums go up a tree whose shape depends on the number of threads alone.
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "backends/cuda/gpu/launch.hpp"

namespace trundle::cuda {
namespace {

constexpr std::uint32_t kLastThreads = 512;

// Only thread 0 gets the result.
template <std::uint32_t Threads, class Sum>
__device__ Sum sum_of_block(const Sum& own) {
  using Reduce = cub::BlockReduce<Sum, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  return Reduce(storage).Reduce(own, [](Sum a, const Sum& b) {
    a.include(b);
    return a;
  });
}

template <class Body>
__global__ void __launch_bounds__(kBlockThreads)
    run_each(const __grid_constant__ Body body, std::uint32_t threads) {
  const std::uint32_t i = blockIdx.x * kBlockThreads + threadIdx.x;
  if (i < threads) body(i);
}

template <class Body, class Sum>
__global__ void __launch_bounds__(kBlockThreads)
    run_and_sum(const __grid_constant__ Body body, std::uint32_t threads, Sum* of_blocks) {
  const std::uint32_t i = blockIdx.x * kBlockThreads + threadIdx.x;
  const Sum sum = sum_of_block<kBlockThreads>(i < threads ? body(i) : Sum{});
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = sum;
}

template <class Sum>
__global__ void __launch_bounds__(kLastThreads)
    sum_blocks(const Sum* of_blocks, std::uint32_t blocks, Sum* total) {
  Sum own;
#pragma unroll 4
  for (std::uint32_t block = threadIdx.x; block < blocks; block += kLastThreads)
    own.include(of_blocks[block]);
  const Sum sum = sum_of_block<kLastThreads>(own);
  if (threadIdx.x == 0) *total = sum;
}

template <class Body>
cudaError_t launch(const Body& body, std::uint32_t threads, void* scratch, void* result) {
  using Sum = SumOf<Body>;
  static_assert(std::is_trivially_copyable_v<Body>);
  const std::uint32_t blocks = blocks_for(threads);
  if constexpr (std::is_void_v<Sum>) {
    run_each<<<blocks, kBlockThreads>>>(body, threads);
    return cudaGetLastError();
  } else {
    static_assert(sizeof(Sum) <= kMostSumBytes && std::is_trivially_copyable_v<Sum>);
    Sum* sums = static_cast<Sum*>(scratch);
    run_and_sum<<<blocks, kBlockThreads>>>(body, threads, sums);
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) return error;
    sum_blocks<<<1, kLastThreads>>>(sums, blocks, sums + blocks);
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) return error;
    return cudaMemcpy(result, sums + blocks, sizeof(Sum), cudaMemcpyDeviceToHost);
  }
}

}  // namespace

cudaError_t find_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, run_each<Enumerate>);
}

cudaError_t launch_kernel(const Kernel& kernel, std::uint32_t threads, void* scratch, void* sum) {
  return std::visit([&](const auto& body) { return launch(body, threads, scratch, sum); }, kernel);
}

cudaError_t launch_running_sum(void* scratch, std::size_t& bytes, std::uint32_t* numbers,
                               std::uint32_t count) {
  return cub::DeviceScan::InclusiveSum(scratch, bytes, numbers, count);
}

cudaError_t launch_sort(void* scratch, std::size_t& bytes, const std::uint32_t* keys,
                        std::uint32_t* sorted_keys, const std::uint32_t* values, std::uint32_t* sorted_values,
                        std::uint32_t count, int bits) {
  return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values, count, 0,
                                         bits);
}

}  // namespace trundle::cuda
