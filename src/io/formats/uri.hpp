#pragma once

#include <string>
#include <string_view>

namespace trundle {

/// With each escape, such as `%20`, replaced by its byte. Any other `%` stays.
std::string percent_decoded(std::string_view uri);

}  // namespace trundle
