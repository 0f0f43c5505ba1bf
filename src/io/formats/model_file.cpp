#include "io/formats/model_file.hpp"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>

#include "core/location.hpp"
#include "core/math/matrix3.hpp"
#include "core/suggest.hpp"
#include "io/formats/assimp_files.hpp"
#include "io/formats/cells.hpp"
#include "io/formats/ply_check.hpp"
#include "io/formats/text_file.hpp"

namespace trundle {
namespace {

using ImportedScene = std::unique_ptr<const aiScene, decltype(&aiReleaseImport)>;

// What Assimp is to read in place of the file, if anything. It knows no byte-order marks.
std::string content_for_assimp(const std::filesystem::path& path, bool is_ply) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 31;
  InputFile file(path);
  if (file.size() > kMostBytes) refuse({file.name()}, "the file is larger than the limit of 2 GiB");
  std::string content(is_ply ? file.size() : 4, '\0');
  file.read(content);
  if (starts_with_byte_order_mark(content)) {
    content = read_text_file(path, kMostBytes);
  } else if (!is_ply) {
    content.clear();
  }
  if (is_ply) check_ply_is_whole(content, file.name());
  return content;
}

bool has_polygons(const aiMesh* mesh) {
  return std::any_of(mesh->mFaces, mesh->mFaces + mesh->mNumFaces,
                     [](const aiFace& face) { return face.mNumIndices > 3; });
}

// Assimp is loaded only when a file needs it, since that takes longer than all of a small run.
ImportedScene import_scene(const std::string& file, AssimpFiles& files) {
  static std::mutex mutex;  // Its last error is global.
  const std::lock_guard lock(mutex);
  void* library = dlopen(ASSIMP_SONAME, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    refuse({file}, fmt::format("reading this file needs the library Assimp: {}", dlerror()));
#define TRUNDLE_FROM_ASSIMP(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))
  const std::unique_ptr<aiPropertyStore, decltype(&aiReleasePropertyStore)> options(
      TRUNDLE_FROM_ASSIMP(aiCreatePropertyStore)(), TRUNDLE_FROM_ASSIMP(aiReleasePropertyStore));
  for (const char* option : {AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION,
                             AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, AI_CONFIG_IMPORT_NO_SKELETON_MESHES})
    TRUNDLE_FROM_ASSIMP(aiSetImportPropertyInteger)(options.get(), option, 1);
  const aiScene* read = TRUNDLE_FROM_ASSIMP(aiImportFileExWithProperties)(
      file.c_str(), aiProcess_ValidateDataStructure, files.callbacks(), options.get());
  if (read != nullptr && std::any_of(read->mMeshes, read->mMeshes + read->mNumMeshes, has_polygons))
    read = TRUNDLE_FROM_ASSIMP(aiApplyPostProcessing)(read, aiProcess_Triangulate);
  ImportedScene scene(read, TRUNDLE_FROM_ASSIMP(aiReleaseImport));
  if (!scene) {
    refuse({file}, fmt::format("the file cannot be read; is it cut off or damaged? Assimp says: {}",
                               TRUNDLE_FROM_ASSIMP(aiGetErrorString)()));
  }
#undef TRUNDLE_FROM_ASSIMP
  return scene;
}

// A node of the scene, with what takes its own frame to the file's.
struct PlacedNode {
  const aiNode* node;
  Matrix3 matrix;
  Vec3 shift;
  bool is_wanted;

  [[nodiscard]] PlacedNode child(const aiNode* own, const std::string& submesh) const {
    const aiMatrix4x4& m = own->mTransformation;
    return {own, matrix * Matrix3{{m.a1, m.a2, m.a3}, {m.b1, m.b2, m.b3}, {m.c1, m.c2, m.c3}},
            shift + matrix * Vec3{m.a4, m.b4, m.c4}, is_wanted || submesh == own->mName.C_Str()};
  }

  void add_triangles(const aiMesh& mesh, std::vector<std::array<Vec3, 3>>& triangles) const {
    for (unsigned k = 0; k < mesh.mNumFaces; ++k) {
      if (mesh.mFaces[k].mNumIndices != 3) continue;
      std::array<Vec3, 3>& triangle = triangles.emplace_back();
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const aiVector3D& vertex = mesh.mVertices[mesh.mFaces[k].mIndices[corner]];
        triangle[corner] = shift + matrix * Vec3{vertex.x, vertex.y, vertex.z};
      }
    }
  }
};

}  // namespace

std::vector<std::array<Vec3, 3>> read_model_file(const std::filesystem::path& path,
                                                 std::size_t most_triangles, const std::string& submesh,
                                                 std::vector<std::filesystem::path>* companions) {
  const std::string file = path.string();
  AssimpFiles files(file, content_for_assimp(path, lower_case(path.extension().string()) == ".ply"));
  const ImportedScene scene = import_scene(file, files);
  if (companions != nullptr)
    companions->insert(companions->end(), files.companions().begin(), files.companions().end());
  std::vector<std::array<Vec3, 3>> triangles;
  std::set<std::string> names;
  std::vector nodes{PlacedNode{nullptr, diagonal(1.0), {}, submesh.empty()}.child(scene->mRootNode, submesh)};
  while (!nodes.empty()) {
    const PlacedNode placed = nodes.back();
    nodes.pop_back();
    const aiNode& node = *placed.node;
    for (unsigned k = node.mNumChildren; k-- > 0;) nodes.push_back(placed.child(node.mChildren[k], submesh));
    for (unsigned k = 0; k < node.mNumMeshes; ++k) {
      const aiMesh& mesh = *scene->mMeshes[node.mMeshes[k]];
      names.insert({node.mName.C_Str(), mesh.mName.C_Str()});
      if (placed.is_wanted || submesh == mesh.mName.C_Str()) placed.add_triangles(mesh, triangles);
      if (triangles.size() > most_triangles)
        refuse({file}, fmt::format("the file has more than the limit of {} triangles", most_triangles));
    }
  }
  names.erase("");
  if (triangles.empty() && !submesh.empty() && !names.empty() && !names.contains(submesh)) {
    refuse({file}, fmt::format("there is no submesh {}; {}", quoted_text(submesh),
                               suggestion(submesh, {names.begin(), names.end()})));
  }
  for (const std::array<Vec3, 3>& triangle : triangles) {
    if (!std::ranges::all_of(triangle, is_finite))
      refuse({file}, "a triangle has a corner that is not finite");
  }
  return triangles;
}

}  // namespace trundle
