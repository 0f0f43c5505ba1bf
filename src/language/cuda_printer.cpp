#include "language/cuda_printer.hpp"

#include <fmt/format.h>

#include "core/location.hpp"
#include "language/lexer.hpp"
#include "trundle/errors.hpp"

namespace trundle::lang {
namespace {

// Hexadecimal, so that the compiler reads back the same bits.
std::string literal(double value) {
  if (std::isnan(value)) return "0.0 / 0.0";
  if (std::isinf(value)) return value > 0 ? "1.0 / 0.0" : "-1.0 / 0.0";
  return fmt::format("{:a}", value);
}

// {0}, {1} and {2} stand for the operands.
std::string_view pattern(Op op) {
  // clang-format off
  switch (op) {
    case Op::kConstant:
    case Op::kInput:
    case Op::kCopy:      return "{0}";
    case Op::kNegate:    return "-{0}";
    case Op::kAbs:       return "fabs({0})";
    case Op::kSqrt:      return "sqrt({0})";
    case Op::kCbrt:      return "cbrt({0})";
    case Op::kFloor:     return "floor({0})";
    case Op::kExp:       return "exp({0})";
    case Op::kLog:       return "log({0})";
    case Op::kSin:       return "sin({0})";
    case Op::kCos:       return "cos({0})";
    case Op::kTan:       return "tan({0})";
    case Op::kAsin:      return "asin({0})";
    case Op::kAcos:      return "acos({0})";
    case Op::kAtan:      return "atan({0})";
    case Op::kSinh:      return "sinh({0})";
    case Op::kCosh:      return "cosh({0})";
    case Op::kTanh:      return "tanh({0})";
    case Op::kAdd:       return "{0} + {1}";
    case Op::kSubtract:  return "{0} - {1}";
    case Op::kMultiply:  return "{0} * {1}";
    case Op::kDivide:    return "{0} / {1}";
    case Op::kPow:       return "pow({0}, {1})";
    case Op::kAtan2:     return "atan2({0}, {1})";
    case Op::kLess:      return "{0} < {1} ? 1.0 : 0.0";
    case Op::kLessEqual: return "{0} <= {1} ? 1.0 : 0.0";
    case Op::kEqual:     return "{0} == {1} ? 1.0 : 0.0";
    case Op::kSelect:    return "{0} != 0.0 ? {1} : {2}";
  }
  // clang-format on
  __builtin_unreachable();
}

std::string variable(std::size_t id) { return fmt::format("v{}", id); }

std::string right_side(const Node& node) {
  if (node.op == Op::kConstant) return literal(node.value);
  if (node.op == Op::kInput) return fmt::format("in[{}]", node.slot);
  const auto [a, b, c] = node.operands;
  return fmt::format(fmt::runtime(pattern(node.op)), variable(a), variable(b), variable(c));
}

}  // namespace

std::string print_cuda(const Code& code, std::string_view name) {
  if (!is_identifier(name)) throw InputError(quoted_text(name) + " cannot name a CUDA function");
  std::string text = fmt::format("__device__ inline void {}(const double* in, double* out) {{\n", name);
  for (std::size_t id = 0; id < code.nodes.size(); ++id) {
    text += fmt::format("  const double {} = {};\n", variable(id), right_side(code.nodes[id]));
  }
  for (std::size_t slot = 0; slot < code.outputs.size(); ++slot) {
    text += fmt::format("  out[{}] = {};\n", slot, variable(code.outputs[slot]));
  }
  return text + "}\n";
}

}  // namespace trundle::lang
