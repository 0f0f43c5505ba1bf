#pragma once

#include "backends/cuda/buffer.hpp"
#include "trundle/errors.hpp"

namespace trundle::cuda {

/// The starts of Rows on a device.
class RowStarts {
 public:
  explicit RowStarts(Device& device) : starts_(device) {}

  [[nodiscard]] Rows rows() const { return {starts_.data()}; }

  void swap(RowStarts& other) noexcept { starts_.swap(other.starts_); }

  /// Row i gets `size_of(i)` entries. Returns their number.
  template <class SizeOf>
  std::uint32_t count(const SizeOf& size_of, std::size_t rows) {
    constexpr std::uint64_t kMostEntries = 4'000'000'000;
    if (rows == 0) return assign(std::array{0U});
    const std::uint64_t total =
        starts_.device().run(Counting<SizeOf>{size_of, starts_.resize(rows + 1)}, rows).total;
    if (total > kMostEntries)
      throw RunError("the grains have more neighbours than a GPU can list: over 4 billion");
    starts_.device().accumulate(starts_.data(), static_cast<std::uint32_t>(rows + 1));
    return static_cast<std::uint32_t>(total);
  }

  std::uint32_t assign(std::span<const std::uint32_t> starts) {
    starts_.assign(starts);
    return starts.back();
  }
  [[nodiscard]] std::vector<std::uint32_t> fetch() const { return starts_.fetch(); }

 private:
  Buffer<std::uint32_t> starts_;
};

/// Lists the indices below `count` for which `holds`, ascending. `marks` then has an entry for each of them.
template <class Holds>
void choose(const Holds& holds, std::size_t count, RowStarts& marks, Buffer<std::uint32_t>& chosen) {
  chosen.resize(marks.count(holds, count));
  if (chosen.size() > 0) chosen.device().run(ListChosen{marks.rows(), chosen.data()}, count);
}

}  // namespace trundle::cuda
