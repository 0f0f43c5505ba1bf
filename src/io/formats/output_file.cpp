#include "io/formats/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "core/location.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr int kClosed = -1;

[[noreturn]] void fail(const std::string& name, int error) {
  const std::string cause = error == ENOSPC ? "the disk is full" : std::generic_category().message(error);
  throw RunError(located({name}, "cannot write the file: " + cause));
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, Existing existing)
    : name_(path.string()),
      descriptor_(::open(
          path.c_str(),
          O_WRONLY | O_CREAT | O_CLOEXEC | (existing == Existing::kReplace ? O_TRUNC : O_APPEND), 0666)) {
  if (descriptor_ == kClosed) fail(name_, errno);
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : name_(std::move(other.name_)),
      buffer_(std::move(other.buffer_)),
      descriptor_(std::exchange(other.descriptor_, kClosed)) {}

OutputFile::~OutputFile() {
  if (descriptor_ == kClosed) return;
  drain();
  ::close(descriptor_);
}

int OutputFile::drain() noexcept {
  int error = 0;
  for (std::string_view rest = buffer_; !rest.empty() && error == 0;) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  buffer_.clear();
  return error;
}

void OutputFile::flush() {
  if (const int error = drain()) fail(name_, error);
}

void OutputFile::close() {
  flush();
  // A network file system may report a full disk only here.
  if (descriptor_ != kClosed && ::close(std::exchange(descriptor_, kClosed)) != 0) fail(name_, errno);
}

AtomicOutputFile::AtomicOutputFile(const std::filesystem::path& path)
    : path_(path), draft_path_(path.string() + ".part"), draft_(draft_path_) {}

AtomicOutputFile::~AtomicOutputFile() {
  if (!is_committed_) std::remove(draft_path_.c_str());
}

void AtomicOutputFile::commit() {
  draft_.close();
  if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) fail(path_.string(), errno);
  is_committed_ = true;
}

void AtomicOutputFile::commit_to_disk() {
  draft_.close();
  sync_to_disk(draft_path_);
  commit();
  sync_to_disk(std::filesystem::absolute(path_).parent_path());
}

void sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor == kClosed && errno == ENOENT) return;  // It has been removed to make room.
  if (descriptor == kClosed) fail(path.string(), errno);
  // EINVAL comes from a file system that has no way to do it.
  const int error = ::fsync(descriptor) != 0 && errno != EINVAL ? errno : 0;
  ::close(descriptor);
  if (error != 0) fail(path.string(), error);
}

}  // namespace trundle
