#pragma once

#include "core/math/random.hpp"
#include "io/document/field.hpp"
#include "model/gait.hpp"

namespace trundle {

/// Draws the `speed`, `radius` and `from` of a crowd's members, or reads those of one walker. The largest
/// come first.
std::vector<Gait::Person> read_people(const Table& table, std::optional<std::size_t> crowd_size,
                                      Random random);

}  // namespace trundle
