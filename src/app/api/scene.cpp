#include "trundle/scene.hpp"

#include "app/api/values.hpp"
#include "core/overloaded.hpp"
#include "io/document/toml_reader.hpp"
#include "io/document/toml_writer.hpp"
#include "io/formats/text_file.hpp"
#include "io/sdf/import.hpp"
#include "setup/describe.hpp"
#include "setup/setup.hpp"

namespace trundle {

Node to_node(const Value& value) {
  return std::visit(Overloaded{[](const std::vector<Value>& items) {
                                 Node::List list;
                                 for (const Value& item : items) list.push_back(to_node(item));
                                 return Node{std::move(list)};
                               },
                               [](const Keys& keys) { return to_node(keys); },
                               [](const auto& plain) { return Node{plain}; }},
                    value.content());
}

Node to_node(const Keys& keys) {
  Node table;
  for (const auto& [key, value] : keys) assign(table, split_key(key), to_node(value));
  return table;
}

Scene::Scene() : document_(std::make_unique<Document>()) {}
Scene::Scene(const Scene& other) : document_(std::make_unique<Document>(*other.document_)) {}
Scene::~Scene() = default;

Scene& Scene::operator=(const Scene& other) {
  if (this != &other) *document_ = *other.document_;
  return *this;
}

Scene Scene::load(const std::filesystem::path& file, bool skip_unsupported) {
  constexpr std::size_t kLargestScene = std::size_t{64} << 20;
  std::string text = read_text_file(file, kLargestScene);
  Scene scene;
  *scene.document_ = sdf::is_sdf(text, file) ? sdf::import_scene(std::move(text), file, skip_unsupported)
                                             : Document{parse_toml(text, file.string()), file};
  return scene;
}

Scene Scene::parse(std::string_view toml) {
  Scene scene;
  scene.document_->root = parse_toml(toml, "scene");
  return scene;
}

Scene& Scene::set(std::string_view key, const Value& value) {
  trundle::assign(document_->root, split_key(key), to_node(value));
  return *this;
}

Scene& Scene::add(std::string_view table, const Keys& keys) {
  trundle::assign(document_->root, split_key(table), to_node(keys));
  return *this;
}

Scene& Scene::assign(std::string_view assignment) {
  trundle::assign(document_->root, {}, parse_assignment(assignment));
  return *this;
}

std::string Scene::check() const { return describe_setup(read_setup(*document_)); }

std::string Scene::toml() const { return toml_text(*document_); }

std::vector<std::string> Scene::warnings() const { return standing_warnings(*document_); }

}  // namespace trundle
