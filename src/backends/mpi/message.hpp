// How values become the bytes of messages. All ranks run one program, so plain structs go as they lie in
// memory.
#pragma once

#include "core/chunks.hpp"

namespace trundle::mpi {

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
