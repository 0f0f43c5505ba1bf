// What the results in a folder tell of the run that wrote them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace trundle {

/// How a run ended, from its summary.json; or a study, from its study.json.
struct Ending {
  std::string status;
  double seconds = 0;
};

/// Nothing if the run was killed, or its summary is damaged.
std::optional<Ending> read_ending(const std::filesystem::path& folder);

/// Why the results would be missed, to follow "the results of a run that". Nothing if they are quickly made
/// again.
std::optional<std::string> cost_of_losing(const std::optional<Ending>& ending);

}  // namespace trundle
