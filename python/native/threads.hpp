// What it takes to work without Python's global interpreter lock (GIL).
#pragma once

#include <chrono>
#include <stdexcept>
#include <utility>

#include "bindings.hpp"

namespace trundle::python {

/// An object that serves one call at a time. The GIL protects the flag.
template <class T>
class Exclusive {
 public:
  class Loan {
   public:
    explicit Loan(Exclusive& from) : from_(from) {
      if (std::exchange(from_.is_lent_, true)) {
        throw std::runtime_error(
            "this object is busy with another call: two threads cannot use it at once, and a function that "
            "it calls cannot use it");
      }
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { from_.is_lent_ = false; }

    T& operator*() const { return from_.object_; }
    T* operator->() const { return &from_.object_; }

   private:
    Exclusive& from_;
  };

  explicit Exclusive(T object) : object_(std::move(object)) {}

  [[nodiscard]] Loan borrow() { return Loan(*this); }

  /// Calls `work(object)` while other Python threads run.
  template <class Work>
  auto without_gil(const Work& work) {
    const Loan loan(*this);
    const nb::gil_scoped_release released;
    return work(*loan);
  }

 private:
  T object_;
  bool is_lent_ = false;
};

/// Runs Python's signal handlers, and throws what they raise. This is how Ctrl-C gets into a loop.
inline void check_signals() {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Keeps a loop from taking the GIL more than about ten times a second.
class Pulse {
 public:
  bool is_due() {
    if (Wall::now() - last_ < std::chrono::milliseconds(80)) return false;
    last_ = Wall::now();
    return true;
  }

 private:
  using Wall = std::chrono::steady_clock;
  Wall::time_point last_ = Wall::now();
};

}  // namespace trundle::python
