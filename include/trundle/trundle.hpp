// All of Trundle's C++ interface.
#pragma once

#include "trundle/simulation.hpp"
#include "trundle/studies.hpp"

namespace trundle {

/// As "0.1.0".
TRUNDLE_API std::string version();

/// A built-in scene.
struct Example {
  std::string name;
  std::string summary;
  std::string toml;
};

TRUNDLE_API std::vector<Example> examples();

}  // namespace trundle
