#include "app/view/edit_history.hpp"

namespace trundle::view {

void EditHistory::add(std::string what, LiveRun::Moment before) {
  // A state is as large as the run, so older edits keep only their scene.
  constexpr std::size_t kMostEdits = 100, kMostStates = 20, kMostSpheres = 1'000'000;
  entries_.push_front({std::move(what), std::move(before)});
  if (entries_.size() > kMostEdits) entries_.pop_back();
  std::size_t spheres = 0;
  for (std::size_t age = 0; age < entries_.size(); ++age) {
    std::unique_ptr<const LiveRun::RunCopy>& run_copy = entries_[age].before.run_copy;
    spheres += run_copy ? run_copy->state.particles.size() + run_copy->state.bodies.size() : 0;
    if (age >= kMostStates || (age > 0 && spheres > kMostSpheres)) run_copy.reset();
  }
}

std::optional<std::string> EditHistory::last() const {
  return entries_.empty() ? std::nullopt : std::optional(entries_.front().what);
}

void EditHistory::undo(LiveRun& run) {
  if (entries_.empty()) refuse({}, "there is no edit to undo");
  run.return_to(entries_.front().before);
  entries_.pop_front();
}

void EditHistory::forget_runs() {
  for (Entry& entry : entries_) entry.before.run_copy.reset();
}

}  // namespace trundle::view
