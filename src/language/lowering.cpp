#include "language/lowering.hpp"

#include "language/builtins.hpp"

namespace trundle::lang {
namespace {

using Kind = Expression::Kind;

Value select(Term condition, const Value& a, const Value& b) {
  return {select(condition, a[0], b[0]), select(condition, a[1], b[1]), select(condition, a[2], b[2])};
}

// One component of an operator's result.
Term lower_operator(Kind kind, Term a, Term b) {
  // clang-format off
  switch (kind) {
    case Kind::kNegate:       return -a;
    case Kind::kNot:          return is_zero(a);
    case Kind::kAdd:          return a + b;
    case Kind::kSubtract:     return a - b;
    case Kind::kMultiply:     return a * b;
    case Kind::kDivide:       return a / b;
    case Kind::kPower:        return apply(Op::kPow, a, b);
    case Kind::kLess:         return less(a, b);
    case Kind::kLessEqual:    return apply(Op::kLessEqual, a, b);
    case Kind::kGreater:      return less(b, a);
    case Kind::kGreaterEqual: return apply(Op::kLessEqual, b, a);
    case Kind::kEqual:        return apply(Op::kEqual, a, b);
    case Kind::kNotEqual:     return is_zero(apply(Op::kEqual, a, b));
    case Kind::kAnd:          return both(a, b);
    case Kind::kOr:           return select(a, a, b);
    default:                  __builtin_unreachable();
  }
  // clang-format on
}

// One inlined call. Both sides of every branch are computed, and selects choose between them.
class Call {
 public:
  Call(Builder& builder, const Function& function, std::vector<Value> arguments)
      : builder_(builder), variables_(std::move(arguments)) {
    variables_.resize(function.variable_count);
    run(function.body, builder_.constant(1));
  }

  // The first return whose condition holds. The checker has shown that one does, so the last needs no test.
  Value result() const {
    Value value = returns_.back().value;
    for (std::size_t i = returns_.size() - 1; i-- > 0;)
      value = select(returns_[i].condition, returns_[i].value, value);
    return value;
  }

  const Value& variable(std::size_t index) const { return variables_[index]; }

 private:
  struct Return {
    Term condition;
    Value value;
  };

  void run(const Statement& statement, Term condition) {
    if (statement.kind == Statement::Kind::kBlock) {
      for (const Statement& inner : statement.statements) run(inner, condition);
      return;
    }
    const Value value = evaluate(statement.expression);
    if (statement.kind == Statement::Kind::kLet) {
      variables_[statement.variable] = value;
    } else if (statement.kind == Statement::Kind::kAssign) {
      variables_[statement.variable] = select(condition, value, variables_[statement.variable]);
    } else if (statement.kind == Statement::Kind::kReturn) {
      returns_.push_back({condition, value});
    } else {
      run(statement.statements[0], both(condition, value[0]));
      if (statement.statements.size() > 1) run(statement.statements[1], both(condition, is_zero(value[0])));
    }
  }

  Value evaluate(const Expression& expression) {
    std::vector<Value> in;
    in.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands) in.push_back(evaluate(operand));
    switch (expression.kind) {
      case Kind::kNumber: {
        const auto [x, y, z] = expression.value;
        return {builder_.constant(x), builder_.constant(y), builder_.constant(z)};
      }
      case Kind::kVariable:
        return variables_[expression.index];
      case Kind::kComponent: {
        const Term component = in[0][expression.index];
        return {component, component, component};
      }
      case Kind::kCall:
        return expression.law ? Call(builder_, *expression.law, std::move(in)).result()
                              : expression.builtin->lower(in);
      case Kind::kChoose:
        return select(in[0][0], in[1], in[2]);
      default: {
        const auto along = [&](std::size_t i) {
          return lower_operator(expression.kind, in.front()[i], in.back()[i]);
        };
        return {along(0), along(1), along(2)};
      }
    }
  }

  Builder& builder_;
  std::vector<Value> variables_;
  std::vector<Return> returns_;
};

}  // namespace

Code lower(const Function& function, Precision precision) {
  Builder builder(precision);
  std::vector<Value> inputs;
  std::size_t slot_count = 0;
  for (const Parameter& parameter : function.parameters) {
    const auto along = [&](std::size_t axis) {
      return builder.input(slot_count + axis % parameter.type.slots());
    };
    inputs.push_back({along(0), along(1), along(2)});
    slot_count += parameter.type.slots();
  }

  const Call call(builder, function, std::move(inputs));
  std::vector<Term> outputs;
  const auto put_out = [&](const Value& value, const Type& type) {
    outputs.insert(outputs.end(), value.begin(), value.begin() + type.slots());
  };
  if (function.result) {
    put_out(call.result(), *function.result);
  } else {
    for (std::size_t i = 0; i < function.parameters.size(); ++i)
      put_out(call.variable(i), function.parameters[i].type);
  }
  return builder.finish(outputs, slot_count);
}

}  // namespace trundle::lang
