#include "io/formats/assimp_files.hpp"

#include <cstdio>

#include "io/formats/uri.hpp"

namespace trundle {
namespace {

struct AssimpStream : aiFile {
  std::FILE* stream;
  std::size_t size;

  AssimpStream(std::FILE* opened, std::size_t bytes) : aiFile{}, stream(opened), size(bytes) {
    ReadProc = [](aiFile* file, char* to, std::size_t each, std::size_t count) {
      return std::fread(to, each, count, of(file)->stream);
    };
    TellProc = [](aiFile* file) { return static_cast<std::size_t>(std::ftell(of(file)->stream)); };
    FileSizeProc = [](aiFile* file) { return of(file)->size; };
    SeekProc = [](aiFile* file, std::size_t offset, aiOrigin origin) {
      const int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
      return std::fseek(of(file)->stream, static_cast<long>(offset), whence) == 0 ? aiReturn_SUCCESS
                                                                                  : aiReturn_FAILURE;
    };
  }

  static AssimpStream* of(aiFile* file) { return static_cast<AssimpStream*>(file); }
};

}  // namespace

AssimpFiles::AssimpFiles(std::string model, std::string content)
    : model_(std::move(model)), content_(std::move(content)) {
  callbacks_.UserData = reinterpret_cast<aiUserData>(this);
  callbacks_.OpenProc = [](aiFileIO* io, const char* path, const char* /*mode*/) {
    return reinterpret_cast<AssimpFiles*>(io->UserData)->open(path);
  };
  callbacks_.CloseProc = [](aiFileIO* /*io*/, aiFile* file) {
    std::fclose(AssimpStream::of(file)->stream);
    delete AssimpStream::of(file);
  };
}

aiFile* AssimpFiles::open(const std::string& name) {
  // Assimp asks for the model's folder followed by a URI, whose escapes it has not decoded.
  const bool is_model = name == model_, is_replaced = is_model && !content_.empty();
  const std::string folder = model_.substr(0, model_.rfind('/') + 1);
  if (!name.starts_with(folder)) return nullptr;
  const std::filesystem::path path = is_model ? name : folder + percent_decoded(name.substr(folder.size()));
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) return nullptr;
  std::FILE* stream =
      is_replaced ? fmemopen(content_.data(), content_.size(), "r") : std::fopen(path.c_str(), "rb");
  if (stream == nullptr) return nullptr;
  if (!is_model) companions_.insert(path);
  return new AssimpStream(stream, is_replaced ? content_.size() : size);
}

}  // namespace trundle
