// The CpuBackend's part in a run that it shares with other processes.
#include <algorithm>

#include "backends/cpu/cpu_backend.hpp"
#include "core/index_by_id.hpp"

namespace trundle {

// Until the lists are made, the grains that come are numbered on from the last of those before.
void CpuBackend::regroup(Regrouping change) {
  const auto first_new = static_cast<std::uint32_t>(size());
  const IndexById coming(change.coming.id);
  std::vector<bool> was_own(change.coming.size());
  for (const std::uint32_t i : change.leaving) {
    const std::uint32_t again = coming[grains_.id[i]];
    if (again == kGone) continue;
    returning_.emplace_back(i, first_new + again);
    was_own[again] = !is_ghost(i);
  }

  // The contacts of a grain that has been this process's own are all here already.
  std::vector<ParticlePairs::Contact> contacts;
  for (const StoredPair& pair : change.pairs) {
    const std::uint32_t first = coming[pair.first], second = coming[pair.second];
    if (first == kGone || second == kGone || was_own[first] || was_own[second]) continue;
    contacts.push_back({first_new + first, first_new + second, pair.history});
  }
  pairs_->take_over(contacts);
  // Like the pairs, they wait in one more block.
  if (!change.touches.empty()) contacts_.surfaces.emplace_back();
  for (const StoredTouches& touches : change.touches)
    add_touching(first_new + coming[touches.grain], touches.contacts, contacts_.surfaces.back());

  leaving_ = std::move(change.leaving);
  exchange(change.coming);
  ghosts_.resize(change.ghosts);
  is_ghost_.assign(size() - change.ghosts, 0);
  is_ghost_.resize(size(), 1);
}

void CpuBackend::mark_ghosts(std::span<const std::uint32_t> ghosts) {
  ghosts_.assign(ghosts.begin(), ghosts.end());
  is_ghost_.assign(size(), 0);
  for (const std::uint32_t i : ghosts_) is_ghost_[i] = 1;
}

void CpuBackend::show_ghosts(std::span<const GhostState> states) {
  for (std::size_t k = 0; k < ghosts_.size(); ++k) {
    const std::uint32_t i = ghosts_[k];
    grains_.position[i] = states[k].position;
    grains_.velocity[i] = states[k].velocity;
    grains_.spin[i] = states[k].spin;
  }
  pairs_->probe(ghosts_);
}

void CpuBackend::hold_ghosts() {
  for (const std::uint32_t i : ghosts_) {
    grains_.velocity[i].w = 0;
    contacts_.set_load(i, {});
  }
}

}  // namespace trundle
