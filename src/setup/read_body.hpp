#pragma once

#include <span>

#include "setup/readers.hpp"

namespace trundle {

/// Where and when a ball or body starts.
struct Surroundings {
  const Model& model;
  InputFiles& files;
  double time = 0;
  std::span<const Body> bodies;  ///< Those that it may be `on`.
};

/// These two leave the id to the caller.
Body read_ball(const Field& field, const Surroundings& around);
Body read_body(const Field& field, const Surroundings& around);

/// Those of a scene's [ball] tables, and then those of its [body] tables.
std::vector<Body> read_bodies(const Table& scene, const Model& model, InputFiles& files);

}  // namespace trundle
