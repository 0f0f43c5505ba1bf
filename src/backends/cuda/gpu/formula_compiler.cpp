#include "backends/cuda/gpu/formula_compiler.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <array>

#include "trundle/errors.hpp"

namespace trundle::cuda {
namespace {

// It is large, and only formulas need it, so nothing links to it.
void* load_nvrtc() {
  constexpr int kMajor = CUDART_VERSION / 1000, kMinor = CUDART_VERSION % 1000 / 10;
  const std::string name = fmt::format("libnvrtc.so.{}", kMajor);
  if (void* installed = dlopen(name.c_str(), RTLD_NOW)) return installed;
  // That of the toolkit which built this. NVRTC would not look beside itself for its second part.
  dlopen(fmt::format("{}/libnvrtc-builtins.so.{}.{}", TRUNDLE_CUDA_LIBRARIES, kMajor, kMinor).c_str(),
         RTLD_NOW);
  if (void* of_toolkit = dlopen(fmt::format("{}/{}", TRUNDLE_CUDA_LIBRARIES, name).c_str(), RTLD_NOW))
    return of_toolkit;
  throw InputError(fmt::format(
      "a [force] on a GPU needs NVIDIA's {}, which was not found; add its folder to LD_LIBRARY_PATH", name));
}

void* nvrtc_function(const char* name) {
  static void* const library = load_nvrtc();
  void* function = dlsym(library, name);
  if (function == nullptr) throw RunError(fmt::format("NVRTC has no function {}", name));
  return function;
}

#define TRUNDLE_NVRTC(name) reinterpret_cast<decltype(&(name))>(nvrtc_function(#name))

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw RunError(fmt::format("NVRTC failed: {}", TRUNDLE_NVRTC(nvrtcGetErrorString)(result)));
}

std::string source_of(const lang::Formula& formula) {
  return formula.cuda("formula") + fmt::format(R"(
extern "C" __global__ void {}(const double* __restrict__ inputs, double* __restrict__ outputs, unsigned points) {{
  const unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < points) formula(inputs + i * {}, outputs + i * {});
}}
)",
                                               kFormulaKernel, formula.input_count(), formula.output_count());
}

}  // namespace

std::string compile_formula_kernel(const lang::Formula& formula, int architecture) {
  nvrtcProgram program = nullptr;
  check(TRUNDLE_NVRTC(nvrtcCreateProgram)(&program, source_of(formula).c_str(), "formula.cu", 0, nullptr,
                                          nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, TRUNDLE_NVRTC(nvrtcDestroyProgram));
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::array options{target.c_str(), "--fmad=false"};
  std::size_t size = 0;
  if (TRUNDLE_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS) {
    check(TRUNDLE_NVRTC(nvrtcGetProgramLogSize)(program, &size));
    std::string log(size, '\0');
    check(TRUNDLE_NVRTC(nvrtcGetProgramLog)(program, log.data()));
    throw RunError(fmt::format("NVRTC could not compile a formula: {}", log.substr(0, log.find('\0'))));
  }
  check(TRUNDLE_NVRTC(nvrtcGetCUBINSize)(program, &size));
  std::string code(size, '\0');
  check(TRUNDLE_NVRTC(nvrtcGetCUBIN)(program, code.data()));
  return code;
}

}  // namespace trundle::cuda
