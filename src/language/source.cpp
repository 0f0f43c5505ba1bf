#include "language/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "language/limits.hpp"

namespace trundle::lang {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::size_t columns(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

// The line on which the span starts, cut to a window around that point, and under it a caret.
std::string excerpt(const Span& span) {
  constexpr std::size_t kReach = 60;
  const std::string_view text = span.source->text;
  const auto start = static_cast<std::size_t>(span.text.data() - text.data());
  const std::size_t line_begin = text.substr(0, start).rfind('\n') + 1;
  const std::size_t line_end = std::min(text.find('\n', start), text.size());

  std::size_t begin = start - std::min(start - line_begin, kReach);
  std::size_t end = std::min(line_end, start + kReach);
  while (begin < start && continues_character(text[begin])) ++begin;
  while (end < line_end && end > start && continues_character(text[end])) --end;

  const std::string before =
      (begin > line_begin ? "..." : "") + std::string(text.substr(begin, start - begin));
  std::string line = before + std::string(text.substr(start, end - start)) + (end < line_end ? "..." : "");
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  const std::size_t width = std::max<std::size_t>(columns(span.text.substr(0, end - start)), 1);
  return fmt::format("  {}\n  {}^{}", line, std::string(columns(before), ' '), std::string(width - 1, '~'));
}

std::string with_key(const Source& source, std::string_view message) {
  return source.key.empty() ? std::string(message) : fmt::format("{}: {}", source.key, message);
}

std::shared_ptr<const Source> within_limit(Source source) {
  if (source.text.size() > kMostSourceBytes) {
    refuse(source.where, with_key(source, fmt::format("the text is longer than {} bytes", kMostSourceBytes)));
  }
  return std::make_shared<const Source>(std::move(source));
}

}  // namespace

std::string without_bom_and_returns(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string clean;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\r\n")) continue;
    clean += text[i] == '\r' ? '\n' : text[i];
  }
  return clean;
}

std::shared_ptr<const Source> file_source(std::string_view text, const std::string& name) {
  return within_limit({.text = without_bom_and_returns(text), .where = {name}, .is_file = true});
}

std::shared_ptr<const Source> formula_source(std::string_view text, const Location& where,
                                             std::string_view key) {
  return within_limit({.text = without_bom_and_returns(text), .where = where, .key = std::string(key)});
}

Location Span::location() const {
  if (!source->is_file) return source->where;
  const auto breaks = std::count(std::string_view(source->text).begin(), text.begin(), '\n');
  return {source->where.file, static_cast<std::size_t>(breaks) + 1};
}

void fail(const Span& span, std::string_view message) {
  refuse(span.location(), with_key(*span.source, message) + "\n" + excerpt(span));
}

}  // namespace trundle::lang
