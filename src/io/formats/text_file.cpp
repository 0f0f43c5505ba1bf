#include "io/formats/text_file.hpp"

#include <fmt/core.h>

#include <array>

#include "core/location.hpp"

namespace trundle {
namespace {

constexpr std::size_t kPieceBytes = 1 << 16;

void append_utf8(char32_t code, std::string& text) {
  constexpr std::array<char32_t, 4> kLeadBits{0x00, 0xC0, 0xE0, 0xF0};
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLeadBits[more] | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

void refuse_packed(std::string_view start, const std::string& name) {
  if (start.starts_with("\x1F\x8B")) refuse({name}, "the file is compressed; unpack it with gunzip");
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
    refuse({name}, "this is a spreadsheet or an archive, not text; save it as CSV, or unpack it");
  }
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes) {
  TextFile source(path);
  if (source.file().size() > most_bytes) {
    refuse({path.string()}, fmt::format("the file is too large: it has {} bytes, and the limit is {}",
                                        source.file().size(), most_bytes));
  }
  std::string text;
  while (source.append_piece(text)) continue;
  return text;
}

TextFile::TextFile(const std::filesystem::path& path) : file_(path), piece_(kPieceBytes, '\0') {
  std::array<char, 4> bytes{};
  const std::string_view start(bytes.data(), file_.read(bytes));
  refuse_packed(start, file_.name());
  detect_encoding(start);
  rewind();
}

void TextFile::detect_encoding(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) {
    mark_size_ = 3;
  } else if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    mark_size_ = 2;
    encoding_ = start[0] == '\xFF' ? Encoding::kUtf16Little : Encoding::kUtf16Big;
  } else if (start.size() == 4) {
    // Without a mark, UTF-16 shows in the zero halves of its first two characters.
    if (start[0] && !start[1] && start[2] && !start[3]) encoding_ = Encoding::kUtf16Little;
    if (!start[0] && start[1] && !start[2] && start[3]) encoding_ = Encoding::kUtf16Big;
  }
}

void TextFile::rewind() {
  file_.seek(mark_size_);
  high_surrogate_ = 0;
}

bool TextFile::append_piece(std::string& text) {
  const std::string_view bytes(piece_.data(), file_.read(piece_));
  const std::size_t old_size = text.size();
  if (encoding_ == Encoding::kBytes) {
    text += bytes;
  } else {
    append_utf16(bytes, text);
  }
  if (text.find('\0', old_size) != std::string::npos) {
    refuse({file_.name()}, "the file holds zero bytes, so it is damaged, or not text in UTF-8 or UTF-16");
  }
  return !bytes.empty();
}

void TextFile::append_utf16(std::string_view bytes, std::string& text) {
  if (bytes.size() % 2 != 0 || (bytes.empty() && high_surrogate_ != 0)) {
    refuse({file_.name()}, "the file is cut off in the middle of a UTF-16 character");
  }
  const std::size_t high = encoding_ == Encoding::kUtf16Little ? 1 : 0;
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    const char32_t unit =
        static_cast<unsigned char>(bytes[i + high]) << 8 | static_cast<unsigned char>(bytes[i + 1 - high]);
    const bool is_low_surrogate = (unit & 0xFC00) == 0xDC00;
    if (is_low_surrogate != (high_surrogate_ != 0)) refuse({file_.name()}, "the UTF-16 text is damaged");
    if (is_low_surrogate) {
      append_utf8(0x10000 + ((high_surrogate_ & 0x3FF) << 10 | (unit & 0x3FF)), text);
      high_surrogate_ = 0;
    } else if ((unit & 0xFC00) == 0xD800) {
      high_surrogate_ = unit;
    } else {
      append_utf8(unit, text);
    }
  }
}

}  // namespace trundle
