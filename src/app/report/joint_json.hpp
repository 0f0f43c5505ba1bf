#pragma once

#include "app/page/data.hpp"
#include "state/state.hpp"

namespace trundle::report {

/// Lists in `scene` the joints whose bodies are all among `names`, which are by id.
void describe_joints(const Model& model, const State& state,
                     const std::map<std::uint64_t, std::string>& names, page::Json& scene);

}  // namespace trundle::report
