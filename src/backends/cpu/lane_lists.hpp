#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "core/math/scalar.hpp"

namespace trundle {

/// For each byte, the numbers of its set bits in order.
alignas(32) inline constexpr std::array<std::array<std::uint32_t, 8>, 256> kSetBits = [] {
  std::array<std::array<std::uint32_t, 8>, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::size_t count = 0;
    for (std::uint32_t bit = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1U) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

/// Writes `base + k` for each set bit k below Lanes, without a branch, and returns the end. It may write over
/// eight more entries.
template <std::size_t Lanes>
TRUNDLE_INLINE std::uint32_t* append_set_lanes(std::uint32_t bits, std::uint32_t base, std::uint32_t* out) {
  using Eight = std::uint32_t __attribute__((vector_size(32)));
  for (std::uint32_t lane = 0; lane < Lanes; lane += 8) {
    const std::uint32_t byte = (bits >> lane) & 0xFFU;
    Eight indices;
    std::memcpy(&indices, kSetBits[byte].data(), sizeof indices);
    indices += base + lane;
    std::memcpy(out, &indices, sizeof indices);
    out += __builtin_popcount(byte);
  }
  return out;
}

}  // namespace trundle
