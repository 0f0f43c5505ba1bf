#include "io/sdf/old_sdf.hpp"

#include <array>

#include "io/sdf/draft.hpp"

namespace trundle::sdf {
namespace {

struct Renaming {
  std::string_view parent, old_tag, tag;  // An empty parent stands for any.
};

constexpr auto kRenamings = std::to_array<Renaming>({{"heightmap", "origin", "pos"},
                                                     {"", "origin", "pose"},
                                                     {"", "filename", "uri"},
                                                     {"include", "model_name", "name"},
                                                     {"include", "model_pose", "pose"},
                                                     {"link", "damping", "velocity_decay"}});

std::string renamed(std::string_view parent, std::string_view tag) {
  for (const Renaming& row : kRenamings) {
    if (row.old_tag == tag && (row.parent.empty() || row.parent == parent)) return std::string(row.tag);
  }
  return std::string(tag);
}

// SDF 1.0 holds all values in attributes, as in <box size="1 1 1"/> and <origin pose="0 0 1 0 0 0"/>.
void translate_attributes(const Element& old, const std::string& tag, Draft& draft) {
  const bool is_value = tag == "pose" || tag == "gravity" || tag == "parent" || tag == "child";
  for (const auto& [name, value] : old.attributes()) {
    if (old.file().minor_version() > 0 || name == "name" || name == "type") {
      draft.set_attribute(name, value);
    } else if (is_value) {
      draft.set_text(value);
    } else {
      draft.add(renamed(tag, name), old, value);
    }
  }
}

void translate_children(const Element& old, Draft& draft) {
  for (const Element& child : old.children()) {
    if (child.tag() == "plugin") {
      draft.copy(child);
    } else if (old.tag() != "collision" || child.tag() != "mass") {  // Gazebo never used that.
      const std::string tag = renamed(old.tag(), child.tag());
      Draft twin = draft.add(tag, child, child.text());
      translate_attributes(child, tag, twin);
      translate_children(child, twin);
    }
  }
}

}  // namespace

void translate_old_sdf(File& file) {
  const Element old = file.root();
  Draft root(file);
  translate_children(old, root);
}

}  // namespace trundle::sdf
