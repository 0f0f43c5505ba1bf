#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace trundle {

/// Finds where an id stands in a list.
class IndexById {
 public:
  static constexpr std::uint32_t kUnknown = UINT32_MAX;

  explicit IndexById(std::span<const std::uint64_t> ids) : entries_(ids.size()) {
    for (std::uint32_t i = 0; i < entries_.size(); ++i) entries_[i] = {ids[i], i};
    std::ranges::sort(entries_);
  }

  std::uint32_t operator[](std::uint64_t id) const {
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::first);
    return found != entries_.end() && found->first == id ? found->second : kUnknown;
  }

 private:
  using Entry = std::pair<std::uint64_t, std::uint32_t>;
  std::vector<Entry> entries_;
};

}  // namespace trundle
