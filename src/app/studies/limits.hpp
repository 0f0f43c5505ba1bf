#pragma once

#include <cstddef>

namespace trundle::studies {

inline constexpr std::size_t kMostSweptRuns = 100'000;
inline constexpr std::size_t kMostFittedKeys = 12;

}  // namespace trundle::studies
