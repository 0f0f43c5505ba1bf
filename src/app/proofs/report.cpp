#include <fstream>
#include <nlohmann/json.hpp>

#include "app/page/data.hpp"
#include "app/page/shell.hpp"
#include "app/proofs/prove.hpp"
#include "io/formats/output_file.hpp"
#include "trundle/trundle.hpp"

namespace trundle::proofs {
namespace {

using Json = nlohmann::json;

constexpr int kReportFormat = 1;

Json to_json(const Axis& axis) {
  return {{"label", axis.label}, {"unit", axis.unit}, {"log", axis.logarithmic}};
}

const char* name_of(Evidence::Test test) {
  return test == Evidence::Test::kOrder ? "order" : test == Evidence::Test::kAtMost ? "at_most" : "equal";
}

Json to_json(const Outcome& outcome) {
  Json proof{
      {"law", outcome.law}, {"kind", outcome.kind}, {"claim", outcome.claim}, {"holds", outcome.holds()}};
  if (!outcome.failure.empty()) {
    proof["error"] = outcome.failure;
    return proof;
  }
  const Evidence& evidence = outcome.evidence;
  proof.update({{"test", name_of(evidence.test)},
                {"measured", evidence.measured},
                {"expected", evidence.expected},
                {"tolerance", evidence.tolerance},
                {"x", to_json(evidence.x)},
                {"y", to_json(evidence.y)}});
  for (const auto [x, measured, expected] : evidence.points)
    proof["points"].push_back({x, measured, expected});
  return proof;
}

bool is_a_report(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) return false;
  const Json old = Json::parse(std::ifstream(path), nullptr, false);
  return old.contains("trundle") && old.contains("proofs");
}

bool is_a_page(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) return false;
  std::string start(512, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start.find(R"(<meta name="generator" content="Trundle">)") != std::string::npos;
}

void keep_strangers(const std::filesystem::path& path, bool (*is_ours)(const std::filesystem::path&)) {
  if (std::filesystem::exists(path) && !is_ours(path)) {
    throw InputError(path.string() + ": is not Trundle's, and would be overwritten; choose another folder");
  }
}

void write_file(const std::filesystem::path& path, std::string_view start, const std::string& rest) {
  AtomicOutputFile file(path);
  file.write(start);
  file.write(rest);
  file.commit();
}

}  // namespace

void write_report(const std::filesystem::path& folder, std::span<const Outcome> outcomes,
                  const std::vector<std::string>& settings) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(folder.string() + ": cannot be made a folder: " + error.message());
  keep_strangers(folder / "proofs.json", is_a_report);
  keep_strangers(folder / "proofs.html", is_a_page);
  Json report{{"format", kReportFormat}, {"trundle", version()}, {"settings", settings}};
  for (const Outcome& outcome : outcomes) report["proofs"].push_back(to_json(outcome));
  write_file(folder / "proofs.json", page::json_text(report), "\n");
  report["kind"] = "proofs";
  write_file(folder / "proofs.html", page::shell(), page::data_element(report));
}

}  // namespace trundle::proofs
