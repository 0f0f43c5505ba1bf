#include "io/formats/csv_writer.hpp"

#include <array>
#include <charconv>

#include "io/formats/cells.hpp"

namespace trundle {
namespace {

template <class Number>
void append_number(Number value, std::string& row) {
  std::array<char, 32> digits;
  char* end = std::to_chars(digits.begin(), digits.end() - 1, value).ptr;
  *end++ = ',';
  row.append(digits.data(), end - digits.data());
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path, std::string_view header, Existing existing)
    : file_(path, existing) {
  if (existing == Existing::kReplace || std::filesystem::is_empty(path))
    file_.write(std::string(header) + '\n');
}

CsvWriter& CsvWriter::number(double value) {
  append_number(value, row_);
  return *this;
}

CsvWriter& CsvWriter::integer(std::uint64_t value) {
  append_number(value, row_);
  return *this;
}

CsvWriter& CsvWriter::text(std::string_view value) {
  const bool needs_quotes =
      value.find_first_of(",;\"#\t\r\n") != std::string_view::npos || trimmed(value) != value;
  if (needs_quotes) row_ += '"';
  if (needs_apostrophe(value)) row_ += '\'';
  for (const char c : value) row_.append(c == '"' ? 2 : 1, c);
  row_ += needs_quotes ? "\"," : ",";
  return *this;
}

void CsvWriter::end_row() {
  if (!row_.empty()) row_.pop_back();
  row_ += '\n';
  file_.write(row_);
  row_.clear();
}

void write_whole_csv(const std::filesystem::path& path, std::string_view header,
                     const std::function<void(CsvWriter&)>& write_rows) {
  AtomicOutputFile whole(path);
  CsvWriter draft(whole.draft_path(), header);
  write_rows(draft);
  draft.close();
  whole.commit();
}

}  // namespace trundle
