#include "io/formats/track_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/location.hpp"
#include "io/formats/table_lines.hpp"
#include "io/formats/track_header.hpp"

namespace trundle {
namespace {

// As programs and people write that nothing was measured.
bool is_gap(std::string_view cell) {
  constexpr std::array<std::string_view, 9> kWords{"", "-", "--", "nan", "-nan", "na", "n/a", "null", "none"};
  return std::ranges::count(kWords, lower_case(cell)) > 0 || starts_with_error_value(cell);
}

class TrackRows {
 public:
  TrackRows(const TrackHeader& header, LineReader& lines) : header_(header), lines_(lines) {}

  void add_current() {
    split_current();
    const std::string name = header_.name ? cell_text(cells_[*header_.name]) : "";
    const std::optional<double> time = number_in(header_.time);
    for (std::size_t k = 0; k < cells_.size(); ++k) {
      const std::string& column = header_.entries[k].column.name;
      if (const std::string& fault = header_.entries[k].fault;
          !fault.empty() && count_numbers({cells_[k]}) > 0)
        lines_.refuse_at(header_.line.number, fault);
      if (k == header_.time || k == header_.name || column.empty()) continue;
      const std::optional<double> value = number_in(k);
      if (!value) continue;
      if (!time) lines_.refuse("this row has a value, but no time");
      if (*time < 0) lines_.refuse("the time is negative, but a track counts from the scene's start at 0");
      if (++count_ > kMostTrackValues)
        lines_.refuse(fmt::format("a track may have at most {} values; keep fewer rows", kMostTrackValues));
      const auto [place, is_new] = places_.try_emplace({name, k}, series_.size());
      if (is_new) series_.push_back({name, column, lines_.number()});
      series_[place->second].points.push_back({*time, *value});
    }
  }

  std::vector<TrackSeries> finish() && {
    marks_.check(lines_);
    if (series_.empty()) lines_.refuse_at(0, "the track has no measured values, such as a column 'x'");
    for (TrackSeries& series : series_) std::ranges::sort(series.points);
    return std::move(series_);
  }

 private:
  void split_current() {
    split_row(lines_, header_.separator, joined_, cells_);
    const std::size_t width = header_.entries.size();
    while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
    // Between blanks a gap would shift the other values to the wrong columns.
    if (cells_.size() > width || (header_.separator == kBlanks && cells_.size() < width)) {
      lines_.refuse(fmt::format("has {} values, but the header has {}{}", cells_.size(), width,
                                header_.separator == ','       ? "; decimal commas need ; between the values"
                                : header_.separator == kBlanks ? "; write nan for a gap"
                                                               : ""));
    }
    cells_.resize(width);
  }

  std::optional<double> number_in(std::size_t column) {
    const std::string_view cell = trimmed(unquoted(cells_[column]));
    if (is_gap(cell)) return std::nullopt;
    const std::optional<double> number = marks_.read(cell, lines_.number());
    if (!number || !(std::abs(*number) < 1e50)) {
      lines_.refuse(fmt::format("column {}: {} is not a finite number",
                                quoted_text(header_.entries[column].written), quoted_text(cell)));
    }
    return *number * header_.entries[column].unit.value_or(1);
  }

  const TrackHeader& header_;
  LineReader& lines_;
  std::string joined_;
  Cells cells_;
  DecimalMarks marks_;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places_;
  std::vector<TrackSeries> series_;
  std::size_t count_ = 0;
};

}  // namespace

std::vector<TrackSeries> read_track_file(const std::filesystem::path& path,
                                         std::span<const TrackColumn> known) {
  LineReader lines(path);
  const TrackHeader header = read_track_header(lines, known);
  TrackRows rows(header, lines);
  do {
    // Files that were joined end to end repeat their header.
    if (is_empty(lines.text()) || lines.text() == header.line.text) continue;
    is_comment(lines.text()) ? header.check_note({std::string(lines.text()), lines.number()}, lines)
                             : rows.add_current();
  } while (lines.next());
  return std::move(rows).finish();
}

}  // namespace trundle
