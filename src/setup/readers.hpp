// The readers of a scene's tables, one source file each.
#pragma once

#include <map>
#include <tuple>

#include "io/document/field.hpp"
#include "io/formats/sphere_file.hpp"
#include "state/start.hpp"

namespace trundle {

class Peers;

World read_world(const Table& scene);
OutputPlan read_output(const Table& scene);

/// Reads [material] and [contact].
Materials read_materials(const Table& scene, const lang::Library& library);
/// The material that a table's `material` key names.
MaterialIndex material_of(const Table& table, const Materials& materials, MaterialIndex otherwise);

/// Finds the files that a scene names, and keeps a list of them.
class InputFiles {
 public:
  explicit InputFiles(const std::filesystem::path& scene_file);

  /// Refuses the field if there is no such file.
  std::filesystem::path resolve(const Field& field);
  [[nodiscard]] const std::vector<std::filesystem::path>& all() const { return files_; }

  /// Those read so far, by their file, submesh and scale.
  std::map<std::tuple<std::filesystem::path, std::string, std::array<double, 3>>, std::shared_ptr<const Mesh>>
      meshes_of_bodies;

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
};

/// The `shape` of a table, with that shape's keys.
Shape read_shape(const Table& table, const Model& model, InputFiles& files);

Surface read_surface(const Field& field, const Model& model, InputFiles& files);

/// What is kept from one [grains] table to the next.
struct GrainsRead {
  Peers* peers = nullptr;
  std::size_t count = 0;             ///< The peers' grains included.
  std::vector<std::uint32_t> lines;  ///< For each of the start's grains, that of its file on which it stands.
};

/// Appends to the start's grains.
GrainSet read_grains(const Field& field, Model& model, InputFiles& files, Start& start, GrainsRead& read);

}  // namespace trundle
