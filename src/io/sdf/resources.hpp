#pragma once

#include <map>
#include <memory>

#include "io/sdf/report.hpp"

namespace trundle::sdf {

/// For a world with all that it includes, each inclusion counted.
inline constexpr std::size_t kMostBytes = std::size_t{64} << 20;

/// Finds and owns the files of one import. It looks on the disk only.
class Resources {
 public:
  Resources(std::string text, const std::filesystem::path& path, Report& report);

  [[nodiscard]] const File& main() const { return *main_; }
  [[nodiscard]] const File& ground_plane() const { return *ground_plane_; }
  /// All files that were read besides the main one.
  [[nodiscard]] std::vector<std::filesystem::path> included() const;

  /// The file or folder that a <uri> names.
  [[nodiscard]] std::optional<std::filesystem::path> find(const Element& uri) const;
  /// The SDF or URDF file for the <uri> of an include, or null if there is none. The user's own wins over a
  /// built-in one.
  const File* include(const Element& uri);

  /// The corners of a mesh's triangles, or of those of one `submesh` in it.
  const std::vector<Vec3>& corners(const std::filesystem::path& mesh, const std::string& submesh);

 private:
  [[nodiscard]] const File* built_in(const Element& uri) const;
  File& load(const std::filesystem::path& path);
  std::filesystem::path model_file_in(const std::filesystem::path& folder);

  Report& report_;
  std::unique_ptr<File> main_, ground_plane_, sun_;
  std::map<std::filesystem::path, std::unique_ptr<File>> files_;  // By canonical path.
  std::map<std::pair<std::filesystem::path, std::string>, std::vector<Vec3>> corners_;
  std::size_t bytes_;
};

/// Says that a <uri> was not found, and where it was sought.
std::string not_found(const Element& uri);

}  // namespace trundle::sdf
