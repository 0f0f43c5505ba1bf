#include "language/variation.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "language/code.hpp"

namespace trundle::lang {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity(), kHalfTurn = std::numbers::pi;
constexpr Range kAnything{-kEndless, kEndless};

bool is_single(const Range& a) { return !(a.low < a.high); }
bool holds_zero(const Range& a) { return a.low <= 0 && a.high >= 0; }
bool is_nothing(const Range& a) { return a.low == 0 && a.high == 0; }

Range hull(std::initializer_list<double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return kAnything;
  return {std::min(values), std::max(values)};
}

Range sizes_in(const Range& a) {
  const Range ends = hull({std::abs(a.low), std::abs(a.high)});
  return {holds_zero(a) ? 0 : ends.low, ends.high};
}

bool holds_phase(const Range& a, double phase, double period) {
  return std::ceil((a.low - phase) / period) <= (a.high - phase) / period;
}

Range range_of_wave(Op op, const Range& a) {
  const double crest = op == Op::kSin ? 0.5 * kHalfTurn : 0;
  const Range ends = hull({compute(op, a.low, 0.0, 0.0), compute(op, a.high, 0.0, 0.0)});
  return {holds_phase(a, crest + kHalfTurn, 2 * kHalfTurn) ? -1 : ends.low,
          holds_phase(a, crest, 2 * kHalfTurn) ? 1 : ends.high};
}

// For an operation that is monotone in each operand.
Range range_at_corners(Op op, const Range& a, const Range& b) {
  const auto at = [&](double x, double y) { return compute(op, x, y, 0.0); };
  if (operand_count(op) == 1) return hull({at(a.low, 0), at(a.high, 0)});
  return hull({at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)});
}

Range range_of(const Node& node, const Range& a, const Range& b, const Range& c) {
  const Op op = node.op;
  if (op == Op::kSelect) return is_nothing(a) ? c : holds_zero(a) ? hull({b.low, b.high, c.low, c.high}) : b;
  if (is_single(a) && is_single(b)) {
    const double value = compute(op, a.low, b.low, 0.0);
    return {value, value};
  }
  switch (op) {
    case Op::kSin:
    case Op::kCos:
      return range_of_wave(op, a);
    case Op::kAbs:
    case Op::kCosh:
      return range_at_corners(op, sizes_in(a), b);
    case Op::kSqrt:
    case Op::kLog:
      return range_at_corners(op, {std::max(0.0, a.low), a.high}, b);
    case Op::kTan:
      return holds_phase(a, 0.5 * kHalfTurn, kHalfTurn) ? kAnything : range_at_corners(op, a, b);
    case Op::kMultiply:
      return node.operands[0] == node.operands[1] ? range_at_corners(op, sizes_in(a), sizes_in(a))
                                                  : range_at_corners(op, a, b);
    case Op::kDivide:
      return holds_zero(b) ? kAnything : range_at_corners(op, a, b);
    case Op::kPow: {
      const Range corners = range_at_corners(op, a, b);
      return holds_zero(a) ? hull({corners.low, corners.high, std::pow(0.0, b.low)}) : corners;
    }
    case Op::kAtan2:
      return holds_zero(a) && b.low <= 0 ? Range{-kHalfTurn, kHalfTurn} : range_at_corners(op, a, b);
    case Op::kEqual:
      return {0, a.high < b.low || b.high < a.low ? 0.0 : 1.0};
    default:
      return range_at_corners(op, a, b);
  }
}

double width_within(const Range& a, double low, double high) {
  return std::clamp(a.high, low, high) - std::clamp(a.low, low, high);
}

double relative_width(const Range& a, double least_size = 0) {
  return (a.high - a.low) / std::max(sizes_in(a).low, least_size);
}

// Sums and products have no scale of their own. Beyond kFlat an exponential is too small to matter.
double change_of(Op op, const Range& a, const Range& b, const Range& result) {
  constexpr double kFlat = 30;
  switch (op) {
    case Op::kSin:
    case Op::kCos:
    case Op::kTan:
    case Op::kSinh:
    case Op::kCosh:
      return a.high - a.low;
    case Op::kExp:
      return 0.5 * width_within(a, -kFlat, kEndless);
    case Op::kTanh:
      return width_within(a, -0.5 * kFlat, 0.5 * kFlat);
    case Op::kAtan:
      return relative_width(a, 1);
    case Op::kLog:
      return relative_width(a);
    case Op::kDivide:
      return is_nothing(a) ? 0 : relative_width(b);
    case Op::kPow:
      if (is_single(b) && b.low >= 0 && b.low <= 4) return 0;
      return 0.5 * width_within(range_at_corners(Op::kLog, sizes_in(result), {}), -kFlat, kEndless);
    default:
      return 0;
  }
}

void note_way(Op op, const Range& a, const Range& result, Variation& variation) {
  const bool is_choice = op == Op::kLess || op == Op::kLessEqual || op == Op::kEqual || op == Op::kFloor;
  if (!is_choice && op != Op::kAbs) return;
  const Range way = is_choice ? result : Range{a.low < 0 ? 1.0 : 0.0, a.high < 0 ? 1.0 : 0.0};
  variation.may_switch = variation.may_switch || std::abs(way.high - way.low) > 0;
  variation.ways = std::rotl(variation.ways * 0x9e3779b97f4a7c15 + std::bit_cast<std::uint64_t>(way.low), 23);
}

const std::vector<Range>& ranges_of_nodes(const Code& code, std::span<const Range> inputs) {
  thread_local std::vector<Range> ranges;
  ranges.resize(code.nodes.size());
  for (std::size_t id = 0; id < code.nodes.size(); ++id) {
    const Node& node = code.nodes[id];
    const auto [a, b, c] = node.operands;
    if (operand_count(node.op) > 0) {
      ranges[id] = range_of(node, ranges[a], ranges[b], ranges[c]);
    } else {
      ranges[id] = node.op == Op::kInput ? inputs[node.slot] : Range{node.value, node.value};
    }
  }
  return ranges;
}

}  // namespace

std::vector<Range> ranges_over(const Formula& formula, std::span<const Range> inputs) {
  const std::vector<Range>& ranges = ranges_of_nodes(formula.code(), inputs);
  std::vector<Range> outputs;
  outputs.reserve(formula.output_count());
  for (const NodeId output : formula.code().outputs) outputs.push_back(ranges[output]);
  return outputs;
}

Variation variation_over(const Formula& formula, std::span<const Range> inputs) {
  const Code& code = formula.code();
  const std::vector<Range>& ranges = ranges_of_nodes(code, inputs);
  thread_local std::vector<char> counts;
  counts.assign(code.nodes.size(), 0);
  for (const NodeId output : code.outputs) counts[output] = 1;
  Variation variation;
  for (std::size_t id = code.nodes.size(); id-- > 0;) {
    const Node& node = code.nodes[id];
    if (counts[id] == 0 || operand_count(node.op) == 0) continue;
    const auto [a, b, c] = node.operands;
    counts[a] = 1;
    if (node.op != Op::kSelect || !is_nothing(ranges[a])) counts[b] = 1;
    if (node.op == Op::kSelect && holds_zero(ranges[a])) counts[c] = 1;
    note_way(node.op, ranges[a], ranges[id], variation);
    if (is_single(ranges[a]) && is_single(ranges[b])) continue;
    variation.change = std::max(variation.change, change_of(node.op, ranges[a], ranges[b], ranges[id]));
  }
  return variation;
}

}  // namespace trundle::lang
