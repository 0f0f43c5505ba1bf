// Between the text in the page's boxes and the values of a scene.
#pragma once

#include "io/document/document.hpp"

namespace trundle::view {

/// A bare number, or else text such as a quantity.
Node typed_value(std::string_view text);
/// The same, but commas make a list and semicolons a list of lists, as for an inertia.
Node typed_values(std::string_view text);
/// As a user would type it, to seven digits.
std::string typed_text(const Node& node);

}  // namespace trundle::view
