#include "app/results/earlier_run.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace trundle {

std::optional<Ending> read_ending(const std::filesystem::path& folder) {
  std::error_code unreadable;
  const bool is_study = std::filesystem::exists(folder / "study.json", unreadable);
  const std::filesystem::path path = folder / (is_study ? "study.json" : "summary.json");
  if (!std::filesystem::is_regular_file(path, unreadable)) return std::nullopt;
  try {
    const auto summary = nlohmann::json::parse(std::ifstream(path));
    return Ending{summary.at("status").get<std::string>(), summary.at("seconds").get<double>()};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::optional<std::string> cost_of_losing(const std::optional<Ending>& ending) {
  constexpr double kMostSecondsToRedo = 10;
  if (!ending || ending->status != "done") return "did not finish";
  if (ending->seconds > kMostSecondsToRedo) return fmt::format("took {:.0f} s", ending->seconds);
  return std::nullopt;
}

}  // namespace trundle
