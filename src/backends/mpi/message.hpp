// How values become the bytes of messages. All ranks run one program, so plain structs go as they lie in
// memory.
#pragma once

#include <functional>

#include "core/archive.hpp"

namespace trundle::mpi {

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

template <class T>
inline constexpr bool kIsPlainList = false;
template <class T>
inline constexpr bool kIsPlainList<std::vector<T>> = std::is_trivially_copyable_v<T>;

/// Like `archive(value)`, but quicker. A pointer stays with its rank.
template <class T>
void ship_one(Archive& archive, T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return;
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    archive.bytes(&value, sizeof value);
  } else if constexpr (kIsPlainList<T>) {
    value.resize(archive.length(value.size()));
    if (!value.empty()) archive.bytes(value.data(), value.size() * sizeof value[0]);
  } else {
    archive(value);
  }
}

template <class... T>
void ship(Archive& archive, T&... values) {
  (ship_one(archive, values), ...);
}

template <class... T>
Bytes pack(const T&... values) {
  Bytes bytes;
  ChunkWriter writer(appender(bytes), 2048);
  ship(writer, const_cast<T&>(values)...);  // A writer changes nothing.
  writer.finish();
  return bytes;
}

template <class... T>
void unpack(Bytes bytes, T&... values) {
  ChunkReader reader(std::move(bytes));
  ship(reader, values...);
}

template <class T>
void extend(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace trundle::mpi
