#include "io/sdf/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "io/formats/text_file.hpp"

namespace trundle::sdf {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGroundPlane =
    "<sdf version='1.6'><model name='ground_plane'><static>true</static><link name='link'>"
    "<collision name='collision'><geometry><plane/></geometry>"
    "<surface><friction><ode><mu>100</mu><mu2>100</mu2></ode></friction></surface>"
    "</collision></link></model></sdf>";
constexpr const char* kSun = "<sdf version='1.6'><light name='sun'/></sdf>";

std::unique_ptr<File> parse_sdf(std::string text, const fs::path& path) {
  auto file = std::make_unique<File>(std::move(text), path);
  file->require_sdf();
  return file;
}

bool is_url(std::string_view uri) { return uri.starts_with("http://") || uri.starts_with("https://"); }

// The path to seek. Of a Fuel address that is the model's name, and what follows "/files/" in it.
std::string path_in(std::string uri) {
  while (uri.ends_with('/')) uri.pop_back();
  if (!is_url(uri)) return uri.find("://") == std::string::npos ? uri : uri.substr(uri.find("://") + 3);
  for (std::size_t at = 0; (at = uri.find("%20", at)) != std::string::npos;) uri.replace(at, 3, " ");
  constexpr std::string_view kModels = "/models/", kFiles = "/files/";
  const std::size_t models = uri.find(kModels);
  const std::string rest =
      uri.substr(models == std::string::npos ? uri.rfind('/') + 1 : models + kModels.size());
  const std::string name = rest.substr(0, rest.find('/'));
  const std::size_t files = rest.find(kFiles);
  return files == std::string::npos ? name : name + "/" + rest.substr(files + kFiles.size());
}

// In Gazebo's order.
std::vector<fs::path> folders_on_search_paths() {
  std::vector<fs::path> folders;
  if (const char* home = std::getenv("HOME")) folders.push_back(fs::path(home) / ".gazebo/models");
  for (const char* variable : {"GAZEBO_MODEL_PATH", "GZ_SIM_RESOURCE_PATH", "IGN_GAZEBO_RESOURCE_PATH"}) {
    const char* value = std::getenv(variable);
    std::istringstream list(value == nullptr ? "" : value);
    for (std::string folder; std::getline(list, folder, ':');) {
      if (!folder.empty()) folders.emplace_back(folder);
    }
  }
  return folders;
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

}  // namespace

Resources::Resources(std::string text, const fs::path& path)
    : main_(parse_sdf(std::move(text), path)),
      ground_plane_(parse_sdf(kGroundPlane, "model://ground_plane")),
      sun_(parse_sdf(kSun, "model://sun")),
      bytes_(main_->size()) {}

std::vector<fs::path> Resources::included() const {
  std::vector<fs::path> paths;
  paths.reserve(files_.size());
  for (const auto& [canonical, file] : files_) paths.push_back(file->path());
  return paths;
}

std::optional<fs::path> Resources::find(const Element& uri) const {
  const fs::path path = path_in(uri.text()), beside = uri.file().path().parent_path();
  if (path.empty()) return std::nullopt;
  std::vector<fs::path> folders{beside, main_->path().parent_path()};
  std::ranges::move(folders_on_search_paths(), std::back_inserter(folders));
  // From inside a model's folder, "model://" reaches that model and its neighbours.
  if (uri.text().starts_with("model://") && is_there(beside / "model.config"))
    folders.push_back(beside / "..");
  for (const fs::path& folder : folders) {
    if (is_there(folder / path)) return folder / path;
  }
  return std::nullopt;
}

const File* Resources::built_in(const Element& uri) const {
  if (!uri.text().starts_with("model://") && !is_url(uri.text())) return nullptr;
  const std::string name = path_in(uri.text());
  if (name == "ground_plane" || name == "Ground Plane" || name == "ground plane") return ground_plane_.get();
  return name == "sun" || name == "Sun" ? sun_.get() : nullptr;
}

const File* Resources::include(const Element& uri) {
  const std::optional<fs::path> path = find(uri);
  if (!path) return built_in(uri);
  File& file = load(fs::is_directory(*path) ? model_file_in(*path) : *path);
  file.require_sdf();
  bytes_ += file.size();
  if (bytes_ > kMostBytes)
    uri.refuse(fmt::format("a world with all that it includes may have at most {} MiB", kMostBytes >> 20));
  return &file;
}

File& Resources::load(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  std::unique_ptr<File>& file = files_[error ? path : canonical];
  if (!file) file = std::make_unique<File>(read_text_file(path, kMostBytes), path);
  return *file;
}

// model.config lists a file for each version of SDF.
fs::path Resources::model_file_in(const fs::path& folder) {
  std::string name = "model.sdf";
  if (!is_there(folder / "model.config")) return folder / name;
  int newest = -1;
  for (const Element& choice : load(folder / "model.config").root().children("sdf")) {
    const int version = known_minor_version(choice.attribute("version")).value_or(0);
    if (version > newest) name = choice.text();
    newest = std::max(newest, version);
  }
  return folder / name;
}

std::string not_found(const Element& uri) {
  return fmt::format(
      "there is no {} beside the file, in ~/.gazebo/models, on GAZEBO_MODEL_PATH or on "
      "GZ_SIM_RESOURCE_PATH{}",
      quoted_text(path_in(uri.text())), is_url(uri.text()) ? ", and nothing is downloaded" : "");
}

}  // namespace trundle::sdf
