#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/formats/text_file.hpp"

namespace trundle {

/// Walks through the lines of a text file of any size, whether they end in LF, CRLF or CR. Bytes that cannot
/// be decoded do no harm until a message quotes them, which then says how to save the file.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1 << 20;

  explicit LineReader(const std::filesystem::path& path) : source_(path, TextFile::BadBytes::kMark) {}

  /// Moves to the next line. False at the end of the file, where number() stays that of the last line.
  bool next();
  /// Goes back to before the first line.
  void rewind();
  /// Makes line `number` the current one.
  void go_to(std::uint32_t number);

  /// The current line without its ending; valid until the reader moves.
  std::string_view text() const { return line_; }
  std::uint32_t number() const { return number_; }
  const InputFile& file() const { return source_.file(); }

  /// Throws InputError at the current line.
  [[noreturn]] void refuse(std::string_view message) const { refuse_at(number_, message); }
  /// Throws InputError at another line, or with 0 for the file as a whole.
  [[noreturn]] void refuse_at(std::uint32_t number, std::string_view message) const;

 private:
  bool refill();

  TextFile source_;
  std::string buffer_;
  std::size_t unread_ = 0;  ///< Where the next line starts in buffer_.
  bool after_return_ = false;
  std::string_view line_;
  std::uint32_t number_ = 0;
};

}  // namespace trundle
