#include "io/formats/text_file.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "core/location.hpp"
#include "io/formats/cells.hpp"

namespace trundle {
namespace {

constexpr std::size_t kPieceBytes = 1 << 16;
constexpr std::size_t kDecodedBytes = 4 * kPieceBytes + 64;

void refuse_packed(std::string_view start, const std::string& name) {
  if (start.starts_with("\x1F\x8B")) refuse({name}, "the file is compressed; unpack it with gunzip");
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
    refuse({name}, "this is a spreadsheet or an archive, not text; save it as CSV, or unpack it");
  }
}

// Null without a mark.
const char* marked_encoding(std::string_view start, std::int32_t* mark_size) {
  UErrorCode error = U_ZERO_ERROR;
  return ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), mark_size,
                                     &error);
}

// From <?xml version="1.0" encoding="windows-1252"?>. A declaration that reads as ASCII is not in UTF-16.
std::string declared_encoding(std::string_view start) {
  const std::string declaration = lower_case(start.substr(0, start.find("?>")));
  const std::size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (!declaration.starts_with("<?xml") || open == std::string::npos) return "utf-8";
  const std::string name =
      declaration.substr(open + 1, declaration.find(declaration[open], open + 1) - open - 1);
  return name.starts_with("utf") ? "utf-8" : name;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes) {
  TextFile source(path, TextFile::BadBytes::kRefuse);
  if (source.file().size() > most_bytes) {
    refuse({path.string()}, fmt::format("the file is too large: it has {} bytes, and the limit is {}",
                                        source.file().size(), most_bytes));
  }
  std::string text;
  while (source.append_piece(text)) continue;
  return text;
}

bool starts_with_byte_order_mark(std::string_view bytes) {
  return marked_encoding(bytes, nullptr) != nullptr;
}

void TextFile::Closer::operator()(UConverter* converter) const { ucnv_close(converter); }

TextFile::TextFile(const std::filesystem::path& path, BadBytes bad_bytes)
    : file_(path), bytes_(kPieceBytes, '\0'), decoded_(kDecodedBytes, '\0') {
  std::array<char, 256> head{};
  const std::string_view start(head.data(), file_.read(head));
  refuse_packed(start, file_.name());
  const char* marked = marked_encoding(start, &mark_size_);
  const std::string encoding = marked != nullptr ? marked : declared_encoding(start);
  UErrorCode error = U_ZERO_ERROR;
  from_.reset(ucnv_open(encoding.c_str(), &error));
  to_.reset(ucnv_open("utf-8", &error));
  if (bad_bytes == BadBytes::kRefuse)
    ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  if (error > U_ZERO_ERROR)
    refuse({file_.name(), 1}, fmt::format("unknown encoding {}; {}", quoted_text(encoding), kSaveAsUtf8));
  rewind();
}

void TextFile::rewind() {
  file_.seek(mark_size_);
  ucnv_reset(from_.get());
  ucnv_reset(to_.get());
}

bool TextFile::append_piece(std::string& text) {
  const std::size_t count = file_.read(bytes_);
  const char* source = bytes_.data();
  char* target = decoded_.data();
  std::array<UChar, 1024> pivot;
  UChar *pending = pivot.data(), *pending_end = pivot.data();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_convertEx(to_.get(), from_.get(), &target, target + decoded_.size(), &source, source + count,
                 pivot.data(), &pending, &pending_end, pivot.data() + pivot.size(), /*reset=*/0,
                 /*flush=*/static_cast<UBool>(count == 0), &error);
  const std::string_view piece(decoded_.data(), target);
  if (piece.find('\0') != std::string_view::npos)
    refuse({file_.name()}, fmt::format("the file holds zero bytes; unless it is damaged, {}", kSaveAsUtf8));
  text += piece;
  if (error > U_ZERO_ERROR) {
    const std::size_t line = 1 + std::ranges::count(text, '\n') + std::count(pending, pending_end, u'\n');
    refuse({file_.name(), line}, fmt::format("a character on this line cannot be decoded; {}", kSaveAsUtf8));
  }
  return count > 0 || !piece.empty();
}

}  // namespace trundle
