#pragma once

#include "state/state.hpp"

namespace trundle {

/// The springs between the centres of named bodies, and which of them have broken.
class Springs {
 public:
  Springs(const Model& model, State& state)
      : model_(model), bodies_(state.bodies), broken_(state.broken_springs) {}

  /// Call when springs or bodies have been added or removed.
  void connect();
  [[nodiscard]] bool have_dashpots() const { return have_dashpots_; }

  /// `expected` holds each body's motion at the clock's time, if there are dashpots.
  void apply(const Clock& clock, std::span<const Motion> expected, Ledger& ledger);

 private:
  struct Link {
    laws::SpringLaw<double> law;
    double breaks_at;
    std::uint32_t first, second;
    std::uint64_t id;
    bool has_snapped = false;
  };

  [[nodiscard]] Vec3 offset(const Link& link) const;
  // True if any snaps. Plain springs have no dashpots and cross no periodic faces.
  template <bool kPlain>
  bool pull(std::span<const Motion> expected);

  const Model& model_;
  Bodies& bodies_;
  std::vector<Link> links_;                  // Those that hold.
  std::map<std::uint64_t, double>& broken_;  // The time, by the spring's id.
  bool have_dashpots_ = false, is_periodic_ = false;
};

}  // namespace trundle
