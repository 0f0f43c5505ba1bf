#pragma once

#include "io/sdf/element.hpp"

namespace trundle::sdf {

/// An element of the SDF into which a file is being translated. Each stands for one that the user wrote, its
/// `source`, and messages name that.
class Draft {
 public:
  /// The root, which from now on is the file's.
  explicit Draft(File& file);

  Draft add(const std::string& tag, const Element& source, const std::string& text = "");
  /// Sets the text under a path such as "dynamics/damping". What is missing on the way is added.
  Draft put(std::string_view path, const Element& source, const std::string& text = "");
  void set_text(const std::string& text) { node_.text() = text.c_str(); }
  Draft& set_attribute(const std::string& name, const std::string& value);

  /// Adds `source` with all that it holds.
  void copy(const Element& source);
  /// Puts all that `source` holds into this, in place of what is there under the same path.
  void merge(const Element& source);

 private:
  Draft(File* file, pugi::xml_node node, int depth) : file_(file), node_(node), depth_(depth) {}

  File* file_;
  pugi::xml_node node_;
  int depth_ = 0;
};

}  // namespace trundle::sdf
