#include "app/results/results_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <vector>

#include "app/results/checkpoints.hpp"
#include "core/location.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

namespace fs = std::filesystem;

// Tells Trundle's results from other files of the same names, and carries the lock.
constexpr const char* kMarker = ".trundle";
// They are removed in this order, so that whatever a kill leaves of them is not taken for whole.
constexpr std::array kResultFiles{"summary.json", kCheckpointName, "bodies.csv",        "totals.csv",
                                  "surfaces.csv", "impacts.csv",   "impact_curves.csv", "loads.csv",
                                  "walkers.csv",  "outlets.csv",   "final.csv",         "clumps.csv",
                                  "frames.pvd",   "scene.json",    "report.html"};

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

bool is_result(const fs::path& relative) {
  std::string name = relative.filename().string();
  if (name.ends_with(".part")) name.resize(name.size() - 5);
  return relative.has_parent_path() ? relative.parent_path() == "frames" && is_frame_name(name)
                                    : std::ranges::count(kResultFiles, name) > 0;
}

void remove_in_order(std::vector<fs::path> results) {
  std::ranges::sort(results, {},
                    [](const fs::path& path) { return std::ranges::find(kResultFiles, path.filename()); });
  for (const fs::path& result : results) fs::remove(result);
}

// The results in the folder. Refuses it if there is anything else.
std::vector<fs::path> earlier_results(const fs::path& folder) {
  const bool is_marked = fs::is_regular_file(fs::symlink_status(folder / kMarker));
  std::vector<fs::path> results;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path relative = entry.path().lexically_relative(folder);
    const std::string name = relative.filename().string();
    if (name == ".DS_Store" || name == "Thumbs.db" || (is_marked && relative == kMarker)) continue;
    if (is_marked && relative == "frames" && fs::is_directory(entry.symlink_status())) continue;
    if (!is_marked || !is_result(relative) || !fs::is_regular_file(entry.symlink_status())) {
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

ResultsFolder::ResultsFolder(const fs::path& folder, std::span<const fs::path> inputs) : folder_(folder) {
  try {
    if (fs::exists(folder) && !fs::is_directory(folder)) refuse_folder(folder, "is a file");
    fs::create_directories(folder);
    const std::vector<fs::path> results = earlier_results(folder);
    refuse_inputs_among(folder, results, inputs);
    lock_ = lock(folder);
    remove_in_order(results);
  } catch (const fs::filesystem_error& error) {
    if (lock_ >= 0) ::close(lock_);
    refuse_folder(folder, "cannot be used: " + error.code().message());
  }
}

ResultsFolder::ResultsFolder(const fs::path& folder) : folder_(folder) {
  // The marker may have been lost in copying, but must not come to stand among other people's files.
  if (!fs::exists(folder / kMarker)) {
    const CheckpointReader sound(folder / kCheckpointName);
  }
  lock_ = lock(folder);
}

ResultsFolder::~ResultsFolder() { ::close(lock_); }

void ResultsFolder::rewind(const Bookmark& bookmark) const {
  std::set<fs::path> kept{kCheckpointName};
  for (const auto& [name, mark] : bookmark.tables) kept.insert(name);
  for (const PvdEntry& entry : bookmark.frame_files) kept.insert(entry.file);
  try {
    std::vector<fs::path> later;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
      const fs::path relative = entry.path().lexically_relative(folder_);
      if (is_result(relative) && !kept.contains(relative)) later.push_back(entry.path());
    }
    remove_in_order(std::move(later));
    for (const auto& [name, mark] : bookmark.tables)
      fs::resize_file(folder_ / fs::path(name).filename(), mark.length);
  } catch (const fs::filesystem_error& error) {
    throw RunError(located({folder_.string()}, "cannot be used: " + error.code().message()));
  }
}

}  // namespace trundle
