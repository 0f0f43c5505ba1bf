#include "language/library.hpp"

#include <fmt/format.h>

#include "language/builtins.hpp"
#include "language/checker.hpp"
#include "language/law_files.hpp"
#include "language/parser.hpp"

namespace trundle::lang {

Library::Library() {
  // Checking them takes as long as all the rest of setting up a ball, and a sweep sets up thousands.
  static const Library shipped = [this] {
    for (const LawFile& file : shipped_laws()) load_text(file.text, std::string(file.name));
    return *this;
  }();
  *this = shipped;
}

const Module& Library::load_file(const std::string& file, const Location& where) {
  return load_text(law_source(file, where), file);
}

const Module& Library::load_text(std::string_view text, const std::string& name) {
  auto source = file_source(text, name);
  for (const auto& module : modules_) {
    if (module->source->text == source->text) return *module;
  }
  return add(parse_module(std::move(source), ModuleKind::kLawFile));
}

const Module& Library::add(Module module) {
  const auto kept = std::make_shared<Module>(std::move(module));
  Library grown = *this;
  for (Function& law : kept->laws) {
    const std::string name = law.full_name();
    if (const Function* earlier = grown.find_law(name)) {
      const Location place = earlier->name.location();
      fail(law.name,
           fmt::format("{} is already defined at {}:{}", quoted_text(name), place.file, place.line));
    }
    if (find_builtin(name) || find_constant(name) || name == "pi") {
      fail(law.name,
           quoted_text(name) + " is already taken; choose another name or give the file a namespace");
    }
    check(law, grown, kept->laws);
    grown.laws_[name] = &law;
  }
  modules_.push_back(kept);
  laws_ = std::move(grown.laws_);
  return *kept;
}

void Library::define(const std::string& name, const Constant& constant, const Location& where) {
  if (!is_identifier(name)) {
    refuse(where, quoted_text(name) +
                      " cannot name a constant; use letters, digits and '_', and start with a letter");
  }
  if (name == "pi" || find_law(name) || !constants_.emplace(name, constant).second) {
    refuse(where, quoted_text(name) + " is already defined; give the constant another name");
  }
}

const Function* Library::find_law(std::string_view name) const {
  const auto found = laws_.find(name);
  return found == laws_.end() ? nullptr : found->second;
}

const Constant* Library::find_constant(std::string_view name) const {
  const auto found = constants_.find(name);
  return found == constants_.end() ? nullptr : &found->second;
}

}  // namespace trundle::lang
