// How deeply things press into each other, as shares of the smaller radius.
#pragma once

#include "systems/reports.hpp"

namespace trundle {

inline double mean_overlap(const Totals& totals) {
  return totals.contacts > 0 ? totals.summed_overlap / static_cast<double>(totals.contacts) : 0;
}

/// True if the contacts are mostly those of things that lie on each other, and not a few passing impacts.
inline bool is_bed(const Totals& totals) {
  constexpr std::uint64_t kFewestContacts = 20;
  return totals.contacts >= std::max(kFewestContacts, totals.spheres / 2);
}

struct OverlapReport {
  double mean, deepest;  ///< Now.
  double highest_mean;   ///< Now, or earlier in a bed.
};

OverlapReport overlap_report(const RunView& run);

/// If the overlaps have left the range of the contact laws: says so, and what would be stiff enough.
std::optional<std::string> overlap_warning(const RunView& run);

}  // namespace trundle
