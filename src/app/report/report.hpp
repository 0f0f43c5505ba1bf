// The two files of a results folder that are there to be looked at.
#pragma once

#include <filesystem>

namespace trundle {

struct Model;
struct RunView;

/// The version of the files in a results folder.
inline constexpr int kResultsFormat = 1;

/// scene.json: the shapes and laws of a run that is about to start.
void write_scene_file(const std::filesystem::path& folder, const Model& model, const RunView& run);

/// report.html, from the folder's other files alone.
void write_report(const std::filesystem::path& folder);

}  // namespace trundle
