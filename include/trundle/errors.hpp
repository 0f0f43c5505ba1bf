#pragma once

#include <stdexcept>

#define TRUNDLE_API __attribute__((visibility("default")))

namespace trundle {

/// A scene, file or argument is wrong. The message names the place, the cause and what would be right.
class TRUNDLE_API InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run could not go on: it blew up, or its results could not be written.
class TRUNDLE_API RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace trundle
