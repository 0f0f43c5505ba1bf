// The CPU backend's part of a checkpoint.
#include "backends/cpu/cpu_backend.hpp"
#include "core/index_by_id.hpp"

namespace trundle {

static_assert(IndexById::kUnknown == kGone);

StoredGrain CpuBackend::stored(std::uint32_t i) const {
  const Motion* next = contacts_.planned(i);
  return {grains_.id[i],
          grains_.position[i],
          grains_.velocity[i],
          grains_.spin[i],
          grains_.mass[i],
          contacts_.load(i),
          next != nullptr ? std::optional(*next) : std::nullopt};
}

void CpuBackend::for_each_pair(const ParticlePairs::ContactVisitor& visit) const {
  for (std::size_t b = 0; b < contacts_.cuts.count(); ++b) pairs_->for_each_contact(b, visit);
}

void CpuBackend::for_each_touching(const TouchVisitor& visit) const {
  for (const SurfaceBlock& block : contacts_.surfaces) {
    for (const NearParticle& near : block.near) {
      if (near.contacts > 0) visit(near.particle, block.contacts_of(near));
    }
  }
}

void add_touching(std::uint32_t particle, std::span<const SurfaceContact> contacts, SurfaceBlock& block) {
  const auto count = static_cast<std::uint32_t>(contacts.size());
  block.near.push_back({particle, 0, 0, static_cast<std::uint32_t>(block.contacts.size()), count, count});
  block.contacts.insert(block.contacts.end(), contacts.begin(), contacts.end());
}

void CpuBackend::save(Archive& archive) const {
  for (std::uint32_t i = 0; i < size(); ++i) write_record(archive, stored(i));
  end_records(archive);
  for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
    write_record(archive, StoredPair{grains_.id[i], grains_.id[j], history});
  });
  end_records(archive);
  for_each_touching([&](std::uint32_t i, std::span<const SurfaceContact> contacts) {
    write_record(archive, StoredTouches{grains_.id[i], {contacts.begin(), contacts.end()}});
  });
  end_records(archive);
}

namespace {

// Gives the parts their owners, by their ids.
void find_owners(const Archive& archive, Particles& grains) {
  std::vector<std::uint64_t> ids(grains.clumps.size());
  std::ranges::transform(grains.clumps, ids.begin(), &Clump::id);
  const IndexById clump(ids);
  std::size_t parts = 0;
  grains.owner.assign(ids.empty() ? 0 : grains.size(), Particles::kNoOwner);
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (!is_part(grains.id[i])) continue;
    const std::uint32_t owner = clump[grain_id(grains.id[i])];
    archive.require(owner != kGone && part_number(grains.id[i]) < grains.clumps[owner].part_count);
    grains.owner[i] = owner;
    ++parts;
  }
  grains.link_clumps();
  archive.require(parts == grains.parts.size() && ids.size() == grains.clumps.size());
}

}  // namespace

void CpuBackend::restore(Archive& archive) {
  grains_ = {.clumps = std::move(grains_.clumps)};
  contacts_ = {contacts_.settings, contacts_.is_mixed};
  pairs_ = ParticlePairs::make(model_, state_, workers_);
  grid_ = {};
  ghosts_.clear();
  std::vector<Load> loads;
  std::vector<PlannedMotion> plans;
  read_records<StoredGrain>(archive, [&](const StoredGrain& grain) {
    archive.require(grain.spin.w >= 0 && grain.spin.w < static_cast<double>(model_.materials.size()));
    if (grain.next) plans.push_back({static_cast<std::uint32_t>(size()), *grain.next});
    grains_.add(grain);
    loads.push_back(grain.load);
  });
  find_owners(archive, grains_);
  pairs_->clear();
  const Blocks& cuts = contacts_.cuts;
  contacts_.surfaces.resize(cuts.count());
  for (std::size_t i = 0; i < size(); ++i) contacts_.set_load(i, loads[i]);
  loads = std::vector<Load>();
  for (const PlannedMotion& plan : plans) contacts_.surfaces[cuts.of(plan.particle)].plans.push_back(plan);
  const IndexById index(grains_.id);
  read_records<StoredPair>(archive, [&](const StoredPair& pair) {
    const std::uint32_t first = index[pair.first], second = index[pair.second];
    archive.require(first != kGone && second != kGone);
    pairs_->add_contact(first, second, pair.history);
  });
  read_records<StoredTouches>(archive, [&](const StoredTouches& touches) {
    const std::uint32_t i = index[touches.grain];
    archive.require(i != kGone);
    for (const SurfaceContact& contact : touches.contacts)
      archive.require(contact.surface < model_.surfaces.size());
    add_touching(i, touches.contacts, contacts_.surfaces[cuts.of(i)]);
  });
}

std::vector<std::uint32_t> CpuBackend::take_in_hand(std::span<const std::uint64_t> ids) {
  std::vector<std::uint32_t> indices(ids.size());
  if (ids.empty()) return indices;
  const IndexById index(grains_.id);
  std::ranges::transform(ids, indices.begin(), [&](std::uint64_t id) { return index[id]; });
  return indices;
}

// The order of pairs is that of the sums. Which faces are listed changes no bit, so they are found again.
void CpuBackend::serialise_lists(Archive& archive) {
  archive(contacts_.skin);
  pairs_->serialise_lists(archive);
  if (archive.is_reading()) surfaces_.rebuild_neighbours({}, {});
}

}  // namespace trundle
