#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/location.hpp"
#include "language/type.hpp"

namespace trundle::lang {

struct Function;
struct Module;

/// A value in SI that formulas may name.
struct Constant {
  Type type;
  std::array<double, 3> value{};  ///< A scalar is there three times.

  static Constant scalar(double value, Dimension dimension) {
    return {Type::scalar(dimension), {value, value, value}};
  }
  static Constant vector(const std::array<double, 3>& value, Dimension dimension) {
    return {Type::vector(dimension), value};
  }
};

/// The checked laws and the constants that formulas may use. Everything that adds to it throws InputError,
/// and then leaves it as it was.
class Library {
 public:
  template <class Item>
  using ByName = std::map<std::string, Item, std::less<>>;

  /// Starts with the shipped laws.
  Library();

  /// Loads a file as law_source finds it. `where` is the place that names the file.
  const Module& load_file(const std::string& file, const Location& where = {});
  /// A text that is already loaded is not loaded again. `name` is what messages call it.
  const Module& load_text(std::string_view text, const std::string& name);
  const Module& add(Module module);

  void define(const std::string& name, const Constant& constant, const Location& where = {});

  /// Null if there is none. A law's name includes its namespace.
  const Function* find_law(std::string_view name) const;
  const Constant* find_constant(std::string_view name) const;
  const ByName<const Function*>& laws() const { return laws_; }
  const ByName<Constant>& constants() const { return constants_; }

 private:
  std::vector<std::shared_ptr<const Module>> modules_;
  ByName<const Function*> laws_;
  ByName<Constant> constants_;
};

}  // namespace trundle::lang
