#include "results/results_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "base/location.hpp"

namespace trundle {
namespace {

namespace fs = std::filesystem;

// Tells Trundle's results from other files of the same names, and carries the lock.
constexpr const char* kMarker = ".trundle";
constexpr std::array kResultFiles{"summary.json", "bodies.csv",        "totals.csv", "surfaces.csv",
                                  "impacts.csv",  "impact_curves.csv", "loads.csv",  "walkers.csv",
                                  "outlets.csv",  "final.csv",         "clumps.csv", "frames.pvd",
                                  "scene.json",   "report.html"};

[[noreturn]] void refuse_folder(const fs::path& folder, const std::string& cause) {
  refuse({folder.string()}, cause + "; choose another folder for the results");
}

bool is_frame_name(std::string_view name) {
  if (!name.ends_with(".vtp")) return false;
  name.remove_suffix(4);
  name = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return name == "spheres_" || name == "bodies_" || name == "contacts_" || name == "moving_" ||
         name == "surfaces";
}

// The results in the folder. Refuses it if there is anything else.
std::vector<fs::path> earlier_results(const fs::path& folder) {
  const bool is_marked = fs::is_regular_file(fs::symlink_status(folder / kMarker));
  std::vector<fs::path> results;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path relative = entry.path().lexically_relative(folder);
    std::string name = relative.filename().string();
    if (name == ".DS_Store" || name == "Thumbs.db" || (is_marked && relative == kMarker)) continue;
    if (is_marked && relative == "frames" && fs::is_directory(entry.symlink_status())) continue;
    if (name.ends_with(".part")) name.resize(name.size() - 5);
    const bool is_result =
        relative.has_parent_path() ? is_frame_name(name) : std::ranges::count(kResultFiles, name) > 0;
    if (!is_marked || !is_result || !fs::is_regular_file(entry.symlink_status())) {
      refuse_folder(folder,
                    fmt::format("holds {}, which is not one of Trundle's results, so it is left as it is",
                                quoted_text(relative.string())));
    }
    results.push_back(entry.path());
  }
  return results;
}

void refuse_inputs_among(const fs::path& folder, std::span<const fs::path> results,
                         std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    std::error_code gone;
    if (std::ranges::any_of(results,
                            [&](const fs::path& result) { return fs::equivalent(result, input, gone); })) {
      refuse_folder(folder, fmt::format("the scene reads {}, which this run would replace", input.string()));
    }
  }
}

int lock(const fs::path& folder) {
  const int descriptor = ::open((folder / kMarker).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) refuse_folder(folder, fmt::format("cannot be written: {}", std::strerror(errno)));
  // Some network file systems have no locks; only one that is held is a reason to stop.
  if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(descriptor);
    refuse_folder(folder, "another run is writing here");
  }
  return descriptor;
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& folder, std::span<const fs::path> inputs) {
  try {
    if (fs::exists(folder) && !fs::is_directory(folder)) refuse_folder(folder, "is a file");
    fs::create_directories(folder);
    const std::vector<fs::path> results = earlier_results(folder);
    refuse_inputs_among(folder, results, inputs);
    lock_ = lock(folder);
    for (const fs::path& result : results) fs::remove(result);
  } catch (const fs::filesystem_error& error) {
    if (lock_ >= 0) ::close(lock_);
    refuse_folder(folder, "cannot be used: " + error.code().message());
  }
}

ResultsFolder::~ResultsFolder() { ::close(lock_); }

}  // namespace trundle
