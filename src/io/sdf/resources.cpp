#include "io/sdf/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "io/formats/mesh_file.hpp"
#include "io/formats/text_file.hpp"
#include "io/formats/uri.hpp"
#include "io/sdf/old_sdf.hpp"
#include "io/sdf/urdf.hpp"

namespace trundle::sdf {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGroundPlane =
    "<sdf version='1.6'><model name='ground_plane'><static>true</static><link name='link'>"
    "<collision name='collision'><geometry><plane/></geometry>"
    "<surface><friction><ode><mu>100</mu><mu2>100</mu2></ode></friction></surface>"
    "</collision></link></model></sdf>";
constexpr const char* kSun = "<sdf version='1.6'><light name='sun'/></sdf>";

// Whatever a file is written in, what follows sees SDF 1.4 or later.
void make_sdf(File& file, Report& report) {
  if (file.minor_version() >= 0) return;
  const Element root = file.root();
  if (root.tag() == "robot") {
    file.set_minor_version(kNewestMinorVersion);
    return translate_urdf(file, report);
  }
  if (root.tag() != "sdf" && root.tag() != "gazebo")
    root.refuse("this is neither SDF, whose root element is <sdf>, nor URDF, whose root is <robot>");
  const std::string version = root.attribute("version");
  const std::optional<int> minor = known_minor_version(version);
  if (!minor) {
    root.refuse(fmt::format("the version must be 1.0 to 1.{}, but is {}", kNewestMinorVersion,
                            version.empty() ? "missing" : quoted_text(version)));
  }
  file.set_minor_version(*minor);
  if (*minor < 4) translate_old_sdf(file);
}

std::unique_ptr<File> parse_sdf(std::string text, const fs::path& path, Report& report) {
  auto file = std::make_unique<File>(std::move(text), path);
  make_sdf(*file, report);
  return file;
}

bool is_url(std::string_view uri) { return uri.starts_with("http://") || uri.starts_with("https://"); }

// The path to seek. Of a Fuel address that is the model's name, and what follows "/files/" in it.
std::string path_in(std::string uri) {
  while (uri.ends_with('/')) uri.pop_back();
  if (!is_url(uri)) return uri.find("://") == std::string::npos ? uri : uri.substr(uri.find("://") + 3);
  uri = percent_decoded(uri);
  constexpr std::string_view kModels = "/models/", kFiles = "/files/";
  const std::size_t models = uri.find(kModels);
  const std::string rest =
      uri.substr(models == std::string::npos ? uri.rfind('/') + 1 : models + kModels.size());
  const std::string name = rest.substr(0, rest.find('/'));
  const std::size_t files = rest.find(kFiles);
  return files == std::string::npos ? name : name + "/" + rest.substr(files + kFiles.size());
}

void add_search_path(const char* variable, const char* ending, std::vector<fs::path>& folders) {
  const char* value = std::getenv(variable);
  std::istringstream list(value == nullptr ? "" : value);
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.push_back(fs::path(folder) / ending);
  }
}

// In Gazebo's order.
void add_gazebo_folders(std::vector<fs::path>& folders) {
  if (const char* home = std::getenv("HOME")) folders.push_back(fs::path(home) / ".gazebo/models");
  for (const char* variable : {"GAZEBO_MODEL_PATH", "GZ_SIM_RESOURCE_PATH", "IGN_GAZEBO_RESOURCE_PATH"})
    add_search_path(variable, "", folders);
}

// A package is a folder of that name, which the file is usually in.
void add_package_folders(const fs::path& beside, std::vector<fs::path>& folders) {
  for (fs::path folder = fs::absolute(beside / ".").lexically_normal().parent_path();
       folder.has_relative_path();)
    folders.push_back(folder = folder.parent_path());
  add_search_path("ROS_PACKAGE_PATH", "", folders);
  add_search_path("AMENT_PREFIX_PATH", "share", folders);
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

}  // namespace

Resources::Resources(std::string text, const fs::path& path, Report& report)
    : report_(report),
      main_(parse_sdf(std::move(text), path, report)),
      ground_plane_(parse_sdf(kGroundPlane, "model://ground_plane", report)),
      sun_(parse_sdf(kSun, "model://sun", report)),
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
  const bool in_package = uri.text().starts_with("package://"), in_model = uri.text().starts_with("model://");
  if (in_package) add_package_folders(beside, folders);
  add_gazebo_folders(folders);
  if (in_model) folders.insert(folders.end(), {beside / "..", beside / "../models"});
  for (const fs::path& folder : folders) {
    if (is_there(folder / path)) return folder / path;
  }
  // The folder of a model or a package loses its name when it is downloaded or copied.
  const fs::path within = path.lexically_relative(*path.begin());
  const bool is_own =
      in_package || (in_model && *path.begin() == uri.file().root()["model"].attribute("name"));
  for (const fs::path& folder : {beside, beside / ".."}) {
    if (is_own && within != "." && is_there(folder / within)) return folder / within;
  }
  return std::nullopt;
}

const std::vector<Vec3>& Resources::corners(const fs::path& mesh, const std::string& submesh) {
  std::vector<Vec3>& corners = corners_[{mesh, submesh}];
  if (!corners.empty()) return corners;
  for (const auto& triangle : read_mesh_file(mesh, submesh))
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  return corners;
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
  make_sdf(file, report_);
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
  if (uri.text().starts_with("package://")) {
    return fmt::format("there is no {} beside or above the file, on ROS_PACKAGE_PATH or on AMENT_PREFIX_PATH",
                       quoted_text(path_in(uri.text())));
  }
  return fmt::format(
      "there is no {} beside the file, in ~/.gazebo/models, on GAZEBO_MODEL_PATH or on "
      "GZ_SIM_RESOURCE_PATH{}",
      quoted_text(path_in(uri.text())), is_url(uri.text()) ? ", and nothing is downloaded" : "");
}

}  // namespace trundle::sdf
