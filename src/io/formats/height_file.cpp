#include "io/formats/height_file.hpp"

#include <fmt/format.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>

#include "core/location.hpp"
#include "io/formats/table_header.hpp"
#include "io/formats/table_lines.hpp"
#include "io/formats/table_notes.hpp"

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

// A line without the comment at its end. Empty if it is no row.
std::string_view row_text(std::string_view line) {
  if (is_empty(line) || is_comment(line)) return {};
  std::size_t comment = line.find('#');
  while (comment != std::string_view::npos && starts_with_error_value(line.substr(comment)))
    comment = line.find('#', comment + 1);
  return comment == std::string_view::npos ? line
                                           : line.substr(0, line.find_last_not_of(" \t", comment - 1) + 1);
}

/// A grid is stretched over its extent, so a row or column too many or too few would move every height.
class HeightTableReader {
 public:
  HeightTableReader(const std::filesystem::path& path, double unit)
      : lines_(path), unit_{unit, dim::kLength} {}

  HeightGrid read() && {
    pass_titles();
    const TableLine first{std::string(row_text(lines_.text())), lines_.number()};
    do {
      const std::string_view row = row_text(lines_.text());
      if (row.empty()) {
        pass_other_line();
        continue;
      }
      const Cells cells = filled_cells(row, separator_);
      if (rows_ == 1)
        refuse_column_numbers(filled_cells(first.text, separator_), cells, first.number, lines_);
      add_row(row, cells);
    } while (lines_.next());
    marks_.check(lines_);
    check_size(lines_.file().name(), grid_.columns, rows_);
    if (last_column_is_empty_) {
      lines_.refuse_at(first.number,
                       "every row ends in an empty cell; fill the last column in, or remove the separator at "
                       "the end of the rows");
    }
    constexpr std::size_t kFewestNumberedRows = 4;
    if (rows_are_numbered_ && has_decimals_ && rows_ >= kFewestNumberedRows) {
      lines_.refuse_at(first.number,
                       "the first column counts the rows; remove it, or write its first value with decimals "
                       "if it holds heights");
    }
    return std::move(grid_);
  }

 private:
  // Leaves the reader on the first row.
  void pass_titles() {
    TableLine title;
    while (lines_.next()) {
      const std::string_view row = row_text(lines_.text());
      if (row.empty() || !looks_like_row(row)) {
        read_note();
        if (!row.empty()) title = {std::string(row), lines_.number()};
        if (title.number == 0 && empty_row_ == 0 && has_only_empty_cells()) empty_row_ = lines_.number();
        continue;
      }
      separator_ = separator_of_row(row);
      if (separator_ == kBlanks && row.find(' ') == std::string_view::npos) separator_ = '\t';
      if (title.number == 0 && empty_row_ != 0) refuse_empty_row(empty_row_);
      const Cells cells = filled_cells(row, separator_), above = filled_cells(title.text, separator_);
      if (cells[0].empty()) refuse_column_numbers(cells, {"0"}, lines_.number(), lines_);
      if (above.size() == cells.size() || (!above.empty() && count_numbers(above) == above.size()))
        lines_.refuse_at(title.number, quoted_text(title.text) +
                                           " is not a row of heights; if it is a title, start it with #");
      return;
    }
    lines_.refuse_at(0, fmt::format("has no row of from 2 to {} heights", HeightGrid::kLongestSide));
  }

  void read_note() {
    const std::string text = lower_case(trimmed(lines_.text()));
    refuse_other_units({std::string(lines_.text()), lines_.number()}, unit_, lines_);
    // As the header of an Esri grid has it.
    if (text.find("nodata") != std::string::npos)
      no_data_ = parse_number(text.substr(text.find_last_of(" \t=:,;") + 1));
    const std::string_view body =
        std::string_view(text).substr(std::min(text.find_first_not_of("#%/ "), text.size()));
    for (const char separator : kSeparators) {
      const ColumnNames names = split_header(body, separator);
      if (names.size() == 3 && field_named(names[0]) == SphereField::kX &&
          field_named(names[1]) == SphereField::kY)
        lines_.refuse("this is a list of points, but a grid has only heights, with a row for each y");
    }
  }

  bool has_only_empty_cells() const {
    return is_empty(lines_.text()) && lines_.text().find_first_of(",;|") != std::string_view::npos;
  }

  void pass_other_line() {
    const auto tabs = static_cast<std::size_t>(std::ranges::count(lines_.text(), '\t'));
    if (has_only_empty_cells() ||
        (is_empty(lines_.text()) && separator_ == '\t' && tabs + 1 >= grid_.columns))
      refuse_empty_row(lines_.number());
    read_note();
  }

  [[noreturn]] void refuse_empty_row(std::uint32_t line) const {
    lines_.refuse_at(line, "every cell of this row is empty; fill its heights in, or remove it");
  }

  void add_row(std::string_view row, const Cells& cells) {
    if (rows_ == 0) grid_.columns = cells.size();
    if (cells.size() != grid_.columns)
      lines_.refuse(fmt::format("has {} heights, but the first row has {}", cells.size(), grid_.columns));
    for (const std::string_view cell : cells) {
      const std::optional<double> height = marks_.read(trimmed(unquoted(cell)), lines_.number());
      if (!height || !std::isfinite(*height)) lines_.refuse(quoted_text(cell) + " is not a height");
      if (height == no_data_)
        lines_.refuse(quoted_text(cell) + " marks a height that is missing; fill it in");
      has_decimals_ |= *height != std::floor(*height);
      grid_.heights.push_back(*height);
    }
    Cells with_empty;
    split_cells(row, separator_, with_empty);
    last_column_is_empty_ &= with_empty.size() > cells.size();
    if (rows_ == 0) first_number_ = unquoted(cells[0]) == "0" ? 0 : 1;
    rows_are_numbered_ &= unquoted(cells[0]) == std::to_string(first_number_ + rows_);
    if (std::max(grid_.columns, ++rows_) > HeightGrid::kLongestSide)
      lines_.refuse(fmt::format("a grid may have at most {} rows and columns", HeightGrid::kLongestSide));
  }

  LineReader lines_;
  Quantity unit_;
  char separator_ = kBlanks;
  std::optional<double> no_data_;
  DecimalMarks marks_;
  HeightGrid grid_;
  std::size_t rows_ = 0, first_number_ = 0;
  std::uint32_t empty_row_ = 0;  ///< The line of one above the first heights.
  bool last_column_is_empty_ = true, rows_are_numbered_ = true, has_decimals_ = false;
};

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
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> pixels(
      stbi_load_16_from_memory(data, size, &columns, &rows, &channels, 2), stbi_image_free);
  if (!pixels) refuse_as_damaged();
  HeightGrid grid{static_cast<std::size_t>(columns),
                  std::vector<double>(static_cast<std::size_t>(columns) * rows)};
  for (std::size_t i = 0; i < grid.heights.size(); ++i) {
    const stbi_us grey = pixels.get()[2 * i], opacity = pixels.get()[2 * i + 1];
    if (opacity == 0) {
      refuse({file.name()},
             fmt::format("the pixel in column {} and row {} is transparent, and so has no height",
                         i % grid.columns + 1, i / grid.columns + 1));
    }
    grid.heights[i] = grey / 65535.0;
  }
  return grid;
}

HeightGrid read_height_table(const std::filesystem::path& path, double unit) {
  return HeightTableReader(path, unit).read();
}

}  // namespace trundle
