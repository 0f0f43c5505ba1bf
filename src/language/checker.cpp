#include "language/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <span>

#include "core/units/unit.hpp"
#include "language/builtins.hpp"
#include "language/limits.hpp"
#include "language/scope.hpp"
#include "trundle/errors.hpp"

namespace trundle::lang {
namespace {

using Kind = Expression::Kind;
using Role = Function::Role;

bool ends_with_axis(std::string_view name) {
  return name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z");
}

// Turns the name "a.b.x" into the component x of the name "a.b".
void split_off_axis(Expression& expression) {
  const Span whole = expression.name;
  const Span vector{whole.source, whole.text.substr(0, whole.text.size() - 2)};
  expression.kind = Kind::kComponent;
  expression.name.text = whole.text.substr(whole.text.size() - 1);
  expression.operands.push_back({Kind::kName, vector, vector});
}

class Checker {
 public:
  Checker(Function& function, const Library& library, const std::vector<Function>& siblings)
      : function_(function), scope_(function, library, siblings) {}

  void run() {
    for (const Parameter& parameter : function_.parameters) {
      scope_.declare(parameter.name,
                     {parameter.type, parameter.span.source ? parameter.span : function_.name});
    }
    try {
      if (!check(function_.body) && function_.role != Role::kEntry) {
        fail(function_.name, quoted_text(function_.name.text) + " can reach its end without a return");
      }
    } catch (const InputError& error) {
      throw InputError(error.what() + note_);
    }
    function_.variable_count = scope_.variables().size();
  }

 private:
  // Statements. Each returns whether every path through it ends in a return.

  bool check(Statement& statement) {
    note_.clear();
    switch (statement.kind) {
      case Statement::Kind::kLet:
        check_let(statement);
        return false;
      case Statement::Kind::kAssign:
        check_assignment(statement);
        return false;
      case Statement::Kind::kReturn:
        check_return(statement);
        return true;
      case Statement::Kind::kIf:
        return check_if(statement);
      case Statement::Kind::kBlock:
        return check_scope(statement.statements);
    }
    __builtin_unreachable();
  }

  bool check_scope(std::span<Statement> statements) {
    ++depth_;
    bool has_returned = false;
    for (Statement& statement : statements) {
      if (has_returned) fail(statement.span, "this can never be reached; it comes after a return");
      count(statement.span, 1, 0);
      has_returned = check(statement);
    }
    for (const Statement& statement : statements) {
      if (statement.kind == Statement::Kind::kLet) scope_.forget(statement.span.text);
    }
    --depth_;
    return has_returned;
  }

  bool check_if(Statement& statement) {
    require(infer(statement.expression), Type::condition(), "what 'if' tests");
    std::size_t returning = 0;
    for (Statement& branch : statement.statements) returning += check_scope({&branch, 1}) ? 1 : 0;
    return returning == 2;
  }

  void check_let(Statement& statement) {
    Typed value = infer(statement.expression);
    if (statement.declared) {
      require(value, *statement.declared, "the value of " + quoted_text(statement.span.text));
      value = {*statement.declared, {}, statement.declared->slots() == 1 ? value.known_value : std::nullopt};
    }
    value.span = statement.span;
    statement.variable = scope_.declare(statement.span.text, value);
  }

  void check_assignment(Statement& statement) {
    const std::string name = quoted_text(statement.span.text);
    if (function_.role != Role::kEntry) {
      fail(statement.span,
           fmt::format("assignment to {} is not covered in a law; give the new value a name with let", name));
    }
    const auto index = scope_.find_variable(statement.span.text);
    if (!index) refuse_target(statement.span);
    if (*index >= function_.parameters.size() || !function_.parameters[*index].is_writable) {
      fail(statement.span, name + " cannot be assigned: only a lattice's fields that are not 'host' can");
    }
    statement.variable = *index;
    const Typed value = infer(statement.expression);
    require(value, scope_.variables()[*index].type, "the value of " + name);
  }

  [[noreturn]] void refuse_target(const Span& target) const {
    if (ends_with_axis(target.text))
      fail(target, "assignment to a component is not covered; assign a whole field");
    scope_.refuse_value(target);
  }

  void check_return(Statement& statement) {
    if (function_.role == Role::kEntry) fail(statement.span, "'return' in a void function is not covered");
    const Typed value = infer(statement.expression);
    if (function_.result) {
      require(value, *function_.result,
              function_.role == Role::kFormula ? "the formula"
                                               : "the result of " + quoted_text(function_.name.text));
    } else {
      function_.result = value.type;
      function_.known_value = value.known_value;
    }
  }

  // Expressions.

  Typed infer(Expression& expression) {
    ++depth_;
    count(expression.span, 1, 0);
    const Typed result = expression.kind == Kind::kNumber ? infer_number(expression)
                         : expression.kind == Kind::kName ? infer_name(expression)
                         : expression.kind == Kind::kCall ? infer_call(expression)
                                                          : infer_operation(expression);
    --depth_;
    return result;
  }

  Typed infer_operation(Expression& operation) {
    std::vector<Typed> operands;
    operands.reserve(operation.operands.size());
    for (Expression& operand : operation.operands) operands.push_back(infer(operand));
    if (operation.kind == Kind::kComponent)
      operation.index = static_cast<std::size_t>(operation.name.text[0] - 'x');
    return type_of_operation(operation, operands);
  }

  Typed infer_number(const Expression& number) {
    note_variables_read_as_units(number.span.text);
    const double value = number.value[0];
    return {Type::scalar(number.dimension), number.span, value, value == 0 && number.dimension == dim::kNone};
  }

  Typed infer_name(Expression& expression) {
    const std::string_view name = expression.name.text;
    const Constant* constant = scope_.find_constant(name);
    if (const auto index = scope_.find_variable(name)) {
      if (constant)
        fail(expression.name,
             quoted_text(name) + " is both an input here and a constant; rename the constant");
      expression.kind = Kind::kVariable;
      expression.index = *index;
      Typed variable = scope_.variables()[*index];
      variable.span = expression.span;
      return variable;
    }
    if (constant) return become_number(expression, *constant);
    if (const Function* law = scope_.find_law(name); law && law->role == Role::kConstant)
      return call(expression, *law);
    if (name == "pi") return become_number(expression, Constant::scalar(std::numbers::pi, dim::kNone));
    if (!ends_with_axis(name)) scope_.refuse_value(expression.name);
    split_off_axis(expression);
    return infer_operation(expression);
  }

  static Typed become_number(Expression& expression, const Constant& constant) {
    expression.kind = Kind::kNumber;
    expression.value = constant.value;
    const bool is_scalar = constant.type.shape == Shape::kScalar;
    return {constant.type, expression.span, is_scalar ? std::optional(constant.value[0]) : std::nullopt};
  }

  Typed infer_call(Expression& expression) {
    if (const Function* law = scope_.find_law(expression.name.text)) return call(expression, *law);
    expression.builtin = find_builtin(expression.name.text);
    if (!expression.builtin) scope_.refuse_function(expression.name);
    require_arity(expression, expression.builtin->arity, "");
    return infer_operation(expression);
  }

  Typed call(Expression& expression, const Function& law) {
    std::string names;
    for (const Parameter& parameter : law.parameters) names += (names.empty() ? "" : ", ") + parameter.name;
    require_arity(expression, law.parameters.size(), names.empty() ? "" : " (" + names + ")");
    for (std::size_t i = 0; i < law.parameters.size(); ++i) {
      const Parameter& parameter = law.parameters[i];
      require(infer(expression.operands[i]), parameter.type,
              fmt::format("the argument {} of {}", quoted_text(parameter.name), quoted_text(law.name.text)));
    }
    count(expression.span, law.size, law.depth);
    expression.kind = Kind::kCall;
    expression.law = &law;
    return {law.result.value_or(Type{}), expression.span, law.known_value};
  }

  static void require_arity(const Expression& call, std::size_t arity, std::string_view names) {
    if (call.operands.size() == arity) return;
    fail(call.span, fmt::format("{} takes {} argument{}{}, but is given {}", quoted_text(call.name.text),
                                arity, arity == 1 ? "" : "s", names, call.operands.size()));
  }

  void count(const Span& span, std::size_t size, std::size_t depth_below) {
    function_.size += size;
    function_.depth = std::max(function_.depth, depth_ + depth_below);
    if (function_.size > kMostSize) {
      fail(span, fmt::format("with its calls inlined, this has more than {} operations", kMostSize));
    }
    if (function_.depth > kMostDepth) {
      fail(span, fmt::format("with its calls inlined, this is more than {} operations deep", kMostDepth));
    }
  }

  // In "2 m*t" the t is a tonne, which would make a later error about dimensions baffling.
  void note_variables_read_as_units(std::string_view number) {
    for (std::size_t start = 0; start < number.size(); ++start) {
      const std::string_view word = number.substr(start, unit_name_length(number.substr(start)));
      if (find_unit(word) && scope_.find_variable(word)) {
        note_ = fmt::format("\nin {}, '{}' is a unit; for the variable, put '*' or '/' and a space before it",
                            quoted_text(number), word);
      }
      start += word.size();
    }
  }

  Function& function_;
  Scope scope_;
  std::size_t depth_ = 0;
  std::string note_;  // Added to an error in the present statement.
};

}  // namespace

void check(Function& function, const Library& library, const std::vector<Function>& siblings) {
  Checker(function, library, siblings).run();
}

}  // namespace trundle::lang
