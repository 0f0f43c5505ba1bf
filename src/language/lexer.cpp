#include "language/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/units/unit.hpp"
#include "trundle/errors.hpp"

namespace trundle::lang {
namespace {

constexpr std::array<std::string_view, 10> kPairedSymbols{"<=", ">=", "==", "!=", "&&",
                                                          "||", "+=", "-=", "*=", "/="};
constexpr std::string_view kSingleSymbols = "+-*/^<>=!?:(){},;.";

// Signs from other languages, and what to say of them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kForeignSymbols{{
    {"**", "write a power with '^'"},
    {"[", "arrays and neighbouring sites are not covered; a vector is vec(a, b, c) and has .x, .y and .z"},
    {"%", "for a remainder write a - b * floor(a / b)"},
    {"#", "a comment starts with '//'"},
    {"&", "conditions are joined with '&&'"},
    {"|", "conditions are joined with '||'; a magnitude is abs(a) or length(v)"},
}};

char at(std::string_view text, std::size_t index) { return index < text.size() ? text[index] : '\0'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_word(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_word(char c) { return starts_word(c) || is_digit(c); }

// The bytes of a known unit with its power, as "s2" or "m^1.5"; 0 for "min(a, b)", "m1" and other names.
std::size_t unit_factor_length(std::string_view text) {
  const std::size_t name = unit_name_length(text);
  if (!find_unit(text.substr(0, name))) return 0;
  const std::size_t power = unit_power_length(text.substr(name));
  const bool is_numbered_name = is_digit(at(text, name)) && (power > 1 || text[name] < '2');
  const char next = at(text, name + power);
  return is_numbered_name || continues_word(next) || next == '(' || next == '.' ? 0 : name + power;
}

// A unit runs on for as long as '*' or '/' is followed, with no space, by another unit or by units in
// brackets.
std::size_t unit_length(std::string_view text) {
  std::size_t complete = 0;
  bool in_brackets = false;
  for (std::size_t end = 0;; ++end) {
    if (end > 0 && !in_brackets && at(text, end) == '(') {
      in_brackets = true;
      ++end;
    }
    const std::size_t factor = unit_factor_length(text.substr(end));
    if (factor == 0) return complete;
    end += factor;
    if (in_brackets && at(text, end) == ')') {
      in_brackets = false;
      end += 1 + unit_power_length(text.substr(end + 1));
    }
    if (!in_brackets) complete = end;
    if (at(text, end) != '*' && at(text, end) != '/') return complete;
  }
}

// The unit reader's errors have no place, so this gives them one.
Quantity read_at(const Span& span, Quantity (*parse)(std::string_view), std::string_view text) {
  try {
    return parse(text);
  } catch (const InputError& error) {
    const bool may_have_run_on = span.text[0] != '<' && text.find('*') != std::string_view::npos;
    fail(span,
         fmt::format("{}{}", error.what(), may_have_run_on ? "; to end a unit, put a space after it" : ""));
  }
}

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(&source), rest_(source.text) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    Span end = ahead(0);  // Just after the last token, which is where something is missing.
    while (skip_blanks()) {
      const std::string_view previous = tokens.empty() ? "" : tokens.back().span.text;
      tokens.push_back(rest_[0] == '<' && (previous == "float" || previous == "float3") ? type_unit()
                                                                                        : token());
      end = ahead(0);
    }
    tokens.push_back({Token::Kind::kEnd, end});
    return tokens;
  }

 private:
  // Returns whether anything is left.
  bool skip_blanks() {
    while (!rest_.empty()) {
      if (rest_[0] == ' ' || rest_[0] == '\t' || rest_[0] == '\n') {
        take(1);
      } else if (rest_.starts_with("//")) {
        take(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        const std::size_t close = rest_.find("*/", 2);
        if (close == std::string_view::npos) fail(ahead(2), "this comment is never closed with '*/'");
        take(close + 2);
      } else {
        return true;
      }
    }
    return false;
  }

  Token token() {
    if (is_digit(rest_[0]) || (rest_[0] == '.' && is_digit(at(rest_, 1)))) return number();
    return starts_word(rest_[0]) ? name() : symbol();
  }

  Token name() {
    std::size_t end = 0;
    while (continues_word(at(rest_, end)) || (at(rest_, end) == '.' && starts_word(at(rest_, end + 1))))
      ++end;
    return {Token::Kind::kName, take(end)};
  }

  Token number() {
    double ignored = 0;
    auto end =
        static_cast<std::size_t>(std::from_chars(rest_.begin(), rest_.end(), ignored).ptr - rest_.begin());
    const std::size_t unit_start = std::min(rest_.find_first_not_of(" \t", end), rest_.size());
    const std::string_view after = rest_.substr(unit_start);
    if (const std::size_t word = unit_name_length(after); word > 0) {
      const std::size_t unit = unit_length(after);
      if (unit == 0) refuse_unit(after.substr(0, word));
      end = unit_start + unit;
    }
    const Span span = take(end);
    return {Token::Kind::kNumber, span, read_at(span, parse_quantity, span.text)};
  }

  [[noreturn]] void refuse_unit(std::string_view word) const {
    const std::string advice = find_unit(word) ? "" : "; as for units, " + unit_suggestion(word);
    fail({source_, word}, fmt::format("a word after a number is its unit, but {} cannot be read as one here; "
                                      "to multiply, write '*'{}",
                                      quoted_text(word), advice));
  }

  Token type_unit() {
    const std::size_t close = rest_.find_first_of(">\n");
    if (at(rest_, close) != '>') fail(ahead(1), "this unit is never closed with '>'");
    const Span span = take(close + 1);
    return {Token::Kind::kUnit, span, read_at(span, parse_unit, span.text.substr(1, close - 1))};
  }

  Token symbol() {
    if (std::ranges::count(kPairedSymbols, rest_.substr(0, 2)) > 0) return {Token::Kind::kSymbol, take(2)};
    for (const auto& [sign, advice] : kForeignSymbols) {
      if (rest_.starts_with(sign)) fail(ahead(sign.size()), fmt::format("unexpected '{}': {}", sign, advice));
    }
    if (kSingleSymbols.find(rest_[0]) != std::string_view::npos) return {Token::Kind::kSymbol, take(1)};
    if (rest_[0] > ' ' && rest_[0] <= '~') fail(ahead(1), fmt::format("unexpected '{}'", rest_[0]));
    fail(ahead(1), "unexpected character; outside units and comments, write plain ASCII");
  }

  Span ahead(std::size_t length) const { return {source_, rest_.substr(0, length)}; }

  Span take(std::size_t length) {
    const Span span = ahead(length);
    rest_.remove_prefix(span.text.size());
    return span;
  }

  const Source* source_;
  std::string_view rest_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source) { return Lexer(source).run(); }

bool is_identifier(std::string_view text) {
  return starts_word(at(text, 0)) && std::ranges::all_of(text, continues_word);
}

}  // namespace trundle::lang
