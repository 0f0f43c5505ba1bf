#pragma once

#include "backends/cuda/kernel.hpp"

namespace trundle::cuda {

/// All that the engine asks of a GPU. The tests have one that runs on the host. Calls take effect in order,
/// and throw RunError if they fail.
class Device {
 public:
  virtual ~Device() = default;

  /// No size or count is ever 0.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  /// `sum` is on the host, and null if the kernel has none. The order of summing depends on `threads` alone.
  virtual void launch(const Kernel& kernel, std::uint32_t threads, void* sum) = 0;
  /// Adds to each number all those before it.
  virtual void accumulate(std::uint32_t* numbers, std::uint32_t count) = 0;

  struct Keyed {
    std::uint32_t *keys, *values;
  };
  /// A stable sort by the lowest `bits` of the keys.
  virtual void sort(Keyed from, Keyed to, std::uint32_t count, int bits) = 0;

  /// Compiles it now, so that a missing compiler is found before the run and not in a step.
  virtual void prepare(const lang::Formula& /*formula*/) {}
  /// Each point's inputs stand together, and so do its outputs. The formula must outlive the device's last
  /// call.
  virtual void evaluate(const lang::Formula& formula, const double* inputs, double* outputs,
                        std::uint32_t points) = 0;

  template <class Body>
  SumOf<Body> run(const Body& body, std::size_t threads) {
    if constexpr (std::is_void_v<SumOf<Body>>) {
      if (threads > 0)
        launch(Kernel(std::in_place_type<Body>, body), static_cast<std::uint32_t>(threads), nullptr);
    } else {
      SumOf<Body> sum;
      if (threads > 0)
        launch(Kernel(std::in_place_type<Body>, body), static_cast<std::uint32_t>(threads), &sum);
      return sum;
    }
  }
};

}  // namespace trundle::cuda
