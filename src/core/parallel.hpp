#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace trundle {

/// A team of threads. Callers cut their work into parts that depend on the scene alone, and add the parts'
/// results in order, so that the number of threads changes no bit.
class Workers {
 public:
  /// 0 takes every core.
  explicit Workers(unsigned threads);
  ~Workers();

  /// Calls `work(part)` for each part below `parts`. One part, or one thread, starts no thread at all.
  template <class Work>
  void for_each(std::size_t parts, const Work& work) const {
    if (parts > 1 && threads_ != 1) return spread(parts, std::cref(work));
    for (std::size_t part = 0; part < parts; ++part) work(part);
  }

  /// Calls `work(begin, end)` on stretches that together cover 0 to `count`.
  template <class Work>
  void for_stretches(std::size_t count, const Work& work) const {
    constexpr std::size_t kLength = 2048;
    for_each((count + kLength - 1) / kLength,
             [&](std::size_t part) { work(part * kLength, std::min(count, (part + 1) * kLength)); });
  }

 private:
  struct Arena;
  void spread(std::size_t parts, const std::function<void(std::size_t)>& work) const;

  unsigned threads_;
  mutable std::unique_ptr<Arena> arena_;
};

}  // namespace trundle
