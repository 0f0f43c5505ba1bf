#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "language/builder.hpp"

namespace trundle::lang {

/// How a built-in function's result type follows from its arguments.
enum class Signature {
  kPure,         ///< A pure number to a pure number.
  kAlike,        ///< Scalars of one dimension to another such.
  kAlikeToPure,  ///< Scalars of one dimension to a pure number.
  kSquareRoot,
  kCubeRoot,
  kPower,
  kVec,
  kLength,
  kNormalize,
  kDot,
  kCross,
};

struct Builtin {
  std::string_view name;
  std::size_t arity;
  Signature signature;
  Value (*lower)(const std::vector<Value>& arguments);
};

std::span<const Builtin> builtins();

/// Null if there is none.
const Builtin* find_builtin(std::string_view name);

}  // namespace trundle::lang
