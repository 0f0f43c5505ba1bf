#include "language/token_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/units/unit.hpp"
#include "language/limits.hpp"

namespace trundle::lang {

const Token& TokenStream::next() { return at(Token::Kind::kEnd) ? peek() : tokens_[position_++]; }

bool TokenStream::accept(std::string_view text) {
  if (!at(text)) return false;
  next();
  return true;
}

Span TokenStream::expect(std::string_view text) {
  if (!at(text)) fail_expecting(quoted_text(text));
  return next().span;
}

Span TokenStream::expect_new_name() {
  constexpr std::array<std::string_view, 12> kKeywords{"namespace", "let",    "if",     "else",
                                                       "return",    "float",  "float3", "bool",
                                                       "void",      "struct", "host",   "lattice"};
  const std::string_view word = peek().span.text;
  if (!is_identifier(word) || std::ranges::count(kKeywords, word) > 0) fail_expecting("a new name");
  return next().span;
}

void TokenStream::fail_expecting(std::string_view wanted) const {
  const Span& found = peek().span;
  if (at(Token::Kind::kEnd)) fail(found, fmt::format("expected {}, but the text ends", wanted));
  const bool follows_number = position_ > 0 && previous().kind == Token::Kind::kNumber;
  const bool is_stray_unit = follows_number && find_unit(found.text.substr(0, unit_name_length(found.text)));
  fail(found, fmt::format("expected {}, but found {}{}", wanted, quoted_text(found.text),
                          is_stray_unit ? "; a unit here has no spaces inside, as in '1 Pa*s'" : ""));
}

TokenStream::Level::Level(TokenStream& tokens) : tokens_(&tokens) {
  if (++tokens.nesting_ > kMostNesting) {
    fail(tokens.peek().span, fmt::format("this is nested more than {} levels deep", kMostNesting));
  }
}

}  // namespace trundle::lang
