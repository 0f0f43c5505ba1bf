#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace trundle {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "stored numbers are little-endian, and sizes have 64 bits");

/// A stream of values, which is being either written or read. One function does both for each type, so the
/// two cannot disagree: a member `transfer(Archive&)`, or an overload `transfer(Archive&, T&)`. Values go one
/// by one, so what is stored does not depend on how a struct is laid out.
class Archive {
 public:
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  [[nodiscard]] bool is_reading() const { return is_reading_; }

  template <class... Values>
  void operator()(Values&&... values) {
    (serialise(*this, values), ...);
  }

  /// Writes `length`, or reads one. Returns it in both cases.
  std::size_t length(std::size_t length) {
    bytes(&length, sizeof length);
    if (is_reading_) require(length <= bytes_left());
    return length;
  }

  void bytes(void* data, std::size_t size) {
    if (size > window_.size()) return bytes_across_windows(static_cast<char*>(data), size);
    is_reading_ ? std::memcpy(data, window_.data(), size) : std::memcpy(window_.data(), data, size);
    window_ = window_.subspan(size);
  }

  /// Throws unless what has been read makes sense.
  void require(bool holds) const {
    if (!holds) fail();
  }

 protected:
  explicit Archive(bool is_reading) : is_reading_(is_reading) {}

  /// Called when a window is used up. Returns the next bytes to read, or room to write in.
  virtual std::span<char> next_window() = 0;
  /// Of an archive that is being read, beyond the window.
  [[nodiscard]] virtual std::size_t bytes_to_come() const { return 0; }
  [[noreturn]] virtual void fail() const = 0;

  /// The part of the window that is not yet used.
  [[nodiscard]] std::size_t unused() const { return window_.size(); }

 private:
  [[nodiscard]] std::size_t bytes_left() const { return unused() + bytes_to_come(); }
  void bytes_across_windows(char* data, std::size_t size);

  std::span<char> window_;
  bool is_reading_;
};

template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
void serialise(Archive& archive, T& number) {
  archive.bytes(&number, sizeof number);
}

inline void serialise(Archive& archive, bool& flag) {
  std::uint8_t byte = !archive.is_reading() && flag ? 1 : 0;
  archive(byte);
  flag = byte != 0;
}

template <class T>
  requires requires(T& value, Archive& archive) { value.serialise(archive); }
void serialise(Archive& archive, T& value) {
  value.serialise(archive);
}

void serialise(Archive& archive, std::string& text);

template <class T, std::size_t N>
void serialise(Archive& archive, std::array<T, N>& items) {
  for (T& item : items) archive(item);
}

template <class A, class B>
void serialise(Archive& archive, std::pair<A, B>& pair) {
  archive(pair.first, pair.second);
}

template <class... T>
void serialise(Archive& archive, std::tuple<T...>& tuple) {
  std::apply(archive, tuple);
}

template <class T>
void serialise(Archive& archive, std::optional<T>& value) {
  bool is_there = value.has_value();
  archive(is_there);
  if (archive.is_reading()) value = is_there ? std::optional(T{}) : std::nullopt;
  if (is_there) archive(*value);
}

/// Calls `serialise_item` on each item, of which a reader first makes as many as were written.
template <class T, class SerialiseItem>
void serialise_each(Archive& archive, std::vector<T>& items, const SerialiseItem& serialise_item) {
  items.resize(archive.length(items.size()));
  for (T& item : items) serialise_item(item);
}

template <class T>
void serialise(Archive& archive, std::vector<T>& items) {
  serialise_each(archive, items, [&](T& item) { archive(item); });
}

template <class Key, class T, class SerialiseItem>
void serialise_each(Archive& archive, std::map<Key, T>& items, const SerialiseItem& serialise_item) {
  const std::size_t count = archive.length(items.size());
  if (archive.is_reading()) items.clear();
  auto written = items.begin();
  for (std::size_t k = 0; k < count; ++k) {
    Key key = archive.is_reading() ? Key{} : written++->first;
    archive(key);
    serialise_item(items[key]);
  }
}

template <class Key, class T>
void serialise(Archive& archive, std::map<Key, T>& items) {
  serialise_each(archive, items, [&](T& item) { archive(item); });
}

}  // namespace trundle
