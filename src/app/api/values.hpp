#pragma once

#include "io/document/document.hpp"
#include "trundle/scene.hpp"

namespace trundle {

Node to_node(const Value& value);
/// A table.
Node to_node(const Keys& keys);

}  // namespace trundle
