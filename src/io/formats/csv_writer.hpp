#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/formats/output_file.hpp"

namespace trundle {

/// Writes a CSV file row by row: `csv.number(t).text(name).numbers(position).end_row()`. Only whole rows
/// reach the file. Throws RunError if it cannot be written.
class CsvWriter {
 public:
  /// `header` is the first row as it is to stand, such as "t,name,x,y,z". A file that is continued has it.
  CsvWriter(const std::filesystem::path& path, std::string_view header,
            Existing existing = Existing::kReplace);

  /// The shortest text that reads back to the same bits.
  CsvWriter& number(double value);
  CsvWriter& numbers(std::span<const double> values) {
    for (const double value : values) number(value);
    return *this;
  }
  CsvWriter& integer(std::uint64_t value);
  /// Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe in front.
  CsvWriter& text(std::string_view value);
  void end_row();

  void flush() { file_.flush(); }
  void close() { file_.close(); }

 private:
  OutputFile file_;
  std::string row_;  ///< The cells so far, each with a comma after it.
};

/// As CsvWriter::text writes it.
std::string csv_cell(std::string_view text);

/// A table that readers see whole or not at all: one that is cut between rows would pass for a smaller one.
void write_whole_csv(const std::filesystem::path& path, std::string_view header,
                     const std::function<void(CsvWriter&)>& write_rows);

}  // namespace trundle
