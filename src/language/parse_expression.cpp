#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/limits.hpp"
#include "language/parser.hpp"

namespace trundle::lang {
namespace {

using Kind = Expression::Kind;

struct Infix {
  std::string_view symbol;
  Kind kind;
  int precedence;
};

// All of these group to the left. '^' and '?:' group to the right and have functions of their own.
constexpr std::array kInfixes{
    Infix{"||", Kind::kOr, 1},       Infix{"&&", Kind::kAnd, 2},          Infix{"==", Kind::kEqual, 3},
    Infix{"!=", Kind::kNotEqual, 3}, Infix{"<", Kind::kLess, 3},          Infix{"<=", Kind::kLessEqual, 3},
    Infix{">", Kind::kGreater, 3},   Infix{">=", Kind::kGreaterEqual, 3}, Infix{"+", Kind::kAdd, 4},
    Infix{"-", Kind::kSubtract, 4},  Infix{"*", Kind::kMultiply, 5},      Infix{"/", Kind::kDivide, 5},
};

void add_operand(Expression& parent, Expression operand) {
  parent.height = std::max(parent.height, operand.height + 1);
  if (parent.height > kMostDepth) {
    fail(parent.name,
         fmt::format("more than {} operations follow from one another; group the terms in brackets",
                     kMostDepth));
  }
  parent.operands.push_back(std::move(operand));
}

Expression binary(Kind kind, const Span& symbol, Expression left, Expression right) {
  Expression result{kind, left.span.through(right.span), symbol};
  add_operand(result, std::move(left));
  add_operand(result, std::move(right));
  return result;
}

Expression parse_name_or_call(TokenStream& tokens) {
  const Span name = tokens.next().span;
  if (!tokens.accept("(")) return {Kind::kName, name, name};
  Expression call{Kind::kCall, name, name};
  while (!tokens.accept(")")) {
    if (!call.operands.empty() && !tokens.accept(",")) tokens.fail_expecting("',' or ')'");
    add_operand(call, parse_expression(tokens));
  }
  call.span = name.through(tokens.previous().span);
  return call;
}

Expression parse_primary(TokenStream& tokens) {
  if (tokens.at(Token::Kind::kName)) return parse_name_or_call(tokens);
  if (tokens.at(Token::Kind::kNumber)) {
    const Token& number = tokens.next();
    const double value = number.quantity.value;
    return {.span = number.span, .value = {value, value, value}, .dimension = number.quantity.dimension};
  }
  if (!tokens.at("(")) tokens.fail_expecting("a number, a name or '('");
  const Span open = tokens.next().span;
  Expression inner = parse_expression(tokens);
  inner.span = open.through(tokens.expect(")"));
  return inner;
}

Expression parse_component(TokenStream& tokens) {
  Expression whole = parse_primary(tokens);
  if (!tokens.accept(".")) return whole;
  if (!tokens.at("x") && !tokens.at("y") && !tokens.at("z")) tokens.fail_expecting("'x', 'y' or 'z'");
  const Span axis = tokens.next().span;
  Expression component{Kind::kComponent, whole.span.through(axis), axis};
  add_operand(component, std::move(whole));
  return component;
}

// -x^2 is -(x^2), and x^-2 is x^(-2).
Expression parse_signed_power(TokenStream& tokens) {
  const TokenStream::Level level(tokens);
  if (tokens.accept("+")) return parse_signed_power(tokens);
  if (tokens.at("-") || tokens.at("!")) {
    const Span sign = tokens.next().span;
    Expression result{sign.text == "-" ? Kind::kNegate : Kind::kNot, sign, sign};
    add_operand(result, parse_signed_power(tokens));
    result.span = sign.through(result.operands[0].span);
    return result;
  }
  Expression base = parse_component(tokens);
  if (!tokens.at("^")) return base;
  const Span symbol = tokens.next().span;
  return binary(Kind::kPower, symbol, std::move(base), parse_signed_power(tokens));
}

Expression parse_infixes(TokenStream& tokens, int least_precedence) {
  Expression left = parse_signed_power(tokens);
  while (true) {
    const auto* infix = std::ranges::find(kInfixes, tokens.peek().span.text, &Infix::symbol);
    if (infix == kInfixes.end() || infix->precedence < least_precedence) return left;
    const Span symbol = tokens.next().span;
    left = binary(infix->kind, symbol, std::move(left), parse_infixes(tokens, infix->precedence + 1));
  }
}

}  // namespace

Expression parse_expression(TokenStream& tokens) {
  Expression condition = parse_infixes(tokens, 0);
  if (!tokens.at("?")) return condition;
  const TokenStream::Level level(tokens);
  const Span symbol = tokens.next().span;
  Expression choice = binary(Kind::kChoose, symbol, std::move(condition), parse_expression(tokens));
  tokens.expect(":");
  add_operand(choice, parse_expression(tokens));
  choice.span = choice.span.through(choice.operands.back().span);
  return choice;
}

}  // namespace trundle::lang
