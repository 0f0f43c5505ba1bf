#pragma once

#include <assimp/cfileio.h>

#include <filesystem>
#include <set>
#include <string>

namespace trundle {

/// Opens files for Assimp, to learn which others a model draws on, such as the buffers of a glTF file.
class AssimpFiles {
 public:
  /// If `content` is not empty, it is read in place of the model's file.
  AssimpFiles(std::string model, std::string content);
  AssimpFiles(const AssimpFiles&) = delete;
  AssimpFiles& operator=(const AssimpFiles&) = delete;

  aiFileIO* callbacks() { return &callbacks_; }
  [[nodiscard]] const std::set<std::filesystem::path>& companions() const { return companions_; }

 private:
  aiFile* open(const std::string& name);

  std::string model_, content_;
  std::set<std::filesystem::path> companions_;
  aiFileIO callbacks_{};
};

}  // namespace trundle
