#include "app/results/results_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <set>
#include <vector>

#include "app/results/checkpoints.hpp"
#include "app/results/earlier_run.hpp"
#include "core/location.hpp"
#include "io/formats/output_file.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

namespace fs = std::filesystem;

// Tells Trundle's results from other files of the same names, names the scene file that they came from, and
// carries the lock.
constexpr const char* kMarker = ".trundle";
// They are taken away in this order, so that whatever a kill leaves of them is not taken for whole.
constexpr std::array kResultFiles{"summary.json", kCheckpointName, "bodies.csv",        "totals.csv",
                                  "surfaces.csv", "impacts.csv",   "impact_curves.csv", "loads.csv",
                                  "walkers.csv",  "outlets.csv",   "final.csv",         "clumps.csv",
                                  "frames.pvd",   "scene.json",    "report.html",       "people.csv",
                                  "density.csv",  "joints.csv",    "probes.csv",        "poses.csv"};
constexpr std::array kStudyFiles{"study.json", "runs.jsonl", "sweep.csv",
                                 "sweep.html", "fit.json",   "fit.html"};

[[noreturn]] void refuse_folder(const fs::path& folder, const std::string& cause) {
  refuse({folder.string()}, cause + "; choose another folder for the results");
}

bool is_frame_name(std::string_view name) {
  if (!name.ends_with(".vtp")) return false;
  name.remove_suffix(4);
  name = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return name == "spheres_" || name == "bodies_" || name == "contacts_" || name == "moving_" ||
         name == "loads_" || name == "surfaces";
}

bool is_result(const fs::path& relative) {
  std::string name = relative.filename().string();
  if (name.ends_with(".part")) name.resize(name.size() - 5);
  return relative.has_parent_path()
             ? relative.parent_path() == "frames" && is_frame_name(name)
             : std::ranges::count(kResultFiles, name) + std::ranges::count(kStudyFiles, name) > 0;
}

bool has_marker(const fs::path& folder) { return fs::is_regular_file(fs::symlink_status(folder / kMarker)); }

std::string marker_text(const fs::path& folder) {
  std::ifstream marker(folder / kMarker, std::ios::binary);
  return {std::istreambuf_iterator<char>(marker), {}};
}

// Relative, so that it still holds when a project is moved with its results.
std::string signature_of(const fs::path& scene_file, const fs::path& folder) {
  std::error_code unresolved;  // The file may be a pipe, or gone since it was read.
  const fs::path from_folder = scene_file.empty() ? "" : fs::relative(scene_file, folder, unresolved);
  return fmt::format("scene file: {}\n", (unresolved ? scene_file : from_folder).string());
}

// Paths from the folder.
struct Contents {
  std::vector<fs::path> results;  // In the order in which to take them away.
  std::vector<fs::path> others;
};

Contents contents_of(const fs::path& folder) {
  Contents contents;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const fs::path relative = entry->path().lexically_relative(folder), name = relative.filename();
    const fs::file_status status = entry->symlink_status();
    if (name == ".DS_Store" || name == "Thumbs.db" || (relative == kMarker && fs::is_regular_file(status)))
      continue;
    if (relative == "frames" && fs::is_directory(status)) continue;
    entry.disable_recursion_pending();
    (is_result(relative) && fs::is_regular_file(status) ? contents.results : contents.others)
        .push_back(relative);
  }
  std::ranges::sort(contents.results, {},
                    [](const fs::path& path) { return std::ranges::find(kResultFiles, path); });
  return contents;
}

void refuse_any_of(std::span<const fs::path> others, const fs::path& folder) {
  if (others.empty()) return;
  refuse_folder(folder, fmt::format("holds {}, which is not one of Trundle's results, so it is left as it is",
                                    quoted_text(others.front().string())));
}

// The marker must not come to stand among other people's files.
void check_unmarked(const fs::path& folder, bool resumes) {
  if (resumes && fs::exists(folder / kCheckpointName) && !fs::is_symlink(folder / kMarker)) {
    const CheckpointReader sound(folder / kCheckpointName);  // The marker was lost in copying.
    return;
  }
  const auto [namesakes, others] = contents_of(folder);
  refuse_any_of(others, folder);
  refuse_any_of(namesakes, folder);
}

// NAME.1, or the next that is free. It lies beside the real folder, where "." or a link leads.
fs::path make_numbered_folder(const fs::path& folder) {
  fs::path name = folder.has_filename() ? folder : folder.parent_path();
  if (name.filename() == "." || name.filename() == ".." || fs::is_symlink(name)) name = fs::canonical(name);
  for (int number = 1;; ++number) {
    fs::path numbered = fmt::format("{}.{}", name.string(), number);
    if (!fs::exists(fs::symlink_status(numbered)) && fs::create_directory(numbered, folder)) return numbered;
  }
}

// File by file, since the folder itself may be a shell's working folder or the target of a link. A failure
// puts back what has been moved.
fs::path move_aside(const fs::path& folder, std::span<const fs::path> results) {
  fs::path numbered;
  std::size_t moved = 0;
  try {
    numbered = make_numbered_folder(folder);
    fs::copy_file(folder / kMarker, numbered / kMarker);
    if (std::ranges::any_of(results, &fs::path::has_parent_path)) fs::create_directory(numbered / "frames");
    for (; moved < results.size(); ++moved) fs::rename(folder / results[moved], numbered / results[moved]);
    return numbered;
  } catch (const fs::filesystem_error& error) {
    for (; moved > 0; --moved) fs::rename(numbered / results[moved - 1], folder / results[moved - 1]);
    if (!numbered.empty()) fs::remove_all(numbered);
    refuse({folder.string()},
           fmt::format("holds earlier results, which cannot be moved to a folder beside it: {}. "
                       "Choose another folder, or replace them with --overwrite",
                       error.code().message()));
  }
}

void refuse_inputs_among(const fs::path& folder, std::span<const fs::path> results,
                         std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    std::error_code gone;
    if (std::ranges::any_of(
            results, [&](const fs::path& result) { return fs::equivalent(folder / result, input, gone); })) {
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

ResultsFolder::ResultsFolder(const fs::path& folder, const fs::path& scene_file, bool resumes)
    : folder_(folder), resumes_(resumes) {
  try {
    if (fs::exists(folder) && !fs::is_directory(folder)) refuse_folder(folder, "is a file");
    fs::create_directories(folder);
    if (!has_marker(folder)) check_unmarked(folder, resumes);
    signature_ = signature_of(scene_file, folder);
  } catch (const fs::filesystem_error& error) {
    refuse_folder(folder, "cannot be used: " + error.code().message());
  }
  lock_ = lock(folder);
}

ResultsFolder::~ResultsFolder() { ::close(lock_); }

void ResultsFolder::clear(std::span<const fs::path> inputs, EarlierResults earlier) const {
  try {
    const auto [results, others] = contents_of(folder_);
    // A resumed job may keep its log here, but nothing of the user's may stand in a result's way.
    for (const fs::path& other : others) {
      if (!resumes_ || is_result(other) || other == "frames") refuse_any_of({&other, 1}, folder_);
    }
    refuse_inputs_among(folder_, results, inputs);
    const bool may_keep = !results.empty() && earlier == EarlierResults::kKeep;
    if (const auto reason = may_keep ? reason_to_keep() : std::nullopt) {
      const std::string line =
          fmt::format("{} held the results of a run that {}. They have been moved to {}\n", folder_.string(),
                      *reason, move_aside(folder_, results).string());
      std::fputs(line.c_str(), stderr);
    } else {
      for (const fs::path& result : results) fs::remove(folder_ / result);
    }
  } catch (const fs::filesystem_error& error) {
    refuse_folder(folder_, "cannot be used: " + error.code().message());
  }
  sign();
}

void ResultsFolder::rewind(const Bookmark& bookmark) const {
  std::set<fs::path> kept{kCheckpointName};
  for (const auto& [name, mark] : bookmark.tables) kept.insert(name);
  for (const PvdEntry& entry : bookmark.frame_files) kept.insert(entry.file);
  try {
    const Contents contents = contents_of(folder_);
    for (const fs::path& result : contents.results) {
      if (!kept.contains(result)) fs::remove(folder_ / result);
    }
    for (const auto& [name, mark] : bookmark.tables)
      fs::resize_file(folder_ / fs::path(name).filename(), mark.length);
  } catch (const fs::filesystem_error& error) {
    throw RunError(located({folder_.string()}, "cannot be used: " + error.code().message()));
  }
  sign();
}

std::optional<std::string> ResultsFolder::reason_to_keep() const {
  if (auto cost = cost_of_losing(read_ending(folder_))) return cost;
  const std::string signature = marker_text(folder_);
  if (signature == signature_) return std::nullopt;
  return signature.empty() ? "may have come from another scene file" : "came from another scene file";
}

// In place, since the lock is on this very file.
void ResultsFolder::sign() const {
  if (marker_text(folder_) == signature_) return;
  OutputFile marker(folder_ / kMarker);
  marker.write(signature_);
  marker.close();
}

}  // namespace trundle
