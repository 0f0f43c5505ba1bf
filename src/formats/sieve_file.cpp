#include "formats/sieve_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/cells.hpp"
#include "formats/line_reader.hpp"

namespace trundle {
namespace {

constexpr std::size_t kMostRows = 10'000;

// Beside any other separator, a comma is a decimal one.
char separator_of(std::string_view line) {
  if (line.find(';') != std::string_view::npos) return ';';
  const bool has_blank = line.find_first_of(" \t") != std::string_view::npos;
  const auto commas = std::ranges::count(line, ',');
  const bool comma_beside_blank = line.find(", ") != std::string_view::npos;
  return commas > 0 && (!has_blank || comma_beside_blank) ? ',' : kBlanks;
}

std::optional<double> number_in(std::string_view cell) {
  std::string text(unquoted(cell));
  std::ranges::replace(text, ',', '.');
  const std::optional<double> value = parse_number(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace

std::vector<SieveRow> read_sieve_file(const std::filesystem::path& path) {
  LineReader lines(path);
  std::vector<SieveRow> rows;
  Cells cells;
  while (lines.next()) {
    const std::string_view line = trimmed(lines.text());
    if (line.empty() || line.starts_with('#')) continue;
    const bool is_split = split_cells(line, separator_of(line), cells) && !cells.empty();
    const std::optional<double> opening = is_split ? number_in(cells[0]) : std::nullopt;
    if (!opening && rows.empty()) continue;
    const std::optional<double> passing = cells.size() == 2 ? number_in(cells[1]) : std::nullopt;
    if (!opening || !passing)
      lines.refuse("a row needs two numbers: a sieve's opening, and the share that passes it");
    if (rows.size() == kMostRows)
      lines.refuse(fmt::format("the table has more than the limit of {} rows", kMostRows));
    rows.push_back({*opening, *passing, lines.number()});
  }
  return rows;
}

}  // namespace trundle
