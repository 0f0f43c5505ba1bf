#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "language/syntax.hpp"

namespace trundle::lang {

/// What the checker knows of an expression.
struct Typed {
  Type type;
  Span span;
  std::optional<double>
      known_value;            ///< Of arithmetic on constants, since x^(3/2) needs it for its dimension.
  bool is_bare_zero = false;  ///< A 0 with no unit, which fits any dimension and stands for vec(0, 0, 0).
};

/// Fails unless `found` fits `wanted`, naming both and the mend. `subject` is such as "the argument of sin".
void require(const Typed& found, const Type& wanted, std::string_view subject);

/// The result of an operator, a component or a built-in function, given what its operands are.
Typed type_of_operation(const Expression& operation, const std::vector<Typed>& operands);

}  // namespace trundle::lang
