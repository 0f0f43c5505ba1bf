#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "language/library.hpp"
#include "language/type_rules.hpp"

namespace trundle::lang {

/// What names mean at one point of a function, and what to say of those that mean nothing.
class Scope {
 public:
  Scope(const Function& function, const Library& library, const std::vector<Function>& siblings)
      : function_(function), library_(library), siblings_(siblings) {}

  /// Returns the variable's index. One name cannot hide another.
  std::size_t declare(std::string_view name, const Typed& variable);
  void forget(std::string_view name) { visible_.erase(name); }
  const std::vector<Typed>& variables() const { return variables_; }

  std::optional<std::size_t> find_variable(std::string_view name) const;
  /// Looks in the function's own namespace first.
  const Function* find_law(std::string_view name) const;
  /// Only formulas see the library's constants, so that a law means the same in every scene.
  const Constant* find_constant(std::string_view name) const;

  [[noreturn]] void refuse_value(const Span& name) const;
  [[noreturn]] void refuse_function(const Span& name) const;

 private:
  std::vector<std::string> law_names(Function::Role role) const;
  void refuse_if_misplaced(const Span& name) const;

  const Function& function_;
  const Library& library_;
  const std::vector<Function>& siblings_;
  std::vector<Typed> variables_;
  std::map<std::string_view, std::size_t> visible_;
};

}  // namespace trundle::lang
