#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/math/portable.hpp"

namespace trundle::lang {

/// Conditions are the numbers 1 and 0.
enum class Op : std::uint8_t {
  kConstant,
  kInput,
  // One operand.
  kCopy,
  kNegate,
  kAbs,
  kSqrt,
  kCbrt,
  kFloor,
  kExp,
  kLog,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  // Two.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPow,
  kAtan2,
  kLess,
  kLessEqual,
  kEqual,
  // Three.
  kSelect,
};

constexpr std::size_t operand_count(Op op) {
  if (op < Op::kCopy) return 0;
  if (op < Op::kAdd) return 1;
  return op < Op::kSelect ? 2 : 3;
}

/// What each operation means. Constant folding and the evaluators share it, which makes their bits agree.
template <class Real>
TRUNDLE_INLINE Real compute(Op op, Real a, Real b, Real c) {
  // clang-format off
  switch (op) {
    case Op::kConstant:
    case Op::kInput:
    case Op::kCopy:      return a;
    case Op::kNegate:    return -a;
    case Op::kAbs:       return std::abs(a);
    case Op::kSqrt:      return std::sqrt(a);
    case Op::kCbrt:      return std::cbrt(a);
    case Op::kFloor:     return std::floor(a);
    case Op::kExp:       return std::exp(a);
    case Op::kLog:       return std::log(a);
    case Op::kSin:       return std::sin(a);
    case Op::kCos:       return std::cos(a);
    case Op::kTan:       return std::tan(a);
    case Op::kAsin:      return std::asin(a);
    case Op::kAcos:      return std::acos(a);
    case Op::kAtan:      return std::atan(a);
    case Op::kSinh:      return std::sinh(a);
    case Op::kCosh:      return std::cosh(a);
    case Op::kTanh:      return std::tanh(a);
    case Op::kAdd:       return a + b;
    case Op::kSubtract:  return a - b;
    case Op::kMultiply:  return a * b;
    case Op::kDivide:    return a / b;
    case Op::kPow:       return std::pow(a, b);
    case Op::kAtan2:     return std::atan2(a, b);
    case Op::kLess:      return a < b ? 1 : 0;
    case Op::kLessEqual: return a <= b ? 1 : 0;
    case Op::kEqual:     return a == b ? 1 : 0;
    case Op::kSelect:    return a != 0 ? b : c;
  }
  // clang-format on
  __builtin_unreachable();
}

using NodeId = std::uint32_t;

struct Node {
  Op op = Op::kConstant;
  /// Earlier nodes. Those that the operation has no use for repeat the first, so all three can be read.
  std::array<NodeId, 3> operands{};
  double value = 0;      ///< Of a constant.
  std::size_t slot = 0;  ///< Of an input.
};

/// The intermediate form: scalar operations with no branches, each assigned once and each needed by an
/// output.
struct Code {
  std::size_t input_count = 0;
  std::vector<Node> nodes;
  std::vector<NodeId> outputs;
};

}  // namespace trundle::lang
