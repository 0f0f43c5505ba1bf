#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "language/source.hpp"
#include "language/type.hpp"

namespace trundle::lang {

// The tree that the parser makes. The checker then says what each name means, and lowering reads the result.

struct Builtin;
struct Function;

struct Expression {
  enum class Kind {
    kNumber,
    kName,  ///< The checker replaces it with kVariable, kComponent, kNumber or kCall.
    kVariable,
    kComponent,
    kCall,
    kNegate,
    kNot,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kPower,
    kLess,
    kLessEqual,
    kGreater,
    kGreaterEqual,
    kEqual,
    kNotEqual,
    kAnd,
    kOr,
    kChoose,  ///< a ? b : c
  };
  Kind kind = Kind::kNumber;
  Span span;
  Span name;  ///< The name or operator.
  std::vector<Expression> operands;
  std::size_t height = 1;

  std::array<double, 3> value{};  ///< Of a number; a scalar is there three times.
  Dimension dimension;            ///< Of a number.
  std::size_t index = 0;          ///< Of a variable or component.
  const Builtin* builtin = nullptr;
  const Function* law = nullptr;
};

struct Statement {
  enum class Kind { kLet, kAssign, kReturn, kIf, kBlock };
  Kind kind = Kind::kBlock;
  Span span;                          ///< The variable's name, or else the first token.
  Expression expression;              ///< The value or condition.
  std::vector<Statement> statements;  ///< Of a block, or the one or two branches of an if.
  std::optional<Type> declared;       ///< Of a local that states its type.
  std::size_t variable = 0;           ///< From the checker.
};

/// A law's parameter, a formula's input, or a field that an entry can see.
struct Parameter {
  std::string name;
  Type type;
  Span span;  ///< Empty for an input.
  bool is_writable = false;
};

/// A law, a constant of a file, an entry of a program, or a formula.
struct Function {
  enum class Role { kLaw, kConstant, kEntry, kFormula };
  Role role = Role::kLaw;
  Span name;
  std::string name_space;  ///< With its final dot, or empty.
  std::vector<Parameter> parameters;
  std::optional<Type> result;  ///< None for an entry; the checker infers that of a constant.
  Statement body;

  // From the checker.
  std::optional<double> known_value;  ///< Of a constant that can serve as an exponent.
  std::size_t variable_count = 0;     ///< Parameters, then locals.
  std::size_t size = 0, depth = 0;    ///< With calls inlined.

  std::string full_name() const { return name_space + std::string(name.text); }
};

struct Field {
  Span name;
  Type type;
  bool is_host = false;
};

/// A lattice, or a host struct, which has one value a field.
struct Object {
  Span name;
  bool is_lattice = false;
  std::vector<Field> fields;
};

/// One file or program text.
struct Module {
  std::shared_ptr<const Source> source;
  std::string name_space;  ///< With its final dot, or empty.
  std::vector<Function> laws;
  std::vector<Object> objects;
  std::vector<Function> entries;
};

}  // namespace trundle::lang
