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

void append_text(std::string_view text, std::string& row) {
  const bool needs_quotes =
      text.find_first_of(",;\"#\t\r\n") != std::string_view::npos || trimmed(text) != text;
  if (needs_quotes) row += '"';
  if (needs_apostrophe(text)) row += '\'';
  for (const char c : text) row.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) row += '"';
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell;
  append_text(text, cell);
  return cell;
}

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
  append_text(value, row_);
  row_ += ',';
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
