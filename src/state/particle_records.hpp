// How checkpoints store particles, whichever backend moves them: a list of StoredGrain, one of StoredPair,
// and one of StoredTouches. A change here is a new version of the checkpoint's part "particles".
#pragma once

#include "state/serialise.hpp"

namespace trundle {

/// One row of the columns of Particles, between two steps.
struct StoredGrain {
  std::uint64_t id = 0;
  Quad<double> position{}, velocity{}, spin{};
  double mass = 0;
  Load load;
  std::optional<Motion> next;  ///< After the coming kick, if rigid friction has set it.

  void serialise(Archive& archive) { archive(id, position, velocity, spin, mass, load, next); }
};

/// Two grains that touch, once. The history is as the first sees it.
struct StoredPair {
  std::uint64_t first = 0, second = 0;
  laws::History<double> history{};

  void serialise(Archive& archive) { archive(first, second, history); }
};

/// A grain that touches surfaces.
struct StoredTouches {
  std::uint64_t grain = 0;
  std::vector<SurfaceContact> contacts;

  void serialise(Archive& archive) { archive(grain, contacts); }
};

/// The lists are streamed, so that no one needs to hold or count them.
template <class Record>
void write_record(Archive& archive, Record record) {
  archive(true, record);
}

inline void end_records(Archive& archive) { archive(false); }

template <class Record, class Visit>
void read_records(Archive& archive, const Visit& visit) {
  Record record;
  for (bool goes_on = false; archive(goes_on), goes_on;) {
    archive(record);
    visit(record);
  }
}

}  // namespace trundle
