// Bytes to text. A file is UTF-8 unless a byte-order mark or an XML declaration says otherwise.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/formats/input_file.hpp"

struct UConverter;

namespace trundle {

/// What stands in the text for bytes that cannot be decoded.
inline constexpr std::string_view kUndecoded = "\uFFFD";
inline constexpr std::string_view kSaveAsUtf8 = "save the file as UTF-8 (in a spreadsheet: 'CSV UTF-8')";

/// A whole text file as UTF-8 without a byte-order mark. Throws InputError if it is missing, a folder, not
/// text, or larger than `most_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes);

bool starts_with_byte_order_mark(std::string_view bytes);

/// A text file piece by piece, as UTF-8 without a byte-order mark.
class TextFile {
 public:
  /// Marking them with kUndecoded suits a file whose titles and notes are not used.
  enum class BadBytes { kRefuse, kMark };

  TextFile(const std::filesystem::path& path, BadBytes bad_bytes);

  /// Adds the next piece to the end of `text`. False at the end of the file. A refusal counts its line in
  /// `text`.
  bool append_piece(std::string& text);
  void rewind();

  const InputFile& file() const { return file_; }

 private:
  struct Closer {
    void operator()(UConverter* converter) const;
  };

  InputFile file_;
  std::int32_t mark_size_ = 0;
  std::unique_ptr<UConverter, Closer> from_, to_;
  std::string bytes_, decoded_;
};

}  // namespace trundle
