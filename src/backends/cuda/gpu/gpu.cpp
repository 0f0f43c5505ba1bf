#include <fmt/format.h>

#include <map>

#include "backends/cuda/buffer.hpp"
#include "backends/cuda/gpu/formula_compiler.hpp"
#include "backends/cuda/gpu/launch.hpp"
#include "backends/cuda/open_gpu.hpp"
#include "trundle/errors.hpp"

namespace trundle::cuda {
namespace {

// Launches do not wait, so one kernel's failure may be told by a later call.
void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  throw RunError(fmt::format("the GPU failed: {} ({})", cudaGetErrorString(error), cudaGetErrorName(error)));
}

// CUDA keeps a current GPU for each thread, and the program round Trundle may have chosen another.
class OnFirstGpu {
 public:
  OnFirstGpu() {
    if (cudaGetDevice(&before_) == cudaSuccess && before_ != 0) cudaSetDevice(0);
  }
  OnFirstGpu(const OnFirstGpu&) = delete;
  OnFirstGpu& operator=(const OnFirstGpu&) = delete;
  ~OnFirstGpu() {
    if (before_ != 0) cudaSetDevice(before_);
  }

 private:
  int before_ = 0;
};

// Everything goes through the default stream, which keeps it in order.
class Gpu final : public Device {
 public:
  explicit Gpu(int architecture) : architecture_(architecture) {}
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu() override {
    scratch_.reset();
    for (const auto& [code, compiled] : formulas_) cudaLibraryUnload(compiled.library);
  }

  void* allocate(std::size_t bytes) override {
    const OnFirstGpu here;
    void* memory = nullptr;
    const cudaError_t error = cudaMalloc(&memory, bytes);
    if (error != cudaErrorMemoryAllocation) {
      check(error);
      return memory;
    }
    cudaGetLastError();
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    throw RunError(fmt::format(
        "the GPU is out of memory: {:.3g} GB more are needed, and {:.3g} of its {:.3g} GB are free",
        1e-9 * bytes, 1e-9 * free, 1e-9 * total));
  }

  // It waits for the kernels that may still use the memory.
  void release(void* memory) noexcept override {
    const OnFirstGpu here;
    cudaDeviceSynchronize();
    cudaFree(memory);
  }

  // Memory that is not pinned has been read when the call returns, so the caller may change it.
  void upload(void* to, const void* from, std::size_t bytes) override {
    const OnFirstGpu here;
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    const OnFirstGpu here;
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    const OnFirstGpu here;
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
  }

  void launch(const Kernel& kernel, std::uint32_t threads, void* sum) override {
    const OnFirstGpu here;
    check(launch_kernel(kernel, threads, scratch((blocks_for(threads) + 1) * kMostSumBytes), sum));
  }

  void accumulate(std::uint32_t* numbers, std::uint32_t count) override {
    with_scratch(
        [&](void* memory, std::size_t& bytes) { return launch_running_sum(memory, bytes, numbers, count); });
  }

  void sort(Keyed from, Keyed to, std::uint32_t count, int bits) override {
    with_scratch([&](void* memory, std::size_t& bytes) {
      return launch_sort(memory, bytes, from.keys, to.keys, from.values, to.values, count, bits);
    });
  }

  void prepare(const lang::Formula& formula) override {
    const OnFirstGpu here;
    kernel_of(formula);
  }

  void evaluate(const lang::Formula& formula, const double* inputs, double* outputs,
                std::uint32_t points) override {
    const OnFirstGpu here;
    std::array<void*, 3> arguments{static_cast<void*>(&inputs), static_cast<void*>(&outputs), &points};
    check(cudaLaunchKernel(kernel_of(formula), blocks_for(points), kBlockThreads, arguments.data(), 0,
                           nullptr));
  }

 private:
  struct Compiled {
    std::string code;  // Kept, as the driver may load it late.
    cudaLibrary_t library = nullptr;
    cudaKernel_t kernel = nullptr;
  };

  void* scratch(std::size_t bytes) {
    scratch_->reserve(std::max<std::size_t>(bytes, 1));
    return scratch_->data();
  }

  template <class Launch>
  void with_scratch(const Launch& launch) {
    const OnFirstGpu here;
    std::size_t bytes = 0;
    check(launch(nullptr, bytes));
    check(launch(scratch(bytes), bytes));
  }

  cudaKernel_t kernel_of(const lang::Formula& formula) {
    if (const auto found = formulas_.find(&formula.code()); found != formulas_.end())
      return found->second.kernel;
    Compiled compiled{compile_formula_kernel(formula, architecture_)};
    check(cudaLibraryLoadData(&compiled.library, compiled.code.data(), nullptr, nullptr, 0, nullptr, nullptr,
                              0));
    check(cudaLibraryGetKernel(&compiled.kernel, compiled.library, kFormulaKernel));
    return formulas_.emplace(&formula.code(), std::move(compiled)).first->second.kernel;
  }

  int architecture_;
  std::optional<Memory> scratch_{std::in_place, *this};
  std::map<const lang::Code*, Compiled> formulas_;
};

[[noreturn]] void refuse_gpu(std::string_view cause) {
  cudaGetLastError();
  throw InputError(fmt::format("device \"cuda\": {}", cause));
}

}  // namespace

std::shared_ptr<Device> open_gpu() {
  int driver = 0, count = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) refuse_gpu("no GPU can be used, because no NVIDIA driver is installed");
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorInsufficientDriver) {
    refuse_gpu(
        fmt::format("no GPU can be used, because the NVIDIA driver is for CUDA {} and this build needs {}",
                    driver / 1000, CUDART_VERSION / 1000));
  }
  if (error != cudaSuccess) refuse_gpu(fmt::format("no GPU can be used: {}", cudaGetErrorString(error)));

  const OnFirstGpu here;
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, 0));
  const int architecture = 10 * gpu.major + gpu.minor;
  if (const cudaError_t missing = find_kernels(); missing != cudaSuccess) {
    refuse_gpu(
        fmt::format("no GPU can be used: {} fails with \"{}\"; if this build has no code for it, configure "
                    "with -DTRUNDLE_CUDA_ARCH={}",
                    gpu.name, cudaGetErrorString(missing), architecture));
  }
  return std::make_shared<Gpu>(architecture);
}

}  // namespace trundle::cuda
