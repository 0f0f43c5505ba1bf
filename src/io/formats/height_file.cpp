#include "io/formats/height_file.hpp"

#include <fmt/core.h>
#include <stb/stb_image.h>

#include <cmath>

#include "core/location.hpp"
#include "io/formats/table_lines.hpp"

namespace trundle {
namespace {

// More than the largest image takes with no compression.
constexpr std::uint64_t kLargestImageFile = 160 << 20;

void check_size(const std::string& file, std::size_t columns, std::size_t rows) {
  if (std::min(columns, rows) >= 2 && std::max(columns, rows) <= HeightGrid::kLongestSide) return;
  refuse({file}, fmt::format("has {} by {} heights, but each side must have from 2 to {}", columns, rows,
                             HeightGrid::kLongestSide));
}

std::string png_bytes(InputFile& file) {
  if (file.size() > kLargestImageFile) refuse({file.name()}, "is over 160 MiB, too large for a height image");
  std::string bytes(file.size(), '\0');
  bytes.resize(file.read(bytes));
  if (!bytes.starts_with("\x89PNG\r\n\x1a\n")) refuse({file.name()}, "is not a PNG image");
  return bytes;
}

// The current line without a comment at its end. Empty if it is no row.
std::string_view row_text(const LineReader& lines) {
  const std::string_view line = trimmed(lines.text());
  return is_empty(line) || is_comment(line) ? "" : trimmed(line.substr(0, line.find('#', 1)));
}

// Leaves the reader on the first row, and returns that row's separator.
char pass_titles(LineReader& lines) {
  std::string title;
  std::uint32_t title_line = 0;
  while (lines.next()) {
    const std::string_view row = row_text(lines);
    if (row.empty()) continue;
    if (!looks_like_row(row)) {
      title = row;
      title_line = lines.number();
      continue;
    }
    const char separator = separator_of_row(row);
    const Cells above = filled_cells(title, separator);
    if (above.size() == filled_cells(row, separator).size() ||
        (!above.empty() && count_numbers(above) == above.size())) {
      lines.refuse_at(title_line,
                      quoted_text(title) + " is not a row of heights; if it is a title, start it with #");
    }
    return separator;
  }
  lines.refuse_at(0, fmt::format("has no row of from 2 to {} heights", HeightGrid::kLongestSide));
}

}  // namespace

HeightGrid read_height_image(const std::filesystem::path& path) {
  InputFile file(path);
  const std::string bytes = png_bytes(file);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  const auto refuse_as_damaged = [&] {
    refuse({file.name()}, "is a PNG image that is damaged or cut short");
  };
  int columns = 0, rows = 0, channels = 0;
  if (stbi_info_from_memory(data, size, &columns, &rows, &channels) == 0) refuse_as_damaged();
  check_size(file.name(), columns, rows);
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> grey(
      stbi_load_16_from_memory(data, size, &columns, &rows, &channels, 1), stbi_image_free);
  if (!grey) refuse_as_damaged();
  HeightGrid grid{static_cast<std::size_t>(columns), {grey.get(), grey.get() + columns * rows}};
  for (double& height : grid.heights) height /= 65535;
  return grid;
}

HeightGrid read_height_table(const std::filesystem::path& path) {
  LineReader lines(path);
  const char separator = pass_titles(lines);
  HeightGrid grid;
  DecimalMarks marks;
  do {
    if (row_text(lines).empty()) continue;
    const Cells cells = filled_cells(row_text(lines), separator);
    if (grid.columns == 0) grid.columns = cells.size();
    if (cells.size() != grid.columns)
      lines.refuse(fmt::format("has {} heights, but the first row has {}", cells.size(), grid.columns));
    for (const std::string_view cell : cells) {
      const std::optional<double> height = marks.read(trimmed(unquoted(cell)), lines.number());
      if (!height || !std::isfinite(*height)) lines.refuse(quoted_text(cell) + " is not a height");
      grid.heights.push_back(*height);
    }
    if (std::max(grid.columns, grid.rows()) > HeightGrid::kLongestSide)
      lines.refuse(fmt::format("a grid may have at most {} rows and columns", HeightGrid::kLongestSide));
  } while (lines.next());
  marks.check(lines);
  check_size(lines.file().name(), grid.columns, grid.rows());
  return grid;
}

}  // namespace trundle
