#pragma once

#include "io/document/document.hpp"

namespace trundle {

/// Reads TOML text as a table. `source` names it in messages.
Node parse_toml(std::string_view text, const std::string& source);

/// Reads "dotted.key=value" as a table. A value that is not TOML is taken as text, since shells eat quotes.
Node parse_assignment(std::string_view assignment);

/// The parts of a dotted key, in which a part may be quoted.
std::vector<std::string> split_key(std::string_view key);

}  // namespace trundle
