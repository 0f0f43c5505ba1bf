#pragma once

#include "solvers/precise/integrator.hpp"
#include "solvers/precise/pulls.hpp"

namespace trundle::precise {

/// A scene's equations of motion. They stay one smooth function until an event is due, and `settle` then
/// changes them. The integrator's numbers are each ball's Coordinates, and then the ledger.
class Dynamics {
 public:
  Dynamics(const Model& model, const std::vector<Ball>& balls);

  /// The first moment, or the first after the balls have been changed.
  [[nodiscard]] Moment start(double time, const Flow& ledger);

  void evaluate(double time, const Numbers& state, Moment& moment) const;
  static void write_state(const Moment& moment, Numbers& state);
  static void write_rates(const Moment& moment, Numbers& rates);

  /// Of all pairings, only those in `near` are looked at.
  [[nodiscard]] bool is_due(const Moment& moment, std::span<const Pairing> near) const;
  /// Takes up all that is due. Throws RunError if the run cannot go on from this moment.
  void settle(Moment& moment);

  [[nodiscard]] double longest_step(const Moment& moment) const;
  [[nodiscard]] bool is_still(std::size_t ball, const Moment& moment) const;
  [[nodiscard]] Totals totals(const Moment& moment) const;
  [[nodiscard]] std::vector<SurfaceLoad> surface_loads(const Moment& moment) const;

  [[nodiscard]] const Contacts& contacts() const { return contacts_; }
  [[nodiscard]] const Pulls& pulls() const { return pulls_; }
  /// For each held ball whose surface has had to pull it, by id, the first time.
  [[nodiscard]] const std::map<std::uint64_t, double>& jumps() const { return jumps_; }

  void transfer(Archive& archive);

 private:
  bool update_holds(Moment& moment);
  void settle_holds(Moment& moment);
  [[nodiscard]] bool begins_to_jump(std::size_t ball, const Moment& moment) const;
  [[nodiscard]] bool has_left_terrain(std::size_t ball, const Moment& moment) const;
  void fail_if_stranded(const Moment& moment) const;

  const Model& model_;
  const std::vector<Ball>& balls_;
  double negligible_;
  Contacts contacts_;
  Pulls pulls_;
  std::vector<Grip> grips_;
  std::map<std::uint64_t, double> jumps_;
};

}  // namespace trundle::precise
