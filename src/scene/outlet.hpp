#pragma once

#include "geometry/bounds.hpp"
#include "scene/field.hpp"

namespace trundle {

/// Counts and removes whatever has its centre in a region.
struct Outlet {
  std::string name;
  Bounds region;
};

}  // namespace trundle
