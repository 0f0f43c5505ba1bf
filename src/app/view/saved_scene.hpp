#pragma once

#include "app/page/data.hpp"
#include "app/view/live_run.hpp"

namespace trundle::view {

/// The scene with its edits, as the `text` of a file that runs from any folder, and `notes` for the user.
page::Json saved_scene(const LiveRun& run);

}  // namespace trundle::view
