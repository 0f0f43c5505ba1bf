#include "core/location.hpp"

#include <fmt/format.h>

#include "trundle/errors.hpp"

namespace trundle {

std::string located(const Location& where, std::string_view message) {
  if (where.file.empty()) return std::string(message);
  if (where.line == 0) return fmt::format("{}: {}", where.file, message);
  return fmt::format("{}:{}: {}", where.file, where.line, message);
}

void refuse(const Location& where, std::string_view message) { throw InputError(located(where, message)); }

std::string Origin::message(std::string_view cause) const {
  return located(where, key.empty() ? std::string(cause) : fmt::format("{}: {}", key, cause));
}

void Origin::refuse(std::string_view cause) const { throw InputError(message(cause)); }

std::string quoted_text(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t end = std::min(text.size(), kLongest);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 character.
  std::string shown = "'";
  for (const char c : text.substr(0, end)) shown += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  return shown + (end < text.size() ? "...'" : "'");
}

}  // namespace trundle
