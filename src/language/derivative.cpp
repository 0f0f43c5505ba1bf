#include "language/derivative.hpp"

#include "language/builder.hpp"

namespace trundle::lang {
namespace {

// A slope that is the constant 0 drops its whole term. That keeps the code short, and keeps an infinity in a
// part that does not vary from turning the result into NaN.
bool is_flat(Term slope) { return slope.constant() == 0.0; }
Term times(Term slope, Term factor) { return is_flat(slope) ? slope : slope * factor; }

Term sum(Term a, Term b) {
  if (is_flat(a)) return b;
  return is_flat(b) ? a : a + b;
}

// The slope of a^b along a. Like a root's, it is taken as 0 where it would be infinite.
Term power_rule(Term a, Term b) {
  const Term one = a.number(1);
  return select(both(less(b, one), is_zero(a)), a.number(0), b * apply(Op::kPow, a, b - one));
}

// The slope of y = op(a, b, c), given the slopes of its operands.
Term chain_rule(Op op, Term y, const std::array<Term, 3>& operands, const std::array<Term, 3>& slopes) {
  const auto [a, b, c] = operands;
  const auto [da, db, dc] = slopes;
  const Term zero = y.number(0);
  const Term one = y.number(1);
  // clang-format off
  switch (op) {
    case Op::kCopy:     return da;
    case Op::kNegate:   return -da;
    case Op::kAbs:      return select(less(a, zero), -da, da);
    // Taken as 0 at 0, which is right for x^1.5 and for length(v) * v, where the true rule gives 0 / 0.
    case Op::kSqrt:     return select(is_zero(a), zero, da / (y + y));
    case Op::kCbrt:     return select(is_zero(a), zero, da / (y.number(3) * y * y));
    case Op::kExp:      return da * y;
    case Op::kLog:      return da / a;
    case Op::kSin:      return da * apply(Op::kCos, a);
    case Op::kCos:      return -da * apply(Op::kSin, a);
    case Op::kTan:      return da * (one + y * y);
    case Op::kAsin:     return da / apply(Op::kSqrt, one - a * a);
    case Op::kAcos:     return -da / apply(Op::kSqrt, one - a * a);
    case Op::kAtan:     return da / (one + a * a);
    case Op::kSinh:     return da * apply(Op::kCosh, a);
    case Op::kCosh:     return da * apply(Op::kSinh, a);
    case Op::kTanh:     return da * (one - y * y);
    case Op::kAdd:      return sum(da, db);
    case Op::kSubtract: return is_flat(da) || is_flat(db) ? sum(da, -db) : da - db;
    case Op::kMultiply: return sum(times(da, b), times(db, a));
    case Op::kDivide:   return sum(da, times(-db, y)) / b;
    case Op::kPow:      return sum(times(da, power_rule(a, b)), times(db, y * apply(Op::kLog, a)));
    case Op::kAtan2:    return sum(times(da, b), times(-db, a)) / (a * a + b * b);
    case Op::kSelect:   return select(a, db, dc);
    case Op::kConstant:
    case Op::kInput:
    case Op::kFloor:
    case Op::kLess:
    case Op::kLessEqual:
    case Op::kEqual:    return zero;
  }
  // clang-format on
  __builtin_unreachable();
}

}  // namespace

Code differentiate(const Code& code, std::size_t slot) {
  Builder builder(Precision::kBinary64);
  const std::vector<Term> values = builder.splice(code);
  std::vector<Term> slopes(values.size(), builder.constant(0));
  for (std::size_t id = 0; id < code.nodes.size(); ++id) {
    const Node& node = code.nodes[id];
    const auto [a, b, c] = node.operands;
    if (operand_count(node.op) == 0) {
      if (node.op == Op::kInput && node.slot == slot) slopes[id] = builder.constant(1);
    } else if (!is_flat(slopes[a]) || !is_flat(slopes[b]) || !is_flat(slopes[c])) {
      slopes[id] = chain_rule(node.op, values[id], {values[a], values[b], values[c]},
                              {slopes[a], slopes[b], slopes[c]});
    }
  }
  std::vector<Term> outputs;
  outputs.reserve(code.outputs.size());
  for (const NodeId output : code.outputs) outputs.push_back(slopes[output]);
  return builder.finish(outputs, code.input_count);
}

}  // namespace trundle::lang
