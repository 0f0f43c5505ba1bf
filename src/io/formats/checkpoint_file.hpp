// The frame of a checkpoint: a line that says what it is, the version of its format, the values, and a
// checksum of all that.
#pragma once

#include "core/archive.hpp"
#include "io/formats/checksum.hpp"
#include "io/formats/output_file.hpp"

namespace trundle {

inline constexpr std::uint32_t kCheckpointFormat = 2;

/// An older file stays as it was until `commit`. Throws RunError.
class CheckpointWriter final : public Archive {
 public:
  explicit CheckpointWriter(const std::filesystem::path& path);

  /// If `durable`, it also outlasts a power cut.
  void commit(bool durable);

 private:
  std::span<char> next_window() override;
  [[noreturn]] void fail() const override;
  void write_window();

  AtomicOutputFile file_;
  Checksum checksum_;
  std::vector<char> buffer_;
};

class CheckpointReader final : public Archive {
 public:
  /// Throws InputError unless the whole file is sound, and of a format that this version knows.
  explicit CheckpointReader(const std::filesystem::path& path);

  [[nodiscard]] std::uint32_t format() const { return format_; }

 private:
  std::span<char> next_window() override;
  [[nodiscard]] std::size_t bytes_to_come() const override { return to_come_; }
  [[noreturn]] void fail() const override;

  InputFile file_;
  std::uint32_t format_ = 0;
  std::uint64_t to_come_ = 0;
  std::vector<char> buffer_;
};

}  // namespace trundle
