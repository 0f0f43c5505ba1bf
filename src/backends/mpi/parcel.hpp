#pragma once

#include <algorithm>

#include "backends/mpi/team.hpp"
#include "state/particle_records.hpp"

namespace trundle::mpi {

/// Grains that go to another rank, with all their contacts.
template <class Grain>
struct Parcel {
  std::vector<Grain> grains;
  std::vector<StoredPair> pairs;
  std::vector<StoredTouches> touches;

  void serialise(Archive& archive) { ship(archive, grains, pairs, touches); }
};

/// Two grains that come together each bring their contact. The first copy stays.
void drop_repeats(std::vector<StoredPair>& pairs);

/// Every rank calls this. Returns all that has come for this one.
template <class Grain>
Parcel<Grain> deliver(Team& team, std::map<int, Parcel<Grain>> parcels) {
  Parcel<Grain> all;
  for (parcels = team.deliver(std::move(parcels)); !parcels.empty(); parcels.erase(parcels.begin())) {
    const Parcel<Grain>& one = parcels.begin()->second;
    extend(all.grains, one.grains);
    extend(all.pairs, one.pairs);
    extend(all.touches, one.touches);
  }
  drop_repeats(all.pairs);
  return all;
}

}  // namespace trundle::mpi
