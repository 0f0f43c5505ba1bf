#pragma once

#include <filesystem>
#include <vector>

namespace trundle {

/// Numbers in at least two rows and two columns, in the order of the file.
struct HeightGrid {
  static constexpr std::size_t kLongestSide = 4097;

  std::size_t columns = 0;
  std::vector<double> heights;

  [[nodiscard]] std::size_t rows() const { return heights.size() / columns; }
};

/// The brightness of a PNG image of 8 or 16 bits, from 0 for black to 1 for white. None may be transparent.
/// Throws InputError.
HeightGrid read_height_image(const std::filesystem::path& path);

/// Rows of numbers, as they are written. `unit` is the metres in one of them, and must agree with any that
/// the titles and comments name. Throws InputError.
HeightGrid read_height_table(const std::filesystem::path& path, double unit = 1);

}  // namespace trundle
