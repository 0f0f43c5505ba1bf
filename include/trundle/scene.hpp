#pragma once

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "trundle/errors.hpp"
#include "trundle/results.hpp"

namespace trundle {

struct Document;
namespace studies {
class Cases;
}
namespace view {
class Show;
}

class Value;

/// The keys of one table. A dotted key reaches into a table within it.
using Keys = std::vector<std::pair<std::string, Value>>;

/// The value of a scene key: a number in SI, text (a name, a formula, or a quantity such as "5 cm"), a flag
/// or a list.
class Value {
 public:
  using Content = std::variant<double, bool, std::string, std::vector<Value>, Keys>;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number) : content_(static_cast<double>(number)) {}
  Value(bool flag) : content_(flag) {}
  Value(std::string text) : content_(std::move(text)) {}
  Value(const char* text) : content_(std::string(text)) {}
  Value(std::vector<Value> list) : content_(std::move(list)) {}
  Value(std::initializer_list<Value> list) : content_(std::vector<Value>(list)) {}
  Value(const Vector& vector) : Value{vector[0], vector[1], vector[2]} {}

  /// A table as an item of a list, such as one of a body's `parts`.
  static Value table(Keys keys) {
    Value value(false);
    value.content_.emplace<Keys>(std::move(keys));
    return value;
  }

  [[nodiscard]] const Content& content() const { return content_; }

 private:
  Content content_;
};

/// What to simulate, with the tables and keys of a scene file. Nothing is checked until it is simulated.
class TRUNDLE_API Scene {
 public:
  Scene();
  Scene(const Scene& other);
  Scene& operator=(const Scene& other);
  ~Scene();

  /// Reads TOML, a Gazebo world or model in SDF, or URDF. Throws InputError, also for models that cannot be
  /// simulated, unless those are to be skipped with a warning.
  static Scene load(const std::filesystem::path& file, bool skip_unsupported = false);
  /// Throws InputError. Paths in a parsed or built scene start from the working folder.
  static Scene parse(std::string_view toml);

  /// `set("ball.cue.radius", "28 mm")`. Quote a part of the key that holds a dot or a space.
  Scene& set(std::string_view key, const Value& value);
  /// `add("ball.cue", {{"radius", "28 mm"}, {"position", {0, 0, 1}}})`.
  Scene& add(std::string_view table, const Keys& keys);
  /// `assign("world.duration=2")`, as `trundle run --set` does.
  Scene& assign(std::string_view assignment);

  /// What `trundle check` prints: the step, the pair table, defaults and warnings. Throws InputError.
  [[nodiscard]] std::string check() const;
  /// As a scene file, unchecked, with numbers that read back to the same bits. Paths stay as they were given.
  [[nodiscard]] std::string toml() const;
  /// What loading SDF dropped or changed. The warnings of a simulation start with these.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  friend class Simulation;
  friend class studies::Cases;
  friend class view::Show;
  std::unique_ptr<Document> document_;
};

}  // namespace trundle
