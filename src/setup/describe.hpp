#pragma once

#include "state/start.hpp"

namespace trundle {

/// What would run, for people to read.
std::string describe_setup(const Setup& setup);

}  // namespace trundle
