#pragma once

#include <string_view>

namespace trundle::page {

/// The page that the build makes of viewer/, with no data. Elements with data are appended to it.
std::string_view shell();

}  // namespace trundle::page
