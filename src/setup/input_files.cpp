#include <fmt/format.h>

#include "core/suggest.hpp"
#include "io/document/toml_writer.hpp"
#include "setup/readers.hpp"
#include "setup/shared_inputs.hpp"

namespace trundle {
namespace {

// What a formula in `text` may draw on: the constants that it names, or with law files, all of them.
std::string constants_for(const std::string& text, const Node& root) {
  const Table scene(Field(root, "", ""));
  const std::optional<Field> world = scene.find("world"), constants = scene.find("constants");
  const std::optional<Field> laws = world ? Table(*world).find("laws") : std::nullopt;
  std::vector<Field> known = constants ? constants->entries() : std::vector<Field>();
  if (const auto gravity = world ? Table(*world).find("gravity") : std::nullopt) known.push_back(*gravity);
  std::string used = laws ? toml_value(laws->node()) : "";
  for (const Field& constant : known) {
    if (laws || text.find(constant.name()) != std::string::npos)
      used += fmt::format("{}={}\n", constant.name(), toml_value(constant.node()));
  }
  return used;
}

}  // namespace

InputFiles::InputFiles(const std::filesystem::path& scene_file) : folder_(scene_file.parent_path()) {
  if (!scene_file.empty()) files_.push_back(scene_file);
}

InputFiles::InputFiles(const Document& document, SharedInputs* shared) : InputFiles(document.file) {
  root_ = &document.root;
  shared_ = shared;
}

std::any InputFiles::find_shared(const Table& table, const std::vector<std::string>& keys,
                                 const std::string& detail, const char* type,
                                 const std::function<std::any()>& make) {
  std::string recipe = detail;
  for (const std::string& key : keys) {
    const std::optional<Field> field = table.find(key);
    if (!field) continue;
    const std::string text = toml_value(field->node());
    recipe += fmt::format("{}={}\n", key, text);
    if (key == "height") recipe += constants_for(text, *root_);
  }
  std::string place = table.origin().key + type;
  place += std::to_string(visits_[place]++);
  const auto before = static_cast<std::ptrdiff_t>(files_.size());
  const SharedInputs::Input input = shared_->find(place, recipe, [&] {
    std::any value = make();
    return SharedInputs::Input{std::move(value), {files_.begin() + before, files_.end()}};
  });
  files_.resize(before);
  files_.insert(files_.end(), input.files.begin(), input.files.end());
  return input.value;
}

std::filesystem::path InputFiles::resolve(const Field& field) {
  std::filesystem::path path = folder_ / field.text();
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    field.refuse(fmt::format("{} is a folder, not a file", path.string()));
  if (!std::filesystem::exists(path, error)) {
    std::vector<std::string> beside;
    for (const auto& entry :
         std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", error)) {
      beside.push_back(entry.path().filename().string());
    }
    const std::string nearest = nearest_word(path.filename().string(), beside);
    field.refuse(fmt::format(
        "there is no file {}; {}", path.string(),
        nearest.empty() ? "paths start from the scene's folder" : "did you mean '" + nearest + "'?"));
  }
  files_.push_back(path);
  return path;
}

}  // namespace trundle
