#include "app/studies/study.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "app/api/recipe.hpp"
#include "io/document/toml_reader.hpp"
#include "io/document/toml_writer.hpp"
#include "trundle/trundle.hpp"

namespace trundle::studies {
namespace {

unsigned count_threads(unsigned wanted) {
  return wanted == 0 ? tbb::info::default_concurrency() : hardware_for(wanted, Device::kCpu).threads;
}

// A run may be resumed to another end, or with other rows. The outcomes of a study depend on both.
void add_scene(const Document& document, std::span<const std::filesystem::path> files,
               Fingerprint& question) {
  question.merge(fingerprint_of(document, files));
  for (const char* key : {"world.duration", "world.until", "output.every"}) {
    if (const Node* node = find(document.root, split_key(key))) question[key] = toml_value(*node);
  }
  question["Trundle's version"] = version();
}

}  // namespace

Study::Study(const Cases& cases, Readings readings, const StudyOptions& options, Fingerprint question,
             std::vector<std::filesystem::path> files, std::size_t total)
    : cases_(cases),
      readings_(std::move(readings)),
      options_(options),
      threads_(count_threads(options.threads)),
      total_(total) {
  const Model& model = cases.model();
  if (!readings_.lasts.empty() && !model.world.duration)
    model.world.origin.refuse("needs a 'duration', as in duration = \"2 s\"");
  if (options.folder.empty()) return;
  files.insert(files.end(), model.input_files.begin(), model.input_files.end());
  add_scene(cases.document(), files, question);
  for (const Readings::Last& last : readings_.lasts)
    question["the list of measures"] += last.measure.name + (last.measure.function ? "() " : " ");
  folder_.emplace(options, cases.document().file, files, std::move(question), readings_.has_function());
}

Outcomes Study::run(const std::vector<Case>& batch, const std::function<void(const Outcomes&)>& show) {
  using namespace std::chrono_literals;
  Outcomes outcomes(batch.size());
  std::vector<std::size_t> waiting;
  for (std::size_t k = 0; k < batch.size(); ++k) {
    if (folder_) outcomes[k] = folder_->recall(batch[k]);
    if (!outcomes[k]) waiting.push_back(k);
  }
  reused_ += batch.size() - waiting.size();
  done_ += batch.size() - waiting.size();

  // Cores that have no case of their own help with the others.
  const auto lanes = static_cast<unsigned>(std::min<std::size_t>(threads_, waiting.size()));
  std::atomic<std::size_t> next = 0;
  std::mutex guard;
  const auto work = [&] {
    for (std::size_t turn = next++; turn < waiting.size() && !stops_; turn = next++) {
      const std::size_t k = waiting[turn];
      std::optional<Outcome> outcome = cases_.run(batch[k], readings_, threads_ / lanes, stops_);
      if (!outcome) return;
      const std::lock_guard lock(guard);
      if (folder_) folder_->note(batch[k], *outcome);
      outcomes[k] = std::move(outcome);
      ++done_;
    }
  };
  const auto stop_on_failure = [&](const auto& task) {
    try {
      task();
    } catch (...) {
      stops_ = true;
      throw;
    }
  };
  std::vector<std::future<void>> workers;  // Each waits for its thread when it is destroyed.
  stop_on_failure([&] {
    while (workers.size() < lanes) workers.push_back(std::async(std::launch::async, stop_on_failure, work));
    Wall::time_point due = Wall::now() + 2s;
    for (std::future<void>& worker : workers) {
      for (tell_progress(); worker.wait_for(100ms) != std::future_status::ready; tell_progress()) {
        const Wall::time_point began = Wall::now();
        if (!show || began < due) continue;
        const std::lock_guard lock(guard);
        show(outcomes);
        due = began + std::max<Wall::duration>(2s, 50 * (Wall::now() - began));
      }
      worker.get();
    }
  });
  return outcomes;
}

void Study::tell_progress() {
  if (!options_.on_progress || stops_ || Wall::now() - told_ < std::chrono::milliseconds(80)) return;
  told_ = Wall::now();
  if (!options_.on_progress({done_, total_})) stops_ = true;
}

}  // namespace trundle::studies
