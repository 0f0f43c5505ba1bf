// The records of state/particle_records.hpp, from and to a device.
#pragma once

#include "backends/cuda/engine/pair_lists.hpp"
#include "backends/cuda/engine/surface_lists.hpp"
#include "core/index_by_id.hpp"

namespace trundle::cuda {

inline void save_grains(Archive& archive, const GrainStore& store, PairLists& pairs,
                        const SurfaceLists& surfaces) {
  const Particles grains = store.fetch();
  const SurfaceLists::Contacts contacts = surfaces.fetch();
  store.load_buffer().fetch([&](RealQuads loads) {
    auto near = contacts.near.begin();
    for (std::uint32_t i = 0; i < grains.size(); ++i) {
      StoredGrain grain{grains.id[i],   grains.position[i], grains.velocity[i],
                        grains.spin[i], grains.mass[i],     LoadColumns{loads, grains.size()}.get(i)};
      if (near != contacts.near.end() && near->grain == i) {
        if (near->has_next) grain.next = near->next;
        ++near;
      }
      write_record(archive, grain);
    }
  });
  end_records(archive);
  pairs.for_each_contact([&](const PairLists::Contact& pair) {
    write_record(archive, StoredPair{grains.id[pair.first], grains.id[pair.second], pair.history});
  });
  end_records(archive);
  for (const NearGrain& near : contacts.near) {
    const std::span<const SurfaceContact> own = contacts.of(near);
    if (!own.empty()) write_record(archive, StoredTouches{grains.id[near.grain], {own.begin(), own.end()}});
  }
  end_records(archive);
}

using NearByIndex = std::map<std::uint32_t, NearGrain>;

/// Returns their ids. Those whose next motion is set go to `near`.
inline std::vector<std::uint64_t> restore_columns(Archive& archive, const Model& model, GrainStore& store,
                                                  NearByIndex& near) {
  Particles grains;
  std::vector<Load> loads;
  read_records<StoredGrain>(archive, [&](const StoredGrain& grain) {
    archive.require(grain.spin.w >= 0 && grain.spin.w < static_cast<double>(model.materials.size()));
    const auto index = static_cast<std::uint32_t>(grains.size());
    if (grain.next) near[index] = {.grain = index, .has_next = true, .next = *grain.next};
    grains.add(grain);
    loads.push_back(grain.load);
  });
  store.assign(grains);
  store.note_places();
  store.load_buffer().assign(3 * loads.size(), [&](RealQuads quads) {
    for (std::uint32_t i = 0; i < loads.size(); ++i) LoadColumns{quads, loads.size()}.set(i, loads[i]);
  });
  return std::move(grains.id);
}

inline void restore_grains(Archive& archive, const Model& model, GrainStore& store, PairLists& pairs,
                           SurfaceLists& surfaces) {
  NearByIndex near;
  const IndexById index(restore_columns(archive, model, store, near));
  const auto index_of = [&](std::uint64_t id) {
    const std::uint32_t i = index[id];
    archive.require(i != IndexById::kUnknown);
    return i;
  };
  std::vector<PairLists::Contact> touching;
  read_records<StoredPair>(archive, [&](const StoredPair& pair) {
    touching.push_back({index_of(pair.first), index_of(pair.second), pair.history});
  });
  pairs.assign(touching);

  SurfaceLists::Contacts contacts;
  read_records<StoredTouches>(archive, [&](const StoredTouches& touches) {
    const std::uint32_t i = index_of(touches.grain);
    if (touches.contacts.size() > kMostSurfaceContacts) surfaces.fail_crowded(touches.grain);
    near[i] = {i, static_cast<std::uint32_t>(contacts.all.size()),
               static_cast<std::uint32_t>(touches.contacts.size()), near[i].has_next, near[i].next};
    for (const SurfaceContact& contact : touches.contacts) {
      archive.require(contact.surface < model.surfaces.size());
      contacts.all.push_back(contact);
    }
  });
  for (const auto& [i, grain] : near) contacts.near.push_back(grain);
  surfaces.assign(contacts);
  surfaces.place();
}

}  // namespace trundle::cuda
