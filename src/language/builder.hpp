#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "language/code.hpp"

namespace trundle::lang {

class Builder;

/// A node in the making, with operators so that the code that builds a formula reads like the formula.
struct Term {
  Builder* builder = nullptr;
  NodeId id = 0;

  std::optional<double> constant() const;
  /// A constant from the same builder.
  Term number(double value) const;
};

/// A vector's components, or a scalar three times over, so that one rule serves both.
using Value = std::array<Term, 3>;

enum class Precision { kBinary32, kBinary64 };

/// Makes Code, folding constants and sharing equal nodes as it goes. It never reorders arithmetic.
class Builder {
 public:
  explicit Builder(Precision precision) : precision_(precision) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Term constant(double value);
  Term input(std::size_t slot);
  Term apply(Op op, Term a, Term b, Term c);

  /// Adds all of `code`, and returns the term for each of its nodes.
  std::vector<Term> splice(const Code& code);

  /// Keeps only what `outputs` need.
  Code finish(const std::vector<Term>& outputs, std::size_t input_count) const;

  const Node& node(Term term) const { return nodes_[term.id]; }

 private:
  Term intern(const Node& node);
  std::optional<Term> shortcut(Op op, Term a, Term b, Term c);

  Precision precision_;
  std::vector<Node> nodes_;
  std::map<std::tuple<Op, std::array<NodeId, 3>, std::uint64_t, std::size_t>, NodeId> known_;
};

inline Term apply(Op op, Term a) { return a.builder->apply(op, a, a, a); }
inline Term apply(Op op, Term a, Term b) { return a.builder->apply(op, a, b, a); }
inline Term select(Term condition, Term a, Term b) { return a.builder->apply(Op::kSelect, condition, a, b); }

inline Term operator-(Term a) { return apply(Op::kNegate, a); }
inline Term operator+(Term a, Term b) { return apply(Op::kAdd, a, b); }
inline Term operator-(Term a, Term b) { return apply(Op::kSubtract, a, b); }
inline Term operator*(Term a, Term b) { return apply(Op::kMultiply, a, b); }
inline Term operator/(Term a, Term b) { return apply(Op::kDivide, a, b); }
inline Term less(Term a, Term b) { return apply(Op::kLess, a, b); }
inline Term is_zero(Term a) { return apply(Op::kEqual, a, a.number(0)); }
inline Term both(Term a, Term b) { return select(a, b, a.number(0)); }

}  // namespace trundle::lang
