#pragma once

#include <span>
#include <string>

#include "io/document/document.hpp"

namespace trundle {

/// A document as tidy TOML, in the order written, headed by its warnings as comments. `parse_toml` reads it
/// back to the same values, bit for bit.
std::string toml_text(const Document& document);

/// One value, on one line.
std::string toml_value(const Node& node);

/// A path of keys as TOML and `--set` take it: `ball."cart::wheel".radius`.
std::string dotted_key(std::span<const std::string> path);

}  // namespace trundle
