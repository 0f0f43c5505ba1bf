#pragma once

#include "app/api/recipe.hpp"

namespace trundle {

/// What a program may have changed beside the State.
struct Additions {
  std::vector<Spring> springs;
  std::vector<ForceFunction> functions;
  Fingerprint fingerprint;
};

struct __attribute__((visibility("hidden"))) Snapshot::Content {
  std::shared_ptr<const Recipe> recipe;
  Additions additions;
  State state;
};

}  // namespace trundle
