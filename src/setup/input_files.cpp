#include <fmt/core.h>

#include "core/suggest.hpp"
#include "setup/readers.hpp"

namespace trundle {

InputFiles::InputFiles(const std::filesystem::path& scene_file) : folder_(scene_file.parent_path()) {
  if (!scene_file.empty()) files_.push_back(scene_file);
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
