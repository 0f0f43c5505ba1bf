#pragma once

#include <vector>

#include "core/units/quantity.hpp"
#include "language/source.hpp"

namespace trundle::lang {

struct Token {
  enum class Kind {
    kName,    ///< With its dots: "velocity.x", "shop.brake".
    kNumber,  ///< With its unit: "9.81 m/s2".
    kUnit,    ///< After a type's name: "<m/s>".
    kSymbol,
    kEnd,
  };
  Kind kind = Kind::kEnd;
  Span span;
  Quantity quantity;  ///< Of a number or unit.
};

/// The last token is always kEnd.
std::vector<Token> tokenize(const Source& source);

/// Whether `text` is one word of letters, digits and underscores, not starting with a digit.
bool is_identifier(std::string_view text);

}  // namespace trundle::lang
