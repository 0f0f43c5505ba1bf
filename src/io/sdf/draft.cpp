#include "io/sdf/draft.hpp"

#include <fmt/format.h>

namespace trundle::sdf {

Draft::Draft(File& file) : file_(&file), node_(file.translation_.append_child("sdf")) {
  file.sources_[node_] = file.xml_.document_element();
}

Draft Draft::add(const std::string& tag, const Element& source, const std::string& text) {
  constexpr int kDeepest = 128;
  if (depth_ == kDeepest) source.refuse(fmt::format("elements may nest at most {} deep", kDeepest));
  pugi::xml_node child = node_.append_child(tag.c_str());
  if (!text.empty()) child.text() = text.c_str();
  file_->sources_[child] = source.place_;
  return {file_, child, depth_ + 1};
}

Draft Draft::put(std::string_view path, const Element& source, const std::string& text) {
  const std::size_t slash = path.find('/');
  const std::string tag(path.substr(0, slash));
  const pugi::xml_node found = node_.child(tag.c_str());
  Draft child = found.empty() ? add(tag, source) : Draft(file_, found, depth_ + 1);
  if (slash != std::string_view::npos) return child.put(path.substr(slash + 1), source, text);
  if (!text.empty()) {
    child.set_text(text);
    file_->sources_[child.node_] = source.place_;
  }
  return child;
}

Draft& Draft::set_attribute(const std::string& name, const std::string& value) {
  node_.append_attribute(name.c_str()) = value.c_str();
  return *this;
}

void Draft::copy(const Element& source) {
  Draft twin = add(std::string(source.tag()), source, source.text());
  for (const auto& [name, value] : source.attributes()) twin.set_attribute(name, value);
  for (const Element& child : source.children()) twin.copy(child);
}

void Draft::merge(const Element& source) {
  for (const Element& child : source.children()) {
    if (node_.child(std::string(child.tag()).c_str()).empty()) {
      copy(child);
    } else {
      put(child.tag(), child, child.text()).merge(child);
    }
  }
}

}  // namespace trundle::sdf
