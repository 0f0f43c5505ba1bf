#pragma once

#include <cstddef>

namespace trundle::lang {

// These bound the time, memory and stack that any input can take. docs/language.md states them.

inline constexpr std::size_t kMostSourceBytes = 1'000'000;
/// Brackets, signs, calls and statements inside one another, as written.
inline constexpr std::size_t kMostNesting = 100;
/// Operations that each need the one before, with calls inlined. A sum of n terms is n deep.
inline constexpr std::size_t kMostDepth = 500;
/// Operations and operands in one formula or law, with calls inlined.
inline constexpr std::size_t kMostSize = 100'000;

inline constexpr std::size_t kMostFields = 256;
inline constexpr std::size_t kMostEntries = 64;
/// In one field of a lattice, and in one field's record of a run.
inline constexpr std::size_t kMostValues = std::size_t{1} << 28;

}  // namespace trundle::lang
