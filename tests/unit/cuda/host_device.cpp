#include "host_device.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "backends/cuda/device.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(memory, bytes)
#endif

namespace trundle::cuda {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

class HostDevice final : public Device {
 public:
  HostDevice(unsigned seed, Usage* usage)
      : is_guarded_(seed == 0), random_(seed), usage_(usage != nullptr ? *usage : unread_usage_) {
    require(arena_ != MAP_FAILED, "there must be address space for a device");
  }
  HostDevice(const HostDevice&) = delete;
  HostDevice& operator=(const HostDevice&) = delete;
  ~HostDevice() override {
    ASAN_UNPOISON_MEMORY_REGION(arena_, used_);
    munmap(arena_, kArenaBytes);
  }

  // No address is used twice, so that the sanitizer sees a stale pointer.
  void* allocate(std::size_t bytes) override {
    constexpr std::size_t kGap = 256;
    require(bytes > 0 && used_ + bytes + 2 * kGap < kArenaBytes, "an allocation must fit");
    char* memory = arena_ + used_;
    const std::size_t with_gap = (bytes / kGap + 2) * kGap;
    used_ += with_gap;
    const Access access(*this);
    std::memset(memory, kRubbish, with_gap);
    ASAN_POISON_MEMORY_REGION(memory + bytes, with_gap - bytes);
    sizes_[memory] = bytes;
    usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.bytes += bytes);
    return memory;
  }

  void release(void* memory) noexcept override {
    const std::size_t bytes = sizes_.extract(static_cast<char*>(memory)).mapped();
    const Access access(*this);
    std::memset(memory, kRubbish, bytes);
    ASAN_POISON_MEMORY_REGION(memory, bytes);
    usage_.bytes -= bytes;
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    require(owns(to, bytes) && !owns(from, 1), "an upload must go from the host to the device");
    move_bytes(to, from, bytes);
    usage_.bytes_moved += bytes;
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    require(owns(from, bytes) && !owns(to, 1), "a download must go from the device to the host");
    move_bytes(to, from, bytes);
    usage_.bytes_moved += bytes;
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    require(owns(to, bytes) && owns(from, bytes), "a copy must stay on the device");
    move_bytes(to, from, bytes);
  }

  void launch(const Kernel& kernel, std::uint32_t threads, void* sum) override {
    require(threads > 0, "a launch must have threads");
    order_.resize(threads);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::shuffle(order_, random_);
    const Access access(*this);
    std::visit([&](const auto& body) { run_threads(body, sum); }, kernel);
  }

  void accumulate(std::uint32_t* numbers, std::uint32_t count) override {
    require(owns(numbers, count * sizeof *numbers), "a running sum must be on the device");
    const Access access(*this);
    std::partial_sum(numbers, numbers + count, numbers);
  }

  void sort(Keyed from, Keyed to, std::uint32_t count, int bits) override {
    for (const std::uint32_t* column : {from.keys, from.values, to.keys, to.values})
      require(owns(column, count * sizeof *column) && bits > 0 && bits <= 32, "a sort must be on the device");
    const Access access(*this);
    std::vector<std::uint64_t> keyed(count);
    for (std::uint32_t i = 0; i < count; ++i) keyed[i] = (std::uint64_t{from.keys[i]} << (64 - bits)) | i;
    std::ranges::sort(keyed);
    for (std::uint32_t i = 0; i < count; ++i) {
      to.keys[i] = from.keys[static_cast<std::uint32_t>(keyed[i])];
      to.values[i] = from.values[static_cast<std::uint32_t>(keyed[i])];
    }
  }

  void evaluate(const lang::Formula& formula, const double* inputs, double* outputs,
                std::uint32_t points) override {
    const std::size_t ins = formula.input_count(), outs = formula.output_count();
    require(owns(inputs, points * ins * sizeof *inputs) && owns(outputs, points * outs * sizeof *outputs),
            "a formula's values must be on the device");
    const Access access(*this);
    for (std::size_t i = 0; i < points; ++i)
      formula.evaluate({inputs + i * ins, ins}, {outputs + i * outs, outs});
  }

 private:
  static constexpr std::size_t kArenaBytes = std::size_t{1} << 28;
  static constexpr int kRubbish = 0xFF;  // Not a number, and an index far out of range.

  // Opens the device's memory for as long as it lives.
  struct Access {
    const HostDevice& device;

    explicit Access(const HostDevice& own) : device(own) { protect(PROT_READ | PROT_WRITE); }
    ~Access() { protect(PROT_NONE); }
    void protect(int rights) const {
      if (device.is_guarded_) mprotect(device.arena_, device.used_, rights);
    }
  };

  [[nodiscard]] bool owns(const void* memory, std::size_t bytes) const {
    const char* begin = static_cast<const char*>(memory);
    auto block = sizes_.upper_bound(begin);
    if (bytes == 0 || block == sizes_.begin()) return false;
    --block;
    return begin + bytes <= block->first + block->second;
  }

  void move_bytes(void* to, const void* from, std::size_t bytes) const {
    const Access access(*this);
    std::memcpy(to, from, bytes);
  }

  template <class Body>
  void run_threads(const Body& body, void* sum) const {
    using Sum = SumOf<Body>;
    if constexpr (std::is_void_v<Sum>) {
      for (const std::uint32_t i : order_) body(i);
    } else {
      std::vector<Sum> sums(order_.size());
      for (const std::uint32_t i : order_) sums[i] = body(i);
      for (const Sum& own : sums) static_cast<Sum*>(sum)->include(own);
    }
  }

  const bool is_guarded_;
  char* arena_ =
      static_cast<char*>(mmap(nullptr, kArenaBytes, is_guarded_ ? PROT_NONE : PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t used_ = 0;
  std::map<const char*, std::size_t> sizes_;
  std::minstd_rand random_;
  std::vector<std::uint32_t> order_;
  Usage unread_usage_;
  Usage& usage_;
};

}  // namespace

std::shared_ptr<Device> make_host_device(unsigned seed, Usage* usage) {
  return std::make_shared<HostDevice>(seed, usage);
}

}  // namespace trundle::cuda
