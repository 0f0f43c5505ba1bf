#pragma once

#include "app/page/data.hpp"
#include "app/view/live_run.hpp"

namespace trundle::view {

/// For the page's boxes: what the scene gives a body and its contacts, what holds where it gives nothing, and
/// the keys that have no box. Null for a walker, which cannot be edited.
page::Json inspect_body(const std::string& name, const LiveRun& run);

}  // namespace trundle::view
