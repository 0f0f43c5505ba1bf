#include "language/type_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "language/builtins.hpp"

namespace trundle::lang {
namespace {

using Kind = Expression::Kind;
using Operands = std::span<const Typed>;

std::string mend_shape(Shape found, Shape wanted) {
  if (wanted == Shape::kCondition) return "compare it with something, as in 'a > 0'";
  if (found == Shape::kCondition)
    return "join conditions with '&&' or '||', and make a number with 'c ? 1 : 0'";
  if (wanted == Shape::kVector) return "multiply it by a direction, such as 'vec(0, 0, 1)'";
  return "take its length(...), a dot(...) product or a component such as '.x'";
}

std::string mend_dimension(const Typed& found, Dimension wanted) {
  const Dimension factor = wanted / found.type.dimension;
  const bool divides = factor.metre <= 0 && factor.kilogram <= 0 && factor.second <= 0;
  if (found.known_value && found.type.dimension == dim::kNone) {
    return fmt::format("give it a unit, as in '{} {}'", *found.known_value, formula_unit_text(wanted));
  }
  const Dimension shown = divides || wanted == dim::kNone ? dim::kNone / factor : factor;
  return fmt::format("{} it by {}, such as '1 {}'", shown == factor ? "multiply" : "divide",
                     trundle::describe(shown), formula_unit_text(shown));
}

void require_shape(const Typed& found, Shape wanted, std::string_view subject) {
  if (found.type.shape == wanted) return;
  fail(found.span, fmt::format("{} must be a {}, but it is {}; {}", subject,
                               wanted == Shape::kVector ? "vector" : "number", describe(found.type),
                               mend_shape(found.type.shape, wanted)));
}

void require_numeric(const Typed& found, std::string_view subject) {
  if (found.type.shape == Shape::kCondition) require_shape(found, Shape::kScalar, subject);
}

// The type that all operands share. A number with no unit is the likeliest to be wrong, so it sets the type
// last.
Typed common_type(Operands operands, std::string_view subject) {
  const auto doubt = [](const Typed& operand) {
    if (operand.is_bare_zero) return operand.type.shape == Shape::kVector ? 2 : 3;
    return operand.known_value && operand.type.dimension == dim::kNone ? 1 : 0;
  };
  const Typed& model = *std::ranges::min_element(operands, {}, doubt);
  for (const Typed& operand : operands) {
    require(operand, model.type,
            fmt::format("to match {} in {}, this", quoted_text(model.span.text), subject));
  }
  return {.type = model.type, .is_bare_zero = model.is_bare_zero};
}

Typed common_scalar(Operands operands, std::string_view subject) {
  for (const Typed& operand : operands)
    require_shape(operand, Shape::kScalar, fmt::format("an operand of {}", subject));
  return common_type(operands, subject);
}

Typed raised_type(const Typed& base, double exponent) {
  const auto dimension = raised(base.type.dimension, exponent);
  if (dimension) return {Type::scalar(*dimension)};
  fail(base.span, fmt::format("{} has no power {}; use a small, simple fraction, or {} first",
                              describe(base.type), exponent, mend_dimension(base, dim::kNone)));
}

Typed power_type(const Typed& base, const Typed& exponent) {
  require_shape(base, Shape::kScalar, "the base of a power");
  require(exponent, Type::scalar(), "an exponent");
  if (exponent.known_value) return raised_type(base, *exponent.known_value);
  require(base, Type::scalar(), "a base whose exponent is not a constant");
  return {Type::scalar()};
}

Typed product_type(const Typed& a, const Typed& b) {
  for (const Typed* factor : {&a, &b}) require_numeric(*factor, "a factor");
  if (a.type.shape == Shape::kVector && b.type.shape == Shape::kVector) {
    fail(a.span.through(b.span), "'*' cannot multiply two vectors; write dot(a, b) or cross(a, b)");
  }
  const Shape shape = a.type.shape == Shape::kVector ? Shape::kVector : b.type.shape;
  return {{shape, a.type.dimension * b.type.dimension}};
}

Typed quotient_type(const Typed& a, const Typed& b) {
  require_numeric(a, "what is divided");
  require_shape(b, Shape::kScalar, "a divisor");
  return {{a.type.shape, a.type.dimension / b.type.dimension}};
}

Typed builtin_type(const Builtin& builtin, Operands in) {
  const std::string subject = fmt::format("{} argument of {}", in.size() == 1 ? "the" : "an", builtin.name);
  const auto require_all = [&](Shape shape) {
    for (const Typed& argument : in) require_shape(argument, shape, subject);
  };
  switch (builtin.signature) {
    case Signature::kPure:
      require(in[0], Type::scalar(), subject);
      return {Type::scalar()};
    case Signature::kAlike:
      return common_scalar(in, builtin.name);
    case Signature::kAlikeToPure:
      common_scalar(in, builtin.name);
      return {Type::scalar()};
    case Signature::kSquareRoot:
    case Signature::kCubeRoot:
      require_all(Shape::kScalar);
      return raised_type(in[0], builtin.signature == Signature::kSquareRoot ? 0.5 : 1.0 / 3);
    case Signature::kPower:
      return power_type(in[0], in[1]);
    case Signature::kVec: {
      Typed result = common_scalar(in, builtin.name);
      result.type.shape = Shape::kVector;
      return result;
    }
    case Signature::kLength:
    case Signature::kNormalize:
      require_all(Shape::kVector);
      return {builtin.signature == Signature::kLength ? Type::scalar(in[0].type.dimension) : Type::vector()};
    case Signature::kDot:
    case Signature::kCross:
      require_all(Shape::kVector);
      return {{builtin.signature == Signature::kDot ? Shape::kScalar : Shape::kVector,
               in[0].type.dimension * in[1].type.dimension}};
  }
  __builtin_unreachable();
}

Typed operator_type(const Expression& operation, Operands in) {
  const std::string symbol = quoted_text(operation.name.text);
  switch (operation.kind) {
    case Kind::kComponent:
      if (in[0].type.shape != Shape::kVector) {
        fail(in[0].span,
             fmt::format("only a vector has a component {}, but this is {}", symbol, describe(in[0].type)));
      }
      return {Type::scalar(in[0].type.dimension)};
    case Kind::kNegate:
    case Kind::kAdd:
    case Kind::kSubtract:
      for (const Typed& operand : in) require_numeric(operand, "an operand of " + symbol);
      return common_type(in, symbol);
    case Kind::kMultiply:
      return product_type(in[0], in[1]);
    case Kind::kDivide:
      return quotient_type(in[0], in[1]);
    case Kind::kPower:
      return power_type(in[0], in[1]);
    case Kind::kNot:
    case Kind::kAnd:
    case Kind::kOr:
      for (const Typed& operand : in) require(operand, Type::condition(), "an operand of " + symbol);
      return {Type::condition()};
    case Kind::kChoose:
      require(in[0], Type::condition(), "what comes before '?'");
      return common_type(in.subspan(1), "'?:'");
    default:  // The comparisons.
      common_scalar(in, symbol);
      return {Type::condition()};
  }
}

std::optional<double> known_result(Kind kind, Operands in) {
  if (!in.front().known_value || !in.back().known_value) return std::nullopt;
  const double a = in.front().known_value.value_or(0);
  const double b = in.back().known_value.value_or(0);
  if (kind == Kind::kNegate) return -a;
  if (kind == Kind::kAdd) return a + b;
  if (kind == Kind::kSubtract) return a - b;
  if (kind == Kind::kMultiply) return a * b;
  if (kind == Kind::kDivide) return a / b;
  return std::nullopt;
}

}  // namespace

void require(const Typed& found, const Type& wanted, std::string_view subject) {
  const bool shape_fits =
      found.type.shape == wanted.shape || (found.is_bare_zero && wanted.shape == Shape::kVector);
  const bool has_no_dimension = found.type.shape == Shape::kCondition || wanted.shape == Shape::kCondition;
  const bool dimension_fits =
      found.type.dimension == wanted.dimension || found.is_bare_zero || has_no_dimension;
  if (shape_fits && dimension_fits) return;
  std::string mend = dimension_fits ? "" : mend_dimension(found, wanted.dimension);
  if (!shape_fits) mend += (mend.empty() ? "" : ", and ") + mend_shape(found.type.shape, wanted.shape);
  fail(found.span,
       fmt::format("{} must be {}, but it is {}; {}", subject, describe(wanted), describe(found.type), mend));
}

Typed type_of_operation(const Expression& operation, const std::vector<Typed>& operands) {
  Typed result =
      operation.builtin ? builtin_type(*operation.builtin, operands) : operator_type(operation, operands);
  if (!in_range(result.type.dimension)) {
    fail(operation.span, fmt::format("this has a unit with a power beyond {}", Dimension::kLargestPower));
  }
  result.span = operation.span;
  result.known_value = known_result(operation.kind, operands);
  return result;
}

}  // namespace trundle::lang
