#pragma once

#include "app/page/data.hpp"
#include "app/view/live_run.hpp"

namespace trundle::view {

/// How a run stands now, with the impacts since the last call. viewer/src/live/link.ts has its layout.
page::Json live_state(LiveRun& live, bool with_contacts);

}  // namespace trundle::view
