#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/units/dimension.hpp"

namespace trundle {

/// A unit's size in SI is times / over * 10^decades. Keeping the three apart lets "28.575 mm" and "7.2 km/h"
/// round once or not at all.
struct Unit {
  Dimension dimension;
  double times = 1, over = 1, decades = 0;
  double angle_power = 0;
  bool counts_cycles = false;
};

/// The unit that one word stands for, such as "kPa" or "rpm".
std::optional<Unit> find_unit(std::string_view name);

/// The end of a message about a word that is no unit.
std::string unit_suggestion(std::string_view name);

/// The bytes of the word that `text` starts with, if it is made of what units are spelled with; else 0.
std::size_t unit_name_length(std::string_view text);

/// The bytes of the power that `text` starts with: "2", "^-1.5", "^(1/3)" or "²"; else 0.
std::size_t unit_power_length(std::string_view text);

/// Reads products, quotients and powers of units. Throws InputError with the cause but no place.
Unit read_unit(std::string_view text);

}  // namespace trundle
