#pragma once

#include <string_view>

#include "core/units/dimension.hpp"

namespace trundle {

struct Quantity {
  double value = 0;  ///< In SI.
  Dimension dimension;
  /// The power of angle in the unit as written: 1 for "rpm" and "deg", 0 for "Hz" and "1/s". It lets a caller
  /// tell turns a second from radians a second, which have one dimension.
  int angle_power = 0;
  bool counts_cycles = false;  ///< Written with Hz.
};

/// Reads a number and its unit, such as "30 rpm" or "1e5 N/m^1.5". Throws InputError with the cause but no
/// place.
Quantity parse_quantity(std::string_view text);

/// Reads a unit alone, such as "mm" or "kg/m^3", as the quantity that one of it is. Throws like
/// parse_quantity.
Quantity parse_unit(std::string_view text);

}  // namespace trundle
