#include "io/sdf/table_writer.hpp"

namespace trundle::sdf {

TableWriter::TableWriter(Node& root, std::vector<std::string> path, const Element& source)
    : root_(root), path_(std::move(path)), source_(source) {
  if (find(root, path_) != nullptr)
    source.refuse("two things would have the name " + quoted_text(path_.back()));
  assign(root, path_, {Node::Table{}, source.where()});
}

std::vector<std::string> TableWriter::path_to(const std::string& key) const {
  std::vector<std::string> path = path_;
  path.push_back(key);
  return path;
}

Node TableWriter::node_of(const Vec3& vector) {
  return {Node::List{node_of(vector.x), node_of(vector.y), node_of(vector.z)}};
}

Node TableWriter::node_of(const Quaternion& turn) {
  return {Node::List{node_of(turn.w), node_of(turn.v.x), node_of(turn.v.y), node_of(turn.v.z)}};
}

// In the shortest of the three forms that `inertia` takes.
Node TableWriter::node_of(const Matrix3& tensor) {
  if (tensor == diagonal(tensor.x.x)) return node_of(tensor.x.x);
  const Vec3 moments{tensor.x.x, tensor.y.y, tensor.z.z};
  if (tensor == diagonal(moments)) return node_of(moments);
  return {Node::List{node_of(tensor.x), node_of(tensor.y), node_of(tensor.z)}};
}

Node TableWriter::placed(Node node, const Location& where) {
  if (node.where.file.empty()) node.where = where;
  if (auto* list = std::get_if<Node::List>(&node.value)) {
    for (Node& item : *list) item = placed(std::move(item), where);
  }
  return node;
}

}  // namespace trundle::sdf
