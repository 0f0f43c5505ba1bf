#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace trundle {

/// What becomes of a file that is already there.
enum class Existing { kReplace, kContinue };

/// A file that is written through a buffer. Every failure is a RunError with the file and the cause.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path, Existing existing = Existing::kReplace);
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  /// Writes what is left, but cannot report a failure: call flush() or close() first.
  ~OutputFile();

  void write(std::string_view bytes) {
    buffer_ += bytes;
    if (buffer_.size() >= kBufferBytes) flush();
  }
  /// Hands everything to the system, where it survives the end of this process.
  void flush();
  void close();

 private:
  static constexpr std::size_t kBufferBytes = 1 << 16;

  /// Empties the buffer, and returns the system's error number or 0.
  int drain() noexcept;

  std::string name_;
  std::string buffer_;
  int descriptor_;
};

/// A file that readers see whole or not at all. It is written as PATH.part, which commit() renames; without a
/// commit that is removed, and an older file at PATH stays as it was.
class AtomicOutputFile {
 public:
  explicit AtomicOutputFile(const std::filesystem::path& path);
  AtomicOutputFile(const AtomicOutputFile&) = delete;
  AtomicOutputFile& operator=(const AtomicOutputFile&) = delete;
  ~AtomicOutputFile();

  void write(std::string_view bytes) { draft_.write(bytes); }
  /// For another writer to fill, which must close it before the commit.
  [[nodiscard]] const std::filesystem::path& draft_path() const { return draft_path_; }
  void commit();
  /// Also waits until it would outlast a power cut.
  void commit_to_disk();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_path_;
  OutputFile draft_;
  bool is_committed_ = false;
};

/// Waits until what the system holds of a file or folder would outlast a power cut.
void sync_to_disk(const std::filesystem::path& path);

}  // namespace trundle
