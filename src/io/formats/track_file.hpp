// A measured track: a table of times, names, and columns as the results have them.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/units/dimension.hpp"

namespace trundle {

/// A column that a track may have.
struct TrackColumn {
  std::string name;
  std::optional<Dimension> dimension;  ///< Without one it takes any unit.
};

/// What one column has for one name.
struct TrackSeries {
  std::string name;  ///< Empty if the table has no names.
  std::string column;
  std::uint32_t line = 0;                     ///< Of its first value.
  std::vector<std::array<double, 2>> points;  ///< Time and value in SI, by ascending time. Gaps are left out.
};

inline constexpr std::size_t kMostTrackValues = 100'000;

/// Throws InputError with the file and line, also for a column of numbers that is not known.
std::vector<TrackSeries> read_track_file(const std::filesystem::path& path,
                                         std::span<const TrackColumn> known);

}  // namespace trundle
