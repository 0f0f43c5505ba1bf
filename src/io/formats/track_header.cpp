#include "io/formats/track_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/location.hpp"
#include "core/suggest.hpp"
#include "io/formats/table_header.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr std::uint32_t kMostLinesAboveTrack = 1000;

std::optional<Quantity> track_unit(std::string_view text) {
  try {
    return parse_unit(text == "MM" || text == "Mm" ? "mm" : text);
  } catch (const InputError&) {
    const std::string lower = lower_case(text);
    return written_unit(lower == "sec" || lower.starts_with("second") ? "s" : text);
  }
}

// The column that a heading's key stands for, also by another usual name such as "pos_x".
std::optional<TrackColumn> column_keyed(const std::string& key, std::span<const TrackColumn> known) {
  if (key == "t" || key == "time") return TrackColumn{"t", dim::kTime};
  if (key == "name" || key == "body") return TrackColumn{"name"};
  const SphereField field = field_named(key);
  for (const TrackColumn& column : known) {
    if (parse_heading(column.name).key == key ||
        (field < SphereField::kRadius && field_named(column.name) == field))
      return column;
  }
  return std::nullopt;
}

// With its unit, which may also follow it as in "t_ms" or "time in s".
std::pair<std::optional<TrackColumn>, std::string> column_headed(std::string_view name,
                                                                 std::span<const TrackColumn> known) {
  constexpr std::size_t kLongestName = 60;
  const auto [key, unit] = parse_heading(name);
  if (auto column = column_keyed(key, known); column || name.size() > kLongestName) return {column, unit};
  for (std::size_t at = name.find_first_of("_ /", 1); at != name.npos;
       at = name.find_first_of("_ /", at + 1)) {
    std::string_view rest = trimmed(name.substr(at + 1));
    if (rest.starts_with("in ")) rest.remove_prefix(3);
    const auto column = column_keyed(parse_heading(name.substr(0, at)).key, known);
    if (column && track_unit(rest)) return {column, std::string(rest)};
  }
  return {};
}

// How many of its names are known, or 0 if none of them is the time.
std::size_t header_score(std::string_view text, char separator, std::span<const TrackColumn> known) {
  const ColumnNames names = split_header(text, separator);
  std::size_t count = 0;
  bool has_time = false;
  for (const std::string& name : names) {
    const std::optional<TrackColumn> column = column_headed(name, known).first;
    count += column ? 1 : 0;
    has_time = has_time || (column && column->name == "t");
  }
  return has_time && names.size() > 1 ? count : 0;
}

struct TrackTop {
  TableLine header;
  char separator = ',';
  std::vector<TableLine> notes, under_header;
};

bool has_a_number(std::string_view line, char separator) {
  return count_numbers(filled_cells(line, separator)) > 0;
}

// Of the lines above the first row that could be the header, it is the last with the most known names.
TrackTop read_track_top(LineReader& lines, std::span<const TrackColumn> known) {
  TrackTop top;
  std::size_t best = 0;
  while (lines.next() && lines.number() <= kMostLinesAboveTrack) {
    std::string_view text = lines.text();
    if (is_empty(text)) continue;
    const TableLine line{std::string(text), lines.number()};
    const bool is_note = is_comment(text);
    if (is_note) text.remove_prefix(std::min(text.find_first_not_of("#%/ \t"), text.size()));
    const char separator =
        std::ranges::max(kSeparators, {}, [&](char one) { return header_score(text, one, known); });
    const std::size_t score = has_a_number(text, separator) ? 0 : header_score(text, separator, known);
    // A title may speak of time, so a header of which only that is known needs a row of numbers to follow.
    if (score == 0 && !is_note && best > 0 &&
        (looks_like_row(text) || (best > 1 && has_a_number(text, top.separator))))
      return top;
    if (score == 0 || score < best) {
      (best > 0 && !is_note ? top.under_header : top.notes).push_back(line);
      continue;
    }
    if (best > 0) top.notes.push_back(top.header);
    top.notes.insert(top.notes.end(), top.under_header.begin(), top.under_header.end());
    top = {{std::string(text), line.number}, separator, std::move(top.notes)};
    best = score;
  }
  if (best == 0)
    lines.refuse_at(0, "found no header that names a time 't' and what was measured, as in t,name,x");
  if (top.under_header.empty()) lines.refuse_at(top.header.number, "no row of numbers follows this header");
  lines.go_to(top.under_header.front().number);
  top.under_header.clear();
  return top;
}

double unit_size_of(const TrackHeader::Entry& entry, const std::string& written, std::uint32_t line,
                    const LineReader& lines) {
  const std::string whose = "column " + quoted_text(entry.written);
  const std::optional<Dimension>& wanted = entry.column.dimension;
  // In a header that is all in capitals, S is a second and MS a millisecond.
  std::optional<Quantity> unit = written_unit(written);
  if (!unit || (wanted && unit->dimension != *wanted)) unit = track_unit(written);
  if (!unit) lines.refuse_at(line, fmt::format("{}: {} is not a unit", whose, quoted_text(written)));
  if (wanted && unit->dimension != *wanted) {
    lines.refuse_at(line, fmt::format("{} must be {}, but its unit makes it {}", whose, describe(*wanted),
                                      describe(unit->dimension)));
  }
  if (unit->counts_cycles)
    lines.refuse_at(line, whose + ": Hz could mean turns or radians a second; use rpm or rad/s");
  return unit->value;
}

// A second row of the header may have a unit under each name.
void take_unit_row(const TableLine& row, TrackHeader& header, const LineReader& lines) {
  const Cells cells = filled_cells(row.text, header.separator);
  if (cells.size() > header.entries.size() ||
      (header.separator == kBlanks && cells.size() < header.entries.size()))
    lines.refuse_at(row.number,
                    quoted_text(row.text) + " is neither a row of numbers nor a unit for each column");
  for (std::size_t k = 0; k < cells.size(); ++k) {
    std::string unit(trimmed(unquoted(cells[k])));
    if (unit.starts_with('[') || unit.starts_with('(')) unit = parse_heading(unit.insert(0, "x")).unit;
    TrackHeader::Entry& entry = header.entries[k];
    if (unit.empty() || unit == "-" || k == header.name || entry.column.name.empty()) continue;
    entry.unit = unit_size_of(entry, unit, row.number, lines);
  }
}

// Beside "x [mm]", a bare "y" may be in millimetres or in metres.
void refuse_bare_beside_scaled(const TrackHeader& header, std::uint32_t line, const LineReader& lines) {
  for (const TrackHeader::Entry& bare : header.entries) {
    for (const TrackHeader::Entry& other : header.entries) {
      const auto own = bare.column.dimension, others = other.column.dimension;
      if (bare.unit || !own || own == dim::kNone || is_same_size(other.unit.value_or(1), 1)) continue;
      if (own != others && !(own == dim::kSpeed && others == dim::kLength)) continue;
      lines.refuse_at(line, fmt::format("column {} has a unit, but {} has none; give it one too",
                                        quoted_text(other.written), quoted_text(bare.written)));
    }
  }
}

}  // namespace

void TrackHeader::check_note(const TableLine& note, const LineReader& lines) const {
  for (const Quantity& unit : stated_units(note.text)) {
    for (const Entry& entry : entries) {
      if (entry.unit || entry.column.dimension != unit.dimension || is_same_size(unit.value, 1)) continue;
      lines.refuse_at(
          note.number,
          fmt::format("{} names a unit, but column {} has none and would be read in SI; give the unit "
                      "in the header, as in 'x [mm]'",
                      quoted_text(trimmed(note.text)), quoted_text(entry.written)));
    }
  }
}

TrackHeader read_track_header(LineReader& lines, std::span<const TrackColumn> known) {
  const TrackTop top = read_track_top(lines, known);
  const std::uint32_t line = top.header.number;
  TrackHeader header{top.header, top.separator};
  std::vector<std::string> taken;
  for (const std::string& name : split_header(top.header.text, header.separator)) {
    const auto [column, unit] = column_headed(name, known);
    TrackHeader::Entry& entry = header.entries.emplace_back(TrackHeader::Entry{name});
    if (name.empty() || name.starts_with("Unnamed: ")) continue;  // As pandas heads the numbers of the rows.
    if (!column) {
      std::vector<std::string> names{"t", "name"};
      for (const TrackColumn& one : known) names.push_back(one.name);
      entry.fault =
          fmt::format("unknown column {}; {}", quoted_text(name), suggestion(parse_heading(name).key, names));
      continue;
    }
    if (std::ranges::count(taken, column->name) > 0)
      lines.refuse_at(line, fmt::format("two columns stand for {}", quoted_text(column->name)));
    taken.push_back(column->name);
    entry.column = *column;
    if (column->name == "t") header.time = header.entries.size() - 1;
    if (column->name == "name") header.name = header.entries.size() - 1;
    if (!unit.empty() && column->name != "name") entry.unit = unit_size_of(entry, unit, line, lines);
  }
  if (top.under_header.size() > 1)
    lines.refuse_at(top.under_header[1].number,
                    quoted_text(top.under_header[1].text) + " is not a row of numbers");
  if (!top.under_header.empty()) take_unit_row(top.under_header[0], header, lines);
  refuse_bare_beside_scaled(header, line, lines);
  for (const TableLine& note : top.notes) header.check_note(note, lines);
  return header;
}

}  // namespace trundle
