#pragma once

#include "scene/readers.hpp"

namespace trundle {

/// The law files of `world.laws`, and [constants].
lang::Library read_library(const Table& scene, InputFiles& files);

/// Finds bodies by name.
class BodyNames {
 public:
  explicit BodyNames(std::span<const Ball> balls);

  [[nodiscard]] const Ball* find(const std::string& name) const;
  /// The body that a field names.
  [[nodiscard]] const Ball& get(const Field& name) const;
  [[nodiscard]] std::vector<std::string> all() const;

 private:
  std::map<std::string_view, const Ball*> balls_;
};

/// Leaves the id to the caller.
Spring read_spring(const Field& field, const std::function<const Ball&(const Field&)>& body,
                   const PeriodicCell& cell);

/// [spring], [drag], [force] and [pair_force]. Springs take their ids from the start's.
Forces read_forces(const Table& scene, const Model& model, Start& start);

}  // namespace trundle
