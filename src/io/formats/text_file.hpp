#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/formats/input_file.hpp"

namespace trundle {

/// A whole text file as UTF-8 without a byte-order mark. Throws InputError if it is missing, a folder, not
/// text, or larger than `most_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes);

/// A text file piece by piece, without a byte-order mark. UTF-16 becomes UTF-8; other bytes pass unchanged.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);

  /// Adds the next piece to the end of `text`. False at the end of the file.
  bool append_piece(std::string& text);
  void rewind();

  const InputFile& file() const { return file_; }

 private:
  enum class Encoding { kBytes, kUtf16Little, kUtf16Big };

  void detect_encoding(std::string_view start);
  void append_utf16(std::string_view bytes, std::string& text);

  InputFile file_;
  Encoding encoding_ = Encoding::kBytes;
  std::size_t mark_size_ = 0;
  char32_t high_surrogate_ = 0;  ///< The first half of a character that the next piece completes.
  std::string piece_;
};

}  // namespace trundle
