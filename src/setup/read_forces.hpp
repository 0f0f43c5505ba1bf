#pragma once

#include "setup/readers.hpp"

namespace trundle {

/// The law files of `world.laws`, and [constants].
lang::Library read_library(const Table& scene, InputFiles& files);

/// Finds bodies by name.
class BodyNames {
 public:
  explicit BodyNames(std::span<const Body> balls);

  [[nodiscard]] const Body* find(const std::string& name) const;
  /// The body that a field names.
  [[nodiscard]] const Body& get(const Field& name) const;
  /// The same, but null for "world", unless a body has that name.
  [[nodiscard]] const Body* get_or_world(const Field& name) const;
  [[nodiscard]] std::vector<std::string> all() const;

 private:
  std::map<std::string_view, const Body*> balls_;
};

/// `body` gives null for the world. Leaves the id to the caller.
Spring read_spring(const Field& field, const std::function<const Body*(const Field&)>& body,
                   const World& world);

/// [spring], [drag], [force] and [pair_force]. Springs take their ids from the start's.
Forces read_forces(const Table& scene, const Model& model, Start& start);

}  // namespace trundle
