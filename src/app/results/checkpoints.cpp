#include "app/results/checkpoints.hpp"

#include <fmt/format.h>

#include "io/checkpoint/state_parts.hpp"
#include "state/serialise.hpp"

namespace trundle {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes kUsualWait(3);
constexpr int kLeastWaitInSaves = 20;
// Waiting for the disk can take longer than a short run does, and such a run has little to lose.
constexpr double kSecondsWorthSyncing = 10;

// Any change here is a new version of its part.
void serialise_bookmark(Archive& archive, Bookmark& bookmark) {
  archive(bookmark.seconds, bookmark.time, bookmark.last_row, bookmark.last_frame, bookmark.impacts,
          bookmark.frames, bookmark.seen);
  serialise_each(archive, bookmark.tables, [&](FileMark& mark) { archive(mark.length, mark.checksum); });
  serialise_each(archive, bookmark.frame_files,
                 [&](PvdEntry& entry) { archive(entry.time, entry.part, entry.name, entry.file); });
}

void serialise_marks(Archive& archive, const Model& model, Bookmark& bookmark) {
  for (LoadMark* mark : {&bookmark.loads_at_row, &bookmark.loads_at_frame}) {
    archive(mark->time);
    if (mark->time < 0) continue;
    if (archive.is_reading()) mark->sums = LoadSums::of(model, mark == &bookmark.loads_at_frame);
    archive(mark->sums);
  }
}

FileMark mark_at(InputFile& file, std::uint64_t length) {
  constexpr std::uint64_t kTail = 4096;
  return {length, checksum_of(file, length - std::min(length, kTail), length)};
}

void check_table(const fs::path& path, const FileMark& mark) {
  if (fs::exists(path)) {
    InputFile file(path);
    if (file.size() >= mark.length && mark_at(file, mark.length).checksum == mark.checksum) return;
  }
  refuse({path.string()},
         "has been changed or removed since the checkpoint, so the run cannot add to it. Put it back as it "
         "was, or start "
         "the run again");
}

}  // namespace

Checkpoints::Checkpoints(const Model& model, fs::path folder, const Fingerprint& scene, double time)
    : interval_(model.output.checkpoint_every), folder_(std::move(folder)), scene_(scene) {
  plan_next(time, {});
}

void Checkpoints::plan_next(double time, Wall::duration cost) {
  if (interval_ > 0) next_time_ = *interval_ * (std::floor(time / *interval_ + 1e-9) + 1 - 1e-9);
  next_moment_ = Wall::now() + std::max<Wall::duration>(kUsualWait, kLeastWaitInSaves * cost);
}

bool Checkpoints::is_due(double time) const {
  return interval_ ? time >= next_time_ : Wall::now() >= next_moment_;
}

void Checkpoints::sync_results(const Bookmark& bookmark) {
  for (const auto& [name, mark] : bookmark.tables) sync_to_disk(folder_ / name);
  for (; synced_frame_files_ < bookmark.frame_files.size(); ++synced_frame_files_)
    sync_to_disk(folder_ / bookmark.frame_files[synced_frame_files_].file);
  sync_to_disk(folder_ / "frames");
}

void Checkpoints::save(Bookmark& bookmark, Run& run) {
  if (interval_ == 0) return;
  const Wall::time_point began = Wall::now();
  bookmark.time = time_of(run);
  for (auto& [name, mark] : bookmark.tables) {
    if (!fs::exists(folder_ / name)) continue;  // That spoils resuming, but need not end the run.
    InputFile table(folder_ / name);
    mark = mark_at(table, table.size());
  }
  const bool durable = bookmark.seconds >= kSecondsWorthSyncing;
  if (durable) sync_results(bookmark);
  CheckpointWriter file(folder_ / kCheckpointName);
  Parts parts(file, (folder_ / kCheckpointName).string());
  parts("scene", 1, [&](Archive& archive) { archive(Fingerprint(scene_)); });
  parts("results", 1, [&](Archive& archive) { serialise_bookmark(archive, bookmark); });
  parts("means", 1, [&](Archive& archive) { serialise_marks(archive, run.model(), bookmark); });
  serialise_run(parts, run);
  file.commit(durable);
  plan_next(bookmark.time, Wall::now() - began);
}

SavedRun::SavedRun(const Model& model, double step, const fs::path& folder, const Fingerprint& scene)
    : file_(folder / kCheckpointName), parts_(file_, (folder / kCheckpointName).string()) {
  const Location where{(folder / kCheckpointName).string()};
  Fingerprint saved;
  // Format 1 holds the same two first, but not as parts.
  const auto read = [&](const char* part, const Parts::Access& access) {
    file_.format() == 1 ? access(file_) : parts_(part, 1, access);
  };
  read("scene", [&](Archive& archive) { archive(saved); });
  if (const std::string change = first_difference(saved, scene); !change.empty()) {
    refuse(where,
           fmt::format(
               "is of another scene: {}. A run can be resumed only with another world.duration, "
               "world.until or [output]; to go on with other changes, start a new run from its final.csv",
               change));
  }
  read("results", [&](Archive& archive) { serialise_bookmark(archive, bookmark_); });
  if (file_.format() > 1)
    read("means", [&](Archive& archive) { serialise_marks(archive, model, bookmark_); });
  // A run ends at the step nearest to its duration, and its last row but one came before that.
  const double duration = *model.world.duration;
  if (bookmark_.last_row > duration || bookmark_.time > duration + step) {
    refuse(where, fmt::format("stands at t = {}, beyond the duration of {}",
                              si_text(bookmark_.time, dim::kTime), si_text(duration, dim::kTime)));
  }
  for (const auto& [name, mark] : bookmark_.tables) check_table(folder / fs::path(name).filename(), mark);
}

void SavedRun::restore(Run& run) {
  file_.format() == 1 ? read_format_1(file_, run) : serialise_run(parts_, run);
}

}  // namespace trundle
