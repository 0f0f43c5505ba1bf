#pragma once

#include "io/document/document.hpp"
#include "trundle/scene.hpp"

namespace trundle::studies {

/// Nothing for a table, or a list that holds one.
std::optional<Value> to_value(const Node& node);

/// The place in a scene that a study changes. Its key may lead into a list, by x, y or z, or a number from 1.
class VariedKey {
 public:
  /// Refuses a key that would add something to the scene where it should change something. `is_list` says
  /// whether its values are lists.
  VariedKey(const Node& root, std::string key, bool is_list);

  [[nodiscard]] const std::string& key() const { return key_; }
  /// The scene's own value, if it gives one.
  [[nodiscard]] const std::optional<Value>& given() const { return given_; }
  /// Whether one is the other, or a part of it.
  [[nodiscard]] bool overlaps(const VariedKey& other) const;

  void set(Node& root, const Value& value) const;
  /// "KEY=VALUE" for --set, which takes only whole lists. `root` has the value already.
  [[nodiscard]] std::string assignment(const Node& root) const;

 private:
  std::string key_;
  std::vector<std::string> path_;  // An item of a list stands as its index from 0.
  std::optional<Value> given_;
};

}  // namespace trundle::studies
