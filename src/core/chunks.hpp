// Archives that pass through memory a chunk at a time, so that no one needs to hold or count the whole.
#pragma once

#include <functional>

#include "core/archive.hpp"

namespace trundle {

using Bytes = std::vector<char>;

/// Hands what is written to `sink`, a chunk at a time.
class ChunkWriter final : public Archive {
 public:
  using Sink = std::function<void(std::span<const char>)>;

  explicit ChunkWriter(Sink sink, std::size_t chunk = std::size_t{1} << 15)
      : Archive(false), sink_(std::move(sink)), chunk_(chunk) {}
  /// Hands over the rest, and then an empty chunk.
  void finish();

 private:
  std::span<char> next_window() override;
  [[noreturn]] void fail() const override;

  Sink sink_;
  std::size_t chunk_;
  Bytes buffer_;
};

/// Reads the chunks that `source` gives, up to an empty one.
class ChunkReader final : public Archive {
 public:
  using Source = std::function<Bytes()>;

  explicit ChunkReader(Source source) : Archive(true), source_(std::move(source)) {}
  explicit ChunkReader(Bytes only);
  /// Requires that all has been read.
  void finish();

 private:
  std::span<char> next_window() override;
  [[nodiscard]] std::size_t bytes_to_come() const override { return SIZE_MAX / 2; }
  [[noreturn]] void fail() const override;

  Source source_;
  Bytes buffer_;
};

/// Appends to `bytes`.
ChunkWriter::Sink appender(Bytes& bytes);

}  // namespace trundle
