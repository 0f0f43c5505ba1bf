#pragma once

#include "io/formats/line_reader.hpp"
#include "io/formats/table_notes.hpp"
#include "io/formats/track_file.hpp"

namespace trundle {

/// How to read the rows of a track.
struct TrackHeader {
  struct Entry {
    std::string written;  ///< As the file has it.
    TrackColumn column;   ///< Its name is "t", "name", a known one, or empty.
    std::optional<double> unit;
    std::string fault;  ///< Of an unknown heading, if numbers turn up under it. Remarks do no harm.
  };

  /// Refuses a note that names another unit than a column without one would be read in.
  void check_note(const TableLine& note, const LineReader& lines) const;

  TableLine line;
  char separator = ',';
  std::vector<Entry> entries;
  std::size_t time = 0;
  std::optional<std::size_t> name;
};

/// Leaves the reader on the first row.
TrackHeader read_track_header(LineReader& lines, std::span<const TrackColumn> known);

}  // namespace trundle
