#pragma once

#include "core/math/matrix3.hpp"
#include "io/sdf/element.hpp"

namespace trundle::sdf {

/// Writes one table of a scene. Each key carries the line of the element that it came from.
class TableWriter {
 public:
  /// Makes the table at `path`. Refuses `source` if it is there already.
  TableWriter(Node& root, std::vector<std::string> path, const Element& source);
  /// Writes into a table that is an item of a list.
  TableWriter(Node& table, const Element& source) : root_(table), source_(source) {
    table.where = source.where();
  }

  /// For a number, a flag, text, a vector, a quaternion, a tensor or a list of nodes.
  template <class T>
  void set(const std::string& key, const T& value) {
    set(key, value, source_);
  }
  template <class T>
  void set(const std::string& key, const T& value, const Element& source) {
    assign(root_, path_to(key), placed(node_of(value), source.where()));
  }

  [[nodiscard]] TableWriter table(const std::string& key, const Element& source) {
    return {root_, path_to(key), source};
  }
  [[nodiscard]] std::vector<std::string> path_to(const std::string& key) const;

 private:
  static Node node_of(double number) { return {number + 0.0}; }  // The sum turns -0 into 0.
  static Node node_of(bool flag) { return {flag}; }
  static Node node_of(const char* text) { return {std::string(text)}; }
  static Node node_of(const std::string& text) { return {text}; }
  static Node node_of(const Node::List& list) { return {list}; }
  static Node node_of(const Vec3& vector);
  static Node node_of(const Quaternion& turn);
  static Node node_of(const Matrix3& tensor);
  static Node placed(Node node, const Location& where);

  Node& root_;
  std::vector<std::string> path_;
  Element source_;
};

}  // namespace trundle::sdf
