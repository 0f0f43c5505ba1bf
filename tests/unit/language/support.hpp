#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "language/formula.hpp"
#include "trundle/errors.hpp"

namespace trundle::lang {

inline Formula compile(std::string_view text, const std::vector<Input>& inputs = {},
                       Type result = Type::scalar(), const Library& library = {}) {
  return compile_formula(text, {"scene.toml", 7}, "force", inputs, result, library);
}

/// A pure number as a function of the pure numbers x and y.
inline Formula compile_xy(std::string_view text) {
  return compile(text, {{"x", Type::scalar()}, {"y", Type::scalar()}});
}

inline std::vector<double> outputs_at(const Formula& formula, const std::vector<double>& inputs = {}) {
  std::vector<double> outputs(formula.output_count());
  formula.evaluate(inputs, outputs);
  return outputs;
}

inline double value_at(const Formula& formula, const std::vector<double>& inputs = {}) {
  return outputs_at(formula, inputs).at(0);
}

inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline testing::AssertionResult mentions(const std::string& message, std::string_view words) {
  if (message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << words << "' is not in: " << message;
}

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

/// Formulas in x and y that between them use every operation, and are smooth almost everywhere for 0 < x, y
/// < 1.
inline const std::vector<const char*> kEveryOperation{
    "x * y - x / y + -x",
    "abs(x - y) * sqrt(x) + cbrt(y) + floor(4 * x) * ceil(y) * y",
    "exp(x * y) + log(x) * log10(y)",
    "sin(x) * cos(y) + tan(x * y)",
    "asin(x * y) + acos(x) * atan(y) + atan2(x, y)",
    "sinh(x) * cosh(y) + tanh(x - y)",
    "x^y + x^0.687 + y^-2.5 + 2^x + (x + y)^7",
    "x < y || x == 0.5 ? x * x * y : (y <= 0.25 && x != y ? y / x : sign(x - 0.5) * x)",
    "min(x, y)^2 + max(x, 0.5) * clamp(y, 0.2, 0.7) + hypot(x, y)",
    "length(cross(vec(x, y, 1), vec(y, 2, x))) + dot(normalize(vec(x, y, 2)), vec(1, x, y))",
};

}  // namespace trundle::lang
