#include "language/builder.hpp"

#include <bit>

namespace trundle::lang {
namespace {

Term whole_power(Term base, int exponent) {
  if (exponent == 0) return base.number(1);
  const Term root = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

// Multiplying and taking a root is many times quicker than pow, and gives the same bits on every machine.
std::optional<Term> power_without_pow(Term base, double exponent) {
  constexpr double kLargest = 16;
  const double size = std::abs(exponent);
  if (!(size <= kLargest) || 2 * size != std::floor(2 * size)) return std::nullopt;
  Term power = whole_power(base, static_cast<int>(size));
  if (size != std::floor(size)) power = power * apply(Op::kSqrt, base);
  return exponent < 0 ? base.number(1) / power : power;
}

}  // namespace

std::optional<double> Term::constant() const {
  const Node& node = builder->node(*this);
  return node.op == Op::kConstant ? std::optional(node.value) : std::nullopt;
}

Term Term::number(double value) const { return builder->constant(value); }

Term Builder::constant(double value) {
  return intern({.value = precision_ == Precision::kBinary32 ? static_cast<float>(value) : value});
}

Term Builder::input(std::size_t slot) { return intern({.op = Op::kInput, .slot = slot}); }

Term Builder::apply(Op op, Term a, Term b, Term c) {
  if (const auto simpler = shortcut(op, a, b, c)) return *simpler;
  const auto x = a.constant();
  const auto y = b.constant();
  const auto z = c.constant();
  if (x && y && z) {
    if (precision_ == Precision::kBinary64) return constant(compute(op, *x, *y, *z));
    return constant(compute(op, static_cast<float>(*x), static_cast<float>(*y), static_cast<float>(*z)));
  }
  const bool commutes = op == Op::kAdd || op == Op::kMultiply;
  if (commutes && b.id < a.id) return intern({op, {b.id, a.id, b.id}});
  return intern({op, {a.id, b.id, c.id}});
}

// Powers aside, only rules that are exact for every operand: x * 0 is not 0 for an infinity, nor x + 0 x for
// -0.
std::optional<Term> Builder::shortcut(Op op, Term a, Term b, Term c) {
  if (op == Op::kMultiply && a.constant() == 1.0) return b;
  if ((op == Op::kMultiply || op == Op::kDivide) && b.constant() == 1.0) return a;
  if (op == Op::kNegate && node(a).op == Op::kNegate) return Term{this, node(a).operands[0]};
  if (op == Op::kSelect && b.id == c.id) return b;
  if (const auto condition = a.constant(); op == Op::kSelect && condition) return *condition != 0 ? b : c;
  if (const auto exponent = b.constant(); op == Op::kPow && exponent) return power_without_pow(a, *exponent);
  return std::nullopt;
}

Term Builder::intern(const Node& node) {
  const std::tuple key{node.op, node.operands, std::bit_cast<std::uint64_t>(node.value), node.slot};
  const auto [entry, is_new] = known_.try_emplace(key, static_cast<NodeId>(nodes_.size()));
  if (is_new) nodes_.push_back(node);
  return {this, entry->second};
}

std::vector<Term> Builder::splice(const Code& code) {
  std::vector<Term> terms;
  terms.reserve(code.nodes.size());
  for (const Node& node : code.nodes) {
    const auto [a, b, c] = node.operands;
    terms.push_back(operand_count(node.op) == 0 ? intern(node)
                                                : apply(node.op, terms[a], terms[b], terms[c]));
  }
  return terms;
}

Code Builder::finish(const std::vector<Term>& outputs, std::size_t input_count) const {
  std::vector<bool> is_needed(nodes_.size());
  for (const Term output : outputs) is_needed[output.id] = true;
  for (std::size_t id = nodes_.size(); id-- > 0;) {
    if (!is_needed[id] || operand_count(nodes_[id].op) == 0) continue;
    for (const NodeId operand : nodes_[id].operands) is_needed[operand] = true;
  }

  Code code{input_count};
  std::vector<NodeId> new_id(nodes_.size());
  for (std::size_t id = 0; id < nodes_.size(); ++id) {
    if (!is_needed[id]) continue;
    new_id[id] = static_cast<NodeId>(code.nodes.size());
    for (NodeId& operand : code.nodes.emplace_back(nodes_[id]).operands) operand = new_id[operand];
  }
  for (const Term output : outputs) code.outputs.push_back(new_id[output.id]);
  return code;
}

}  // namespace trundle::lang
