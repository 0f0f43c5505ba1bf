#include <fmt/format.h>

#include <array>

#include "language/parser.hpp"

namespace trundle::lang {
namespace {

Statement parse_statement(TokenStream& tokens);

Statement ended_by_value(Statement::Kind kind, const Span& span, TokenStream& tokens) {
  Statement statement{kind, span, parse_expression(tokens)};
  tokens.expect(";");
  return statement;
}

Statement parse_local(TokenStream& tokens) {
  std::optional<Type> declared;
  if (!tokens.accept("let")) declared = parse_type(tokens);
  const Span name = tokens.expect_new_name();
  tokens.expect("=");
  Statement local = ended_by_value(Statement::Kind::kLet, name, tokens);
  local.declared = declared;
  return local;
}

Statement parse_if(TokenStream& tokens) {
  Statement statement{Statement::Kind::kIf, tokens.expect("if")};
  tokens.expect("(");
  statement.expression = parse_expression(tokens);
  tokens.expect(")");
  statement.statements.push_back(parse_statement(tokens));
  if (tokens.accept("else")) statement.statements.push_back(parse_statement(tokens));
  return statement;
}

Statement parse_assignment(TokenStream& tokens) {
  using Operator = Expression::Kind;
  constexpr std::array<std::pair<std::string_view, Operator>, 4> kUpdates{{{"+=", Operator::kAdd},
                                                                           {"-=", Operator::kSubtract},
                                                                           {"*=", Operator::kMultiply},
                                                                           {"/=", Operator::kDivide}}};
  const Span target = tokens.next().span;
  if (tokens.accept("=")) return ended_by_value(Statement::Kind::kAssign, target, tokens);
  for (const auto& [symbol, operation] : kUpdates) {
    if (!tokens.at(symbol)) continue;
    Expression update{operation, target, tokens.next().span};
    Statement statement = ended_by_value(Statement::Kind::kAssign, target, tokens);
    update.span = target.through(statement.expression.span);
    update.operands.push_back({Operator::kName, target, target});
    update.operands.push_back(std::move(statement.expression));
    statement.expression = std::move(update);
    return statement;
  }
  fail(target,
       fmt::format("a statement that starts with {} is not covered; those covered are let, a float, float3 "
                   "or bool local, if, return, and assignment to a field",
                   quoted_text(target.text)));
}

Statement parse_statement(TokenStream& tokens) {
  const TokenStream::Level level(tokens);
  if (tokens.at("{")) return parse_block(tokens);
  if (tokens.at("let") || at_type(tokens)) return parse_local(tokens);
  if (tokens.at("if")) return parse_if(tokens);
  const Span first = tokens.peek().span;
  if (tokens.accept("return")) return ended_by_value(Statement::Kind::kReturn, first, tokens);
  if (tokens.at("for") || tokens.at("while") || tokens.at("do")) {
    fail(first, fmt::format("'{}' is not covered: a law cannot loop", first.text));
  }
  if (!tokens.at(Token::Kind::kName)) tokens.fail_expecting("a statement or '}'");
  return parse_assignment(tokens);
}

}  // namespace

bool at_type(const TokenStream& tokens) {
  return tokens.at("float") || tokens.at("float3") || tokens.at("bool");
}

Type parse_type(TokenStream& tokens) {
  if (!at_type(tokens)) tokens.fail_expecting("a type (float, float3 or bool; no other is covered)");
  if (tokens.accept("bool")) return Type::condition();
  Type type = tokens.next().span.text == "float" ? Type::scalar() : Type::vector();
  if (!tokens.at(Token::Kind::kUnit)) return type;
  const Token& unit = tokens.next();
  type.dimension = unit.quantity.dimension;
  if (unit.quantity.value != 1) {
    const std::string si = type.dimension == dim::kNone ? "no unit" : "<" + unit_text(type.dimension) + ">";
    fail(unit.span, "values are held in SI, so a type's unit must be too; write " + si);
  }
  return type;
}

Statement parse_block(TokenStream& tokens) {
  Statement block{Statement::Kind::kBlock, tokens.expect("{")};
  while (!tokens.accept("}")) block.statements.push_back(parse_statement(tokens));
  return block;
}

}  // namespace trundle::lang
