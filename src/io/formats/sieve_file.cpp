#include "io/formats/sieve_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/location.hpp"
#include "io/formats/table_header.hpp"
#include "io/formats/table_lines.hpp"
#include "io/formats/table_notes.hpp"

namespace trundle {
namespace {

constexpr std::size_t kMostLines = 10'000;

struct SieveLayout {
  char separator;
  std::size_t width, opening = 0, passing = 1;
  double to_diameter = 1;
  std::optional<double> unit{};
};

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != name.npos; });
}

// From "opening [mm] (ASTM)", or the last word of "size in um" or "d_m".
std::optional<double> length_unit_in(std::string_view name) {
  for (const Quantity& unit : stated_units(name)) {
    if (unit.dimension == dim::kLength) return unit.value;
  }
  name = name.substr(0, name.find_last_not_of("]) ") + 1);
  const std::optional<Quantity> unit = written_unit(name.substr(name.find_last_of("[( _/,") + 1));
  return unit && unit->dimension == dim::kLength ? std::optional(unit->value) : std::nullopt;
}

// The current line, without the signs of shares in per cent.
std::string sieve_row(const LineReader& lines) {
  std::string text(lines.text());
  std::erase(text, '%');
  return text;
}

// Sieves have names such as "#200", so what starts like that is no comment.
bool is_skipped(std::string_view line) {
  line = trimmed(line);
  const bool names_sieve = line.find_first_of("123456789") == 1 && line[0] == '#' &&
                           filled_cells(line, separator_of_row(line)).size() > 2;
  return is_empty(line) || (is_comment(line) && !names_sieve);
}

// Leaves the reader on the first row.
std::vector<TableLine> read_titles(LineReader& lines) {
  std::vector<TableLine> titles;
  while (lines.next() && lines.number() <= kMostLines) {
    if (!is_skipped(lines.text()) && looks_like_row(sieve_row(lines))) return titles;
    if (is_empty(lines.text())) continue;
    titles.push_back({std::string(trimmed(lines.text())), lines.number()});
  }
  lines.refuse_at(0, "found no row of two numbers: a sieve's opening, and the share that passes it");
}

// A header may have a second row, of units.
ColumnNames sieve_names_in(const std::vector<TableLine>& titles, const SieveLayout& layout,
                           const LineReader& lines) {
  ColumnNames names(layout.width);
  for (const auto& [title, line] : std::span(titles).last(std::min<std::size_t>(titles.size(), 2))) {
    const std::string text = lower_case(title.substr(title.starts_with('#') ? 1 : 0));
    const ColumnNames cells = split_header(text, layout.separator);
    if (cells.size() != layout.width) continue;
    if (!is_comment(title) && count_numbers(filled_cells(text, layout.separator)) > 0) {
      lines.refuse_at(line,
                      quoted_text(title) +
                          " is neither a row of numbers nor a header; if it is a title, start it with #");
    }
    for (std::size_t k = 0; k < names.size(); ++k) names[k] += " " + cells[k];
  }
  return names;
}

SieveLayout read_sieve_layout(const std::vector<TableLine>& titles, const LineReader& lines) {
  const std::string row = sieve_row(lines);
  SieveLayout layout{separator_of_row(row), filled_cells(row, separator_of_row(row)).size()};
  const ColumnNames names = sieve_names_in(titles, layout, lines);
  const auto column = [&](const auto& suits) -> std::size_t {
    return std::ranges::find_if(names, suits) - names.begin();
  };
  const auto is_passing = [](std::string_view name) {
    return mentions(name, {"pass", "finer", "undersize"});
  };
  const auto has_length_unit = [](std::string_view name) { return length_unit_in(name).has_value(); };
  layout.passing = column(is_passing);
  if (layout.width == 2) {
    layout.passing = std::min<std::size_t>(layout.passing, 1);
    layout.opening = 1 - layout.passing;
  } else if (layout.opening = column(has_length_unit); layout.opening == layout.width) {
    layout.opening =
        column([](std::string_view name) { return mentions(name, {"opening", "aperture", "diam"}); });
  }
  if (std::max(layout.opening, layout.passing) == layout.width || layout.opening == layout.passing) {
    lines.refuse(fmt::format(
        "a table of {} columns needs a header that names one 'opening' and one 'passing'", layout.width));
  }
  if (mentions(names[layout.passing], {"retain", "oversize", "coarser"})) {
    lines.refuse_at(titles.back().number,
                    "give the cumulative share that passes each sieve, not what is retained");
  }
  layout.to_diameter = mentions(names[layout.opening], {"radius", "radii"}) ? 2 : 1;
  layout.unit = length_unit_in(names[layout.opening]);
  if (!layout.unit && (names[layout.opening].find(fmt::format("{}m", kUndecoded)) != std::string::npos))
    lines.refuse_at(titles.back().number,
                    "cannot read the unit in " + quoted_text(trimmed(names[layout.opening])));
  return layout;
}

bool is_pan_or_total(std::string_view cell) {
  const std::string word = lower_case(trimmed(unquoted(cell)));
  return word == "pan" || word == "total";
}

}  // namespace

SieveFile read_sieve_file(const std::filesystem::path& path, std::optional<double> unit) {
  LineReader lines(path);
  const std::vector<TableLine> titles = read_titles(lines);
  const SieveLayout layout = read_sieve_layout(titles, lines);
  for (const TableLine& title : titles) {
    if (!layout.unit && unit) refuse_other_units(title, {*unit, dim::kLength}, lines);
  }
  SieveFile file{.unit = layout.unit};
  DecimalMarks marks;
  do {
    if (lines.number() > kMostLines)
      lines.refuse(fmt::format("the table has more than the limit of {} lines", kMostLines));
    const std::string row = sieve_row(lines);
    const Cells cells = filled_cells(row, layout.separator);
    if (is_skipped(lines.text()) || std::ranges::any_of(cells, is_pan_or_total)) continue;
    if (cells.size() != layout.width)
      lines.refuse(fmt::format("has {} values, but the first row has {}", cells.size(), layout.width));
    const auto number = [&](std::size_t column) {
      const std::optional<double> value = marks.read(trimmed(unquoted(cells[column])), lines.number());
      if (!value || !(std::abs(*value) < 1e50))
        lines.refuse(quoted_text(cells[column]) + " is not a finite number");
      return *value;
    };
    file.rows.push_back(
        {layout.to_diameter * number(layout.opening), number(layout.passing), lines.number()});
  } while (lines.next());
  marks.check(lines);
  return file;
}

}  // namespace trundle
