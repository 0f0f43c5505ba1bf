// The results that count people.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "state/state.hpp"

namespace trundle {

/// people.csv and density.csv, if the scene has walkers.
void write_people(const std::filesystem::path& folder, const Model& model, const State& state);

/// Adds `arrived`, `exits` and `stalled`.
void summarise_people(const Model& model, const State& state, nlohmann::json& summary);

}  // namespace trundle
