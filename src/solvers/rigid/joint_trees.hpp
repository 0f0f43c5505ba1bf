#pragma once

#include "solvers/rigid/connection.hpp"
#include "state/body.hpp"

namespace trundle::rigid {

/// Finds trees that span the mechanisms, from the ground or else from the heaviest body, and tells each
/// connection its place in them. Their `beyond` point into `order`.
void plant_trees(std::span<const Body> bodies, std::span<Connection> connections,
                 std::vector<std::uint32_t>& order);

/// Gives play to the coordinates of the `closers` that other joints hold already. Else a hinge that is a
/// micron out of line with its twin would jam a door, and a linkage at its dead centre would be torn.
void loosen_repeats(std::span<Connection> connections, std::span<const std::uint32_t> closers);

}  // namespace trundle::rigid
