#pragma once

#include <cstddef>
#include <span>

namespace trundle {

/// Asks the processor to bring these into its cache, and does not wait.
template <class T>
[[gnu::always_inline]] inline void prefetch(std::span<T> items) {
  constexpr std::size_t kCacheLine = 64;
  const std::span<const std::byte> bytes = std::as_bytes(items);
  if (bytes.empty()) return;
  for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at]);
  __builtin_prefetch(&bytes.back());
  asm volatile("");  // Or GCC takes the caller for one with no effect, and drops its calls.
}

}  // namespace trundle
