#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace trundle {

/// Removes the items at `indices`, which ascend, in one pass. The others keep their order.
template <class T>
void erase_at(std::vector<T>& items, std::span<const std::uint32_t> indices) {
  if (indices.empty()) return;
  auto out = items.begin() + indices[0];
  for (std::size_t k = 0; k < indices.size(); ++k) {
    const auto end = k + 1 < indices.size() ? items.begin() + indices[k + 1] : items.end();
    out = std::move(items.begin() + indices[k] + 1, end, out);
  }
  items.erase(out, items.end());
}

}  // namespace trundle
