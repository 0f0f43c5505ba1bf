#include "io/formats/cells.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace trundle {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// The place after the quote that closes the one at `open`. Two quotes in a row stand for one.
std::size_t after_closing_quote(std::string_view line, std::size_t open) {
  std::size_t quote = line.find('"', open + 1);
  while (quote != kNowhere && line.substr(quote).starts_with("\"\"")) quote = line.find('"', quote + 2);
  return quote == kNowhere ? kNowhere : quote + 1;
}

std::size_t end_of_word(std::string_view line, std::size_t at) {
  while (at < line.size() && !is_blank(line[at])) ++at;
  return at;
}

template <class Number>
std::optional<Number> parse_exactly(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

bool needs_apostrophe(std::string_view text) {
  while (!(text = trimmed(text)).empty() && static_cast<unsigned char>(text[0]) < ' ') text.remove_prefix(1);
  return text.find_first_of("=+-@'") == 0;
}

bool starts_with_error_value(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t,;|"));
  if (word == "#N/A" || word == "#N/B" || word == "#N/D" || word == "#NV") return true;
  return word.size() > 3 && word[0] == '#' && (word.back() == '!' || word.back() == '?') &&
         word.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

void split_words(std::string_view line, Cells& cells) {
  cells.clear();
  line = line.substr(0, line.find('#'));
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = end_of_word(line, start);
    if (end > start) cells.push_back(line.substr(start, end - start));
    start = end + 1;
  }
}

bool split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  const bool by_blanks = separator == kBlanks;
  for (std::size_t start = 0; start <= line.size();) {
    while (start < line.size() && is_blank(line[start]) && (by_blanks || line[start] != separator)) ++start;
    if (by_blanks &&
        (start == line.size() || (line[start] == '#' && !starts_with_error_value(line.substr(start)))))
      break;
    std::size_t end = start < line.size() && line[start] == '"' ? after_closing_quote(line, start) : start;
    if (end == kNowhere) return false;
    end = by_blanks ? end_of_word(line, end) : std::min(line.find(separator, end), line.size());
    cells.push_back(trimmed(line.substr(start, end - start)));
    start = end + 1;
  }
  return true;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string_view unquoted(std::string_view cell) {
  const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return is_quoted ? cell.substr(1, cell.size() - 2) : cell;
}

std::string cell_text(std::string_view cell) {
  std::string_view inner = unquoted(cell);
  const bool is_quoted = inner.size() != cell.size();
  if (inner.starts_with('\'') && needs_apostrophe(inner.substr(1))) inner.remove_prefix(1);
  std::string text;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    text += inner[i];
    if (is_quoted && inner.substr(i).starts_with("\"\"")) ++i;
  }
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (const auto value = parse_exactly<double>(text)) return value;
  constexpr std::string_view kTypesetMinus = "\xE2\x88\x92";
  std::string plain(text);
  if (plain.starts_with('+') && !plain.starts_with("+-")) plain.erase(0, 1);
  if (plain.starts_with(kTypesetMinus)) plain.replace(0, kTypesetMinus.size(), "-");
  if (const std::size_t exponent = plain.find_first_of("dD"); exponent != kNowhere) plain[exponent] = 'e';
  return parse_exactly<double>(plain);
}

std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  if (const auto value = parse_exactly<std::uint64_t>(text)) return value;
  constexpr double kLargestExact = 0x1p53;
  const auto real = parse_number(text);
  if (!real || *real < 0 || *real > kLargestExact || *real != std::floor(*real)) return std::nullopt;
  return static_cast<std::uint64_t>(*real);
}

}  // namespace trundle
