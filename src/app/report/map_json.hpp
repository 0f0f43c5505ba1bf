// The loads on triangles, as the page gets them. viewer/src/stage/load_maps.ts is the reader.
#pragma once

#include <filesystem>

#include "app/page/data.hpp"
#include "model/model.hpp"

namespace trundle::report {

/// Gives a `map` to those of the scene's surfaces that the page can colour.
void describe_maps(const Model& model, page::Json& scene);

/// Adds `maps` to a recording's data, from the folder's frames, if its scene has any. They get `room` times
/// what they have in report.html.
void add_maps(const std::filesystem::path& folder, std::size_t room, page::Json& data);

}  // namespace trundle::report
