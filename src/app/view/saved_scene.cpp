#include "app/view/saved_scene.hpp"

#include <fmt/format.h>

#include <set>

#include "app/view/scene_tables.hpp"
#include "io/document/toml_writer.hpp"

namespace trundle::view {
namespace {

// The browser chooses the folder, so paths that start from the scene's would lead nowhere.
class PathMender {
 public:
  PathMender(const Document& document, const Model& model)
      : folder_(document.file.parent_path()), read_(model.input_files.begin(), model.input_files.end()) {}

  void mend(Node& node, std::string_view key) {
    static const std::set<std::string_view> kFileKeys{"file", "image", "grid", "sieve", "laws"};
    if (auto* table = std::get_if<Node::Table>(&node.value)) {
      for (auto& [name, entry] : *table) mend(entry, name);
    } else if (auto* list = std::get_if<Node::List>(&node.value)) {
      for (Node& item : *list) mend(item, key);
    } else if (auto* text = std::get_if<std::string>(&node.value)) {
      if (!kFileKeys.contains(key) || !read_.contains(folder_ / *text)) return;
      // The file itself may be a link, whose name tells its format.
      const std::filesystem::path path = std::filesystem::absolute(folder_ / *text);
      *text = (std::filesystem::weakly_canonical(path.parent_path()) / path.filename()).string();
      names_.insert(path.filename().string());
    }
  }

  [[nodiscard]] const std::set<std::string>& names() const { return names_; }

 private:
  std::filesystem::path folder_;
  std::set<std::filesystem::path> read_;
  std::set<std::string> names_;
};

}  // namespace

page::Json saved_scene(const LiveRun& run) {
  Document document = run.document();
  page::Json notes = page::Json::array();
  PathMender paths(document, run.model());
  paths.mend(document.root, "");
  if (const std::set<std::string>& names = paths.names(); !names.empty()) {
    notes.push_back(
        fmt::format("It needs {}{}, named by full path, so on another machine the paths must be changed.",
                    *names.begin(), names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : ""));
  }
  // A live run needs no end, but `trundle run` does.
  if (const Node::Table& world = table_at(document.root, {"world"});
      !world.contains("duration") && !world.contains("until")) {
    assign(document.root, Path{"world", "duration"}, {std::string("10 s")});
    notes.push_back("The scene had no duration, so the file has one of 10 s.");
  }
  return {{"text", toml_text(document)}, {"notes", notes}};
}

}  // namespace trundle::view
