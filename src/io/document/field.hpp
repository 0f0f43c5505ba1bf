// Checked reading of a document. Every refusal names the file, the line and the key.
#pragma once

#include <initializer_list>
#include <optional>

#include "core/math/quaternion.hpp"
#include "core/units/dimension.hpp"
#include "io/document/document.hpp"

namespace trundle {

enum class Range { kAny, kNotNegative, kPositive, kZeroToOne };

class Table;

class Field {
 public:
  Field(const Node& node, std::string name, std::string key);

  /// The last part of the key.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] Origin origin() const { return {node_->where, key_}; }
  [[noreturn]] void refuse(std::string_view cause) const { origin().refuse(cause); }

  [[nodiscard]] bool is_table() const { return std::holds_alternative<Node::Table>(node_->value); }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<Node::List>(node_->value); }
  [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(node_->value); }

  /// In SI. A rate is in radians a second, and refuses Hz.
  [[nodiscard]] double number(Dimension dimension, Range range = Range::kAny) const;
  /// As `number`, but it may be infinite.
  [[nodiscard]] double bound(Dimension dimension) const;
  /// In SI, with Hz as 1/s: the formula that uses it says whether it counts turns or radians.
  [[nodiscard]] double constant(Dimension dimension) const;
  /// That of the unit with which a number is written.
  [[nodiscard]] Dimension dimension() const;
  /// In cycles a second.
  [[nodiscard]] double frequency() const;
  [[nodiscard]] std::uint64_t whole_number(std::uint64_t most) const;
  [[nodiscard]] Vec3 vector(Dimension dimension, Range range = Range::kAny) const;
  /// Scaled to length 1.
  [[nodiscard]] Vec3 direction() const;
  [[nodiscard]] Quaternion rotation() const;
  /// The metres in a unit of length that is given by name.
  [[nodiscard]] double length_unit() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] const std::string& text() const;
  /// The index of the word that the field holds.
  [[nodiscard]] std::size_t choice(const std::vector<std::string>& words,
                                   std::string_view what = "value") const;

  /// The items of a list; `count` of them, if that is given.
  [[nodiscard]] std::vector<Field> list(std::optional<std::size_t> count = {}) const;
  /// The entries of a table whose keys are the user's own names, in the order written.
  [[nodiscard]] std::vector<Field> entries() const;
  /// A table that may have only these keys.
  [[nodiscard]] Table table(const std::vector<std::string>& keys) const;

 private:
  friend class Table;
  [[nodiscard]] Field child(const std::string& name, const Node& node) const;
  [[nodiscard]] double checked(double value, Dimension dimension, Range range) const;
  template <class T>
  const T& as(std::string_view wanted) const;

  const Node* node_;
  std::string name_, key_;
};

class Table : public Field {
 public:
  explicit Table(Field field) : Field(std::move(field)) {}

  [[nodiscard]] std::optional<Field> find(const std::string& key) const;
  /// Refuses the table if it lacks the key.
  [[nodiscard]] Field get(const std::string& key) const;
  /// The entries of the table under `key`, if there is one.
  [[nodiscard]] std::vector<Field> entries_of(const std::string& key) const;

  [[nodiscard]] std::optional<double> number_if(const std::string& key, Dimension dimension,
                                                Range range = Range::kAny) const;
  [[nodiscard]] Vec3 vector_or(const std::string& key, Dimension dimension, const Vec3& otherwise = {}) const;
  [[nodiscard]] bool flag_or(const std::string& key, bool otherwise) const;

  /// Refuses any of `keys` that is there, for the given reason.
  void forbid(std::initializer_list<const char*> keys, std::string_view reason) const;
};

}  // namespace trundle
