// The readers of a scene's tables, one source file each.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <tuple>

#include "io/document/field.hpp"
#include "io/formats/sphere_file.hpp"
#include "state/start.hpp"

namespace trundle {

class Peers;
class SharedInputs;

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
  /// `shared` may be null. The document must outlive this.
  InputFiles(const Document& document, SharedInputs* shared);

  /// Refuses the field if there is no such file.
  std::filesystem::path resolve(const Field& field);
  /// Enters a file that another file names.
  void add(const std::filesystem::path& path) { files_.push_back(path); }
  [[nodiscard]] const std::vector<std::filesystem::path>& all() const { return files_; }

  /// Those read so far, by their file, submesh and scale.
  std::map<std::tuple<std::filesystem::path, std::string, std::array<double, 3>>, std::shared_ptr<const Mesh>>
      meshes_of_bodies;

  /// What `make()` returns, or what it returned to another case of a study in which these keys of the table,
  /// the constants that a `height` names and `detail` were the same.
  template <class Make>
  auto shared(const Table& table, const std::vector<std::string>& keys, const Make& make,
              const std::string& detail = "") {
    if (shared_ == nullptr) return make();
    return std::any_cast<decltype(make())>(
        find_shared(table, keys, detail, typeid(make()).name(), [&] { return std::any(make()); }));
  }

 private:
  std::any find_shared(const Table& table, const std::vector<std::string>& keys, const std::string& detail,
                       const char* type, const std::function<std::any()>& make);

  const Node* root_ = nullptr;
  SharedInputs* shared_ = nullptr;
  std::map<std::string, std::size_t> visits_;  // The parts of a body all have its key.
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
