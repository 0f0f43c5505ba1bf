#include "io/formats/input_file.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "core/location.hpp"

namespace trundle {

InputFile::InputFile(const std::filesystem::path& path) : name_(path.string()) {
  // Look before opening, which would wait for ever on a named pipe.
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) fail(errno);
  if (S_ISDIR(status.st_mode)) refuse({name_}, "this is a folder, not a file");
  if (!S_ISREG(status.st_mode)) refuse({name_}, "this is a pipe or a device; save its content in a file");
  size_ = status.st_size;
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) fail(errno);
}

std::size_t InputFile::read(std::span<char> bytes) {
  const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get())) fail(errno);
  return count;
}

void InputFile::seek(std::uint64_t offset) {
  if (::fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) fail(errno);
}

void InputFile::fail(int error) const {
  if (error == ENOENT) refuse({name_}, "there is no such file");
  refuse({name_}, "cannot read the file: " + std::generic_category().message(error));
}

}  // namespace trundle
