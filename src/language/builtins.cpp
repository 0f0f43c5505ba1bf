#include "language/builtins.hpp"

#include <algorithm>
#include <numbers>

namespace trundle::lang {
namespace {

using Arguments = const std::vector<Value>&;

Value scalar(Term term) { return {term, term, term}; }

Term smaller(Term a, Term b) { return select(less(b, a), b, a); }
Term larger(Term a, Term b) { return select(less(a, b), b, a); }
Term dot_product(const Value& a, const Value& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Term magnitude(const Value& a) { return apply(Op::kSqrt, dot_product(a, a)); }

template <Op kOp>
Value unary(Arguments in) {
  return scalar(apply(kOp, in[0][0]));
}

template <Op kOp>
Value binary(Arguments in) {
  return scalar(apply(kOp, in[0][0], in[1][0]));
}

Value ceil(Arguments in) { return scalar(-apply(Op::kFloor, -in[0][0])); }
Value log10(Arguments in) { return scalar(apply(Op::kLog, in[0][0]) / in[0][0].number(std::numbers::ln10)); }
Value min(Arguments in) { return scalar(smaller(in[0][0], in[1][0])); }
Value max(Arguments in) { return scalar(larger(in[0][0], in[1][0])); }
Value clamp(Arguments in) { return scalar(smaller(larger(in[0][0], in[1][0]), in[2][0])); }
Value vec(Arguments in) { return {in[0][0], in[1][0], in[2][0]}; }
Value length(Arguments in) { return scalar(magnitude(in[0])); }
Value dot(Arguments in) { return scalar(dot_product(in[0], in[1])); }

Value sign(Arguments in) {
  const Term x = in[0][0];
  return scalar(less(x.number(0), x) - less(x, x.number(0)));
}

Value hypot(Arguments in) {
  const Term x = in[0][0];
  const Term y = in[1][0];
  return scalar(apply(Op::kSqrt, x * x + y * y));
}

// The zero vector stays zero, so that a force along a velocity needs no guard for rest.
Value normalize(Arguments in) {
  const Value& v = in[0];
  const Term size = magnitude(v);
  const Term divisor = select(is_zero(size), size.number(1), size);
  return {v[0] / divisor, v[1] / divisor, v[2] / divisor};
}

Value cross(Arguments in) {
  const Value& a = in[0];
  const Value& b = in[1];
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr std::array kBuiltins{
    Builtin{"vec", 3, Signature::kVec, vec},
    Builtin{"length", 1, Signature::kLength, length},
    Builtin{"normalize", 1, Signature::kNormalize, normalize},
    Builtin{"dot", 2, Signature::kDot, dot},
    Builtin{"cross", 2, Signature::kCross, cross},
    Builtin{"abs", 1, Signature::kAlike, unary<Op::kAbs>},
    Builtin{"min", 2, Signature::kAlike, min},
    Builtin{"max", 2, Signature::kAlike, max},
    Builtin{"clamp", 3, Signature::kAlike, clamp},
    Builtin{"hypot", 2, Signature::kAlike, hypot},
    Builtin{"sign", 1, Signature::kAlikeToPure, sign},
    Builtin{"atan2", 2, Signature::kAlikeToPure, binary<Op::kAtan2>},
    Builtin{"sqrt", 1, Signature::kSquareRoot, unary<Op::kSqrt>},
    Builtin{"cbrt", 1, Signature::kCubeRoot, unary<Op::kCbrt>},
    Builtin{"pow", 2, Signature::kPower, binary<Op::kPow>},
    Builtin{"exp", 1, Signature::kPure, unary<Op::kExp>},
    Builtin{"log", 1, Signature::kPure, unary<Op::kLog>},
    Builtin{"log10", 1, Signature::kPure, log10},
    Builtin{"sin", 1, Signature::kPure, unary<Op::kSin>},
    Builtin{"cos", 1, Signature::kPure, unary<Op::kCos>},
    Builtin{"tan", 1, Signature::kPure, unary<Op::kTan>},
    Builtin{"asin", 1, Signature::kPure, unary<Op::kAsin>},
    Builtin{"acos", 1, Signature::kPure, unary<Op::kAcos>},
    Builtin{"atan", 1, Signature::kPure, unary<Op::kAtan>},
    Builtin{"sinh", 1, Signature::kPure, unary<Op::kSinh>},
    Builtin{"cosh", 1, Signature::kPure, unary<Op::kCosh>},
    Builtin{"tanh", 1, Signature::kPure, unary<Op::kTanh>},
    Builtin{"floor", 1, Signature::kPure, unary<Op::kFloor>},
    Builtin{"ceil", 1, Signature::kPure, ceil},
};

}  // namespace

std::span<const Builtin> builtins() { return kBuiltins; }

const Builtin* find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &Builtin::name);
  return found == kBuiltins.end() ? nullptr : found;
}

}  // namespace trundle::lang
