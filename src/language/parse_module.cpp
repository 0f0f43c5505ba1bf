#include <fmt/format.h>

#include <map>

#include "core/suggest.hpp"
#include "language/limits.hpp"
#include "language/parser.hpp"

namespace trundle::lang {
namespace {

class ModuleParser {
 public:
  ModuleParser(std::shared_ptr<const Source> source, ModuleKind kind)
      : tokens_(*source), kind_(kind), module_{std::move(source)} {}

  Module run() {
    if (tokens_.accept("namespace")) {
      if (!tokens_.at(Token::Kind::kName)) tokens_.fail_expecting("the namespace's name");
      module_.name_space = std::string(tokens_.next().span.text) + ".";
      tokens_.expect(";");
    }
    while (!tokens_.at(Token::Kind::kEnd)) declaration();
    return std::move(module_);
  }

 private:
  void declaration() {
    const Span first = tokens_.peek().span;
    if (at_type(tokens_)) return law();
    if (tokens_.accept("let")) return constant();
    if (first.text.ends_with(".version")) return version_line();
    if (kind_ == ModuleKind::kLawFile && at_program_keyword()) {
      fail(first, fmt::format("'{}' belongs in a lattice program, not in a law file", first.text));
    }
    if (tokens_.accept("struct")) return named_struct();
    if (tokens_.accept("host")) return host_struct();
    if (tokens_.accept("lattice")) return lattice();
    if (tokens_.accept("void")) return entry();
    if (tokens_.at("namespace")) fail(first, "a file has one namespace line, before everything else");
    fail(first,
         fmt::format("a declaration that starts with {} is not covered; those covered are functions that "
                     "return float, float3 or bool, let, a version line, and in a program struct, "
                     "host struct, lattice and void functions",
                     quoted_text(first.text)));
  }

  bool at_program_keyword() const {
    return tokens_.at("struct") || tokens_.at("host") || tokens_.at("lattice") || tokens_.at("void");
  }

  void law() {
    const Type result = parse_type(tokens_);
    Function law{Function::Role::kLaw, tokens_.expect_new_name(), module_.name_space, {}, result};
    if (!tokens_.accept("(")) tokens_.fail_expecting("'(' (a constant is declared with let)");
    while (!tokens_.accept(")")) {
      if (!law.parameters.empty() && !tokens_.accept(",")) tokens_.fail_expecting("',' or ')'");
      const Type type = parse_type(tokens_);
      const Span name = tokens_.expect_new_name();
      law.parameters.push_back({std::string(name.text), type, name});
    }
    law.body = parse_block(tokens_);
    module_.laws.push_back(std::move(law));
  }

  void constant() {
    Function constant{Function::Role::kConstant, tokens_.expect_new_name(), module_.name_space};
    tokens_.expect("=");
    constant.body = {Statement::Kind::kReturn, constant.name, parse_expression(tokens_)};
    tokens_.expect(";");
    module_.laws.push_back(std::move(constant));
  }

  // ANY.version NAME = { { number = 1 } };
  void version_line() {
    tokens_.next();
    tokens_.expect_new_name();
    for (const char* text : {"=", "{", "{", "number", "="}) tokens_.expect(text);
    if (!tokens_.accept("1")) tokens_.fail_expecting("version 1 (no other is covered)");
    for (const char* text : {"}", "}", ";"}) tokens_.expect(text);
  }

  std::vector<Field> fields(bool all_host) {
    std::vector<Field> result;
    tokens_.expect("{");
    while (!tokens_.accept("}")) {
      const bool is_host = tokens_.accept("host") || all_host;
      if (tokens_.at("bool")) fail(tokens_.peek().span, "a 'bool' field is not covered; use float");
      const Type type = parse_type(tokens_);
      result.push_back({tokens_.expect_new_name(), type, is_host});
      tokens_.expect(";");
    }
    return result;
  }

  void named_struct() {
    const Span name = tokens_.expect_new_name();
    if (!structs_.emplace(name.text, fields(false)).second) {
      fail(name, fmt::format("there is already a struct {}", quoted_text(name.text)));
    }
    tokens_.expect(";");
  }

  void host_struct() {
    tokens_.expect("struct");
    std::vector<Field> members = fields(true);
    add_object({tokens_.expect_new_name(), false, std::move(members)});
  }

  // lattice<STRUCT, 1> NAME(spacing = LENGTH, boundary = wall);
  void lattice() {
    tokens_.expect("<");
    const std::vector<Field>& members = struct_named(tokens_.next().span);
    tokens_.expect(",");
    if (!tokens_.accept("1")) tokens_.fail_expecting("1 (only lattices of one dimension are covered)");
    tokens_.expect(">");
    const Span name = tokens_.expect_new_name();
    tokens_.expect("(");
    for (bool is_first = true; !tokens_.accept(")"); is_first = false) {
      if (!is_first) tokens_.expect(",");
      lattice_option();
    }
    add_object({name, true, members});
  }

  // No site can read another, so neither option can change a result; they are checked and not kept.
  void lattice_option() {
    if (tokens_.accept("spacing")) {
      tokens_.expect("=");
      const Quantity spacing = tokens_.peek().quantity;
      if (!tokens_.at(Token::Kind::kNumber) || spacing.dimension != dim::kLength || spacing.value <= 0) {
        tokens_.fail_expecting("a positive length, such as '1 m'");
      }
      tokens_.next();
    } else if (tokens_.accept("boundary")) {
      tokens_.expect("=");
      if (!tokens_.accept("wall")) tokens_.fail_expecting("'wall' (no other boundary is covered)");
    } else {
      tokens_.fail_expecting("'spacing' or 'boundary' (no other option is covered)");
    }
  }

  const std::vector<Field>& struct_named(const Span& name) const {
    if (const auto found = structs_.find(name.text); found != structs_.end()) return found->second;
    std::vector<std::string> known;
    known.reserve(structs_.size());
    for (const auto& [other, members] : structs_) known.emplace_back(other);
    fail(name, fmt::format("unknown struct {}; {}", quoted_text(name.text), suggestion(name.text, known)));
  }

  void add_object(Object object) {
    tokens_.expect(";");
    if (object.fields.empty()) fail(object.name, "this has no fields");
    field_count_ += object.fields.size();
    if (field_count_ > kMostFields)
      fail(object.name, fmt::format("a program has at most {} fields", kMostFields));
    for (const Object& other : module_.objects) {
      if (other.name.text == object.name.text) fail(object.name, "this name is already taken");
    }
    module_.objects.push_back(std::move(object));
  }

  void entry() {
    Function entry{Function::Role::kEntry, tokens_.expect_new_name(), module_.name_space};
    if (module_.entries.size() == kMostEntries) {
      fail(entry.name, fmt::format("a program has at most {} void functions", kMostEntries));
    }
    tokens_.expect("(");
    if (!tokens_.accept(")")) tokens_.fail_expecting("')' (parameters of a void function are not covered)");
    entry.body = parse_block(tokens_);
    module_.entries.push_back(std::move(entry));
  }

  TokenStream tokens_;
  ModuleKind kind_;
  Module module_;
  std::map<std::string_view, std::vector<Field>> structs_;
  std::size_t field_count_ = 0;
};

}  // namespace

Module parse_module(std::shared_ptr<const Source> source, ModuleKind kind) {
  return ModuleParser(std::move(source), kind).run();
}

}  // namespace trundle::lang
