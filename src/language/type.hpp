#pragma once

#include <cstddef>
#include <string>

#include "core/units/dimension.hpp"

namespace trundle::lang {

enum class Shape { kScalar, kVector, kCondition };

struct Type {
  Shape shape = Shape::kScalar;
  Dimension dimension;

  static constexpr Type scalar(Dimension dimension = {}) { return {Shape::kScalar, dimension}; }
  static constexpr Type vector(Dimension dimension = {}) { return {Shape::kVector, dimension}; }
  static constexpr Type condition() { return {Shape::kCondition, {}}; }

  /// How many numbers hold a value of this type.
  constexpr std::size_t slots() const { return shape == Shape::kVector ? 3 : 1; }
  bool operator==(const Type&) const = default;
};

/// For a message: "a length (m)", "a vector holding a force (N)", "a condition".
inline std::string describe(const Type& type) {
  if (type.shape == Shape::kCondition) return "a condition";
  return (type.shape == Shape::kVector ? "a vector holding " : "") + trundle::describe(type.dimension);
}

}  // namespace trundle::lang
