// The readers of regions and sizes, and of the tables through which grains come and go.
#pragma once

#include "setup/readers.hpp"

namespace trundle {

/// A `radius`: one value, or a distribution.
Sizes read_sizes(const Field& field, InputFiles& files);

/// A box given as { min, max }, or a shape that such a box may cut.
Region read_region(const Field& field, const Model& model, InputFiles& files);

/// A table's `mix`, or else its `material` and `radius`.
Mix read_mix(const Table& table, const Model& model, InputFiles& files,
             std::optional<std::uint32_t> clump_shape);

/// The grains of a [grains] table with a region, with the scene's indices of their materials. More than
/// `most` are refused.
SphereFile read_filling(const Table& table, const Model& model, InputFiles& files, const Start& present,
                        std::optional<std::uint32_t> clump_shape, std::size_t most, Peers* peers);

/// Adds the scene's sources and outlets to the model, and sets ids aside for the sources' grains.
void read_flow(const Table& scene, InputFiles& files, Model& model, Start& start);

/// The `from` and `until` of a table.
TimeWindow read_period(const Table& table);

}  // namespace trundle
