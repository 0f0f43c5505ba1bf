// The CpuBackend's part of a checkpoint.
#include <algorithm>

#include "solvers/steps/grains/grain_solver.hpp"
#include "solvers/steps/index_by_id.hpp"
#include "solvers/steps/stored_grains.hpp"

namespace trundle {

static_assert(IndexById::kUnknown == kGone);

StoredGrain CpuBackend::stored(std::uint32_t i) const {
  const std::vector<PlannedMotion>& plans = blocks_[cuts_.of(i)].plans;
  const auto plan = std::ranges::lower_bound(plans, i, {}, &PlannedMotion::grain);
  const bool is_planned = plan != plans.end() && plan->grain == i;
  return {grains_.id[i],
          grains_.position[i],
          grains_.velocity[i],
          grains_.spin[i],
          grains_.mass[i],
          load(i),
          is_planned ? std::optional(plan->next) : std::nullopt};
}

void CpuBackend::for_each_pair(const GrainPairs::ContactVisitor& visit) const {
  for (std::size_t b = 0; b < blocks_.size(); ++b) pairs_->for_each_contact(b, visit);
}

void CpuBackend::for_each_touching(const TouchVisitor& visit) const {
  for (const Block& block : blocks_) {
    for (const auto& [i, surfaces, close] : block.near) {
      if (!surfaces.contacts().empty()) visit(i, surfaces.contacts());
    }
  }
}

void CpuBackend::save(Archive& archive) const {
  for (std::uint32_t i = 0; i < size(); ++i) write_record(archive, stored(i));
  end_records(archive);
  for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
    write_record(archive, StoredPair{grains_.id[i], grains_.id[j], history});
  });
  end_records(archive);
  for_each_touching([&](std::uint32_t i, std::span<const LoggedContact> contacts) {
    write_record(archive, StoredTouches{grains_.id[i], {contacts.begin(), contacts.end()}});
  });
  end_records(archive);
}

void CpuBackend::restore(const StepContext& /*context*/, Archive& archive) {
  grains_ = {};
  grid_ = {};
  ghosts_.clear();
  pairs_->clear();
  std::vector<Load> loads;
  std::vector<PlannedMotion> plans;
  read_records<StoredGrain>(archive, [&](const StoredGrain& grain) {
    archive.require(grain.spin.w >= 0 && grain.spin.w < static_cast<double>(model_.materials.size()));
    if (grain.next) plans.push_back({static_cast<std::uint32_t>(size()), *grain.next});
    grains_.add(grain);
    loads.push_back(grain.load);
  });
  cuts_ = Blocks(size());
  blocks_.assign(cuts_.count(), {});
  pairs_->clear();
  loads_ = pairs_->loads();
  for (std::size_t i = 0; i < size(); ++i) loads_.set(i, loads[i]);
  loads = std::vector<Load>();
  for (const PlannedMotion& plan : plans) blocks_[cuts_.of(plan.grain)].plans.push_back(plan);

  const IndexById index(grains_.id);
  read_records<StoredPair>(archive, [&](const StoredPair& pair) {
    const std::uint32_t first = index[pair.first], second = index[pair.second];
    archive.require(first != kGone && second != kGone);
    pairs_->add_contact(first, second, pair.history);
  });
  read_records<StoredTouches>(archive, [&](const StoredTouches& touches) {
    const std::uint32_t i = index[touches.grain];
    archive.require(i != kGone);
    blocks_[cuts_.of(i)].near.emplace_back(NearSurface{i}).surfaces.stored_contacts() = touches.contacts;
  });
  for (Block& block : blocks_) std::ranges::sort(block.near, {}, &NearSurface::grain);
}

std::vector<std::uint32_t> CpuBackend::take_in_hand(std::span<const std::uint64_t> ids) {
  std::vector<std::uint32_t> indices(ids.size());
  if (ids.empty()) return indices;
  const IndexById index(grains_.id);
  std::ranges::transform(ids, indices.begin(), [&](std::uint64_t id) { return index[id]; });
  return indices;
}

bool CpuBackend::serialise_lists(Archive& archive) {
  if (!is_own_part(archive, "cpu 1")) return false;
  pairs_->serialise_lists(archive);
  for (Block& block : blocks_) {
    std::vector<NearSurface> touching;
    if (archive.is_reading()) touching.swap(block.near);
    auto next = touching.begin();
    serialise_each(archive, block.near, [&](NearSurface& near) {
      archive(near.grain);
      archive.require(near.grain < size());
      if (next != touching.end() && next->grain == near.grain) near = std::move(*next++);
      archive(near.surfaces.faces);
    });
  }
  return true;
}

}  // namespace trundle
