// How checkpoints store grains, whichever engine moves them: a list of StoredGrain, one of StoredPair, and
// one of StoredTouches. Any change here is a new version of the format.
#pragma once

#include "solvers/steps/surface_contacts.hpp"
#include "solvers/stored_values.hpp"

namespace trundle {

inline void serialise(Archive& archive, Motion& motion) { archive(motion.velocity, motion.spin); }
inline void serialise(Archive& archive, Load& load) { archive(load.elastic, load.lossy, load.torque); }
inline void serialise(Archive& archive, Ledger& ledger) { archive(ledger.dissipated, ledger.work); }
inline void serialise(Archive& archive, Face& face) { archive(face.surface, face.index, face.shift); }
inline void serialise(Archive& archive, laws::History<double>& history) {
  archive(history.sliding, history.rolling, history.twisting, history.shear_stiffness,
          history.approach_speed);
}
void serialise(Archive& archive, SurfacePlace& place);
void serialise(Archive& archive, LoggedContact& contact);

/// One row of the columns of Grains, between two steps.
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
  std::vector<LoggedContact> contacts;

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

/// Heads a part that only the engine `name` can use. False if a reader finds another's, and must leave it
/// unread.
inline bool is_own_part(Archive& archive, const std::string& name) {
  std::string stored = name;
  archive(stored);
  return stored == name;
}

}  // namespace trundle
