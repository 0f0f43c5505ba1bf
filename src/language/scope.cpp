#include "language/scope.hpp"

#include <fmt/format.h>

#include "core/suggest.hpp"
#include "core/units/unit.hpp"
#include "language/builtins.hpp"

namespace trundle::lang {

using Role = Function::Role;

std::size_t Scope::declare(std::string_view name, const Typed& variable) {
  if (!visible_.emplace(name, variables_.size()).second) {
    fail(variable.span, quoted_text(name) + " is already defined; choose another name");
  }
  variables_.push_back(variable);
  return variables_.size() - 1;
}

std::optional<std::size_t> Scope::find_variable(std::string_view name) const {
  auto found = visible_.find(name);
  if (found == visible_.end() && function_.role == Role::kEntry && name.starts_with(function_.name_space)) {
    found = visible_.find(name.substr(function_.name_space.size()));
  }
  return found == visible_.end() ? std::nullopt : std::optional(found->second);
}

const Function* Scope::find_law(std::string_view name) const {
  const Function* own = library_.find_law(function_.name_space + std::string(name));
  return own ? own : library_.find_law(name);
}

const Constant* Scope::find_constant(std::string_view name) const {
  return function_.role == Role::kFormula ? library_.find_constant(name) : nullptr;
}

void Scope::refuse_value(const Span& name) const {
  const std::string quoted = quoted_text(name.text);
  if (find_builtin(name.text) || find_law(name.text))
    fail(name, quoted + " is a function; give its arguments in brackets");
  refuse_if_misplaced(name);

  std::vector<std::string> known;
  known.reserve(visible_.size());
  for (const auto& [other, index] : visible_) known.emplace_back(other);
  for (const auto& [other, constant] : library_.constants()) {
    if (find_constant(other)) known.push_back(other);
  }
  known.emplace_back("pi");
  for (const std::string& other : law_names(Role::kConstant)) known.push_back(other);
  const std::string as_unit =
      find_unit(name.text)
          ? fmt::format(" (a word is a unit only straight after a number, as in '1 {}')", name.text)
          : "";
  fail(name, fmt::format("unknown name {}{}; {}", quoted, as_unit, suggestion(name.text, known)));
}

void Scope::refuse_function(const Span& name) const {
  refuse_if_misplaced(name);
  std::vector<std::string> known;
  for (const Builtin& builtin : builtins()) known.emplace_back(builtin.name);
  for (const std::string& other : law_names(Role::kLaw)) known.push_back(other);
  fail(name, fmt::format("unknown function {}; {}", quoted_text(name.text), suggestion(name.text, known)));
}

std::vector<std::string> Scope::law_names(Role role) const {
  std::vector<std::string> names;
  for (const auto& [name, law] : library_.laws()) {
    if (law->role == role)
      names.emplace_back(law->name_space == function_.name_space ? law->name.text : name);
  }
  return names;
}

// For a name that is right but for its namespace or its place in the file.
void Scope::refuse_if_misplaced(const Span& name) const {
  const std::string quoted = quoted_text(name.text);
  for (const Function& sibling : siblings_) {
    if (sibling.name.text != name.text && sibling.full_name() != name.text) continue;
    fail(name, quoted + " is not yet defined here: a law can use only what stands above it, never itself");
  }
  for (const auto& [full_name, law] : library_.laws()) {
    if (law->name.text == name.text)
      fail(name, fmt::format("{} needs its namespace; did you mean '{}'?", quoted, full_name));
  }
}

}  // namespace trundle::lang
