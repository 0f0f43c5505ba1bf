#pragma once

#include <utility>
#include <vector>

#include "backends/cuda/device.hpp"

namespace trundle::cuda {

/// Bytes on a device. They never shrink, and grow with some to spare, because allocating there is slow.
class Memory {
 public:
  explicit Memory(Device& device) : device_(&device) {}
  Memory(Memory&& other) noexcept : device_(other.device_) { swap(other); }
  Memory& operator=(Memory&&) = delete;
  ~Memory() {
    if (data_ != nullptr) device_->release(data_);
  }

  void swap(Memory& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
  }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] void* data() const { return data_; }

  /// Only the first `kept` bytes keep their values.
  void reserve(std::size_t bytes, std::size_t kept = 0) {
    if (bytes <= capacity_) return;
    const std::size_t capacity = capacity_ == 0 ? bytes : bytes + bytes / 16;
    if (kept == 0) Memory(*device_).swap(*this);  // Frees first, which lowers the peak.
    Memory larger(*device_);
    larger.data_ = device_->allocate(capacity);
    larger.capacity_ = capacity;
    if (kept > 0) device_->copy(larger.data_, data_, kept);
    swap(larger);
  }

 private:
  Device* device_;
  void* data_ = nullptr;
  std::size_t capacity_ = 0;
};

/// An array on a device.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device) : memory_(device) {}

  [[nodiscard]] Device& device() const { return memory_.device(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// For kernels; the host must not follow these two.
  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.data()); }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }

  void swap(Buffer& other) noexcept {
    memory_.swap(other.memory_);
    std::swap(size_, other.size_);
  }

  /// The values are lost.
  T* resize(std::size_t size) {
    memory_.reserve(size * sizeof(T));
    size_ = size;
    return data();
  }

  void append(std::span<const T> items) {
    memory_.reserve((size_ + items.size()) * sizeof(T), size_ * sizeof(T));
    if (!items.empty()) device().upload(data() + size_, items.data(), items.size_bytes());
    size_ += items.size();
  }

  std::span<const T> assign(std::span<const T> items) {
    size_ = 0;
    append(items);
    return span();
  }

  [[nodiscard]] std::vector<T> fetch() const {
    std::vector<T> items(size_);
    if (size_ > 0) device().download(items.data(), data(), size_ * sizeof(T));
    return items;
  }

 private:
  Memory memory_;
  std::size_t size_ = 0;
};

}  // namespace trundle::cuda
