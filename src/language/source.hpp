#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/location.hpp"

namespace trundle::lang {

/// The text of a file or formula, and what messages call it. Spans point into it, so it never moves.
struct Source {
  std::string text;  ///< With no byte order mark or carriage returns.
  Location where;
  std::string key;       ///< For a formula, the key that holds it.
  bool is_file = false;  ///< Whether messages count lines in `text` or give the line in `where`.
};

std::string without_bom_and_returns(std::string_view text);

std::shared_ptr<const Source> file_source(std::string_view text, const std::string& name);
std::shared_ptr<const Source> formula_source(std::string_view text, const Location& where,
                                             std::string_view key);

/// A stretch of a source.
struct Span {
  const Source* source = nullptr;
  std::string_view text;

  Span through(const Span& last) const { return {source, {text.begin(), last.text.end()}}; }
  Location location() const;
};

/// Throws InputError with the place, the message, and the source line with the span underlined.
[[noreturn]] void fail(const Span& span, std::string_view message);

}  // namespace trundle::lang
