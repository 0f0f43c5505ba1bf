#pragma once

#include <vector>

#include "language/lexer.hpp"

namespace trundle::lang {

/// The parsers' place in a source, and how deeply they are nested there.
class TokenStream {
 public:
  explicit TokenStream(const Source& source) : tokens_(tokenize(source)) {}

  const Token& peek() const { return tokens_[position_]; }
  const Token& previous() const { return tokens_[position_ - 1]; }
  bool at(std::string_view text) const { return peek().span.text == text; }
  bool at(Token::Kind kind) const { return peek().kind == kind; }

  /// Never passes the end.
  const Token& next();
  bool accept(std::string_view text);
  Span expect(std::string_view text);
  /// A name with no dots, for something being declared.
  Span expect_new_name();

  [[noreturn]] void fail_expecting(std::string_view wanted) const;

  /// Counts one level of nesting for as long as it lives.
  class Level {
   public:
    explicit Level(TokenStream& tokens);
    ~Level() { --tokens_->nesting_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    TokenStream* tokens_;
  };

 private:
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace trundle::lang
