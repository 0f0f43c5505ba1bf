#pragma once

#include "systems/forces/all_spheres.hpp"
#include "systems/forces/push.hpp"

namespace trundle {

/// One [pair_force] at work. With a cutoff it keeps its own list of neighbours.
class PairField {
 public:
  PairField(const PairForce& force, const PeriodicCell& cell) : force_(force), cell_(cell) {}

  /// `by_id` lists all spheres. Call when their indices have changed.
  void choose_members(const AllSpheres& spheres, std::span<const std::uint32_t> by_id);

  /// Returns the square of the quickest rate at which any pair's force changes, in 1/s^2.
  double apply(const AllSpheres& spheres, std::span<Push> pushes);

 private:
  static constexpr std::size_t kBatch = 256;

  struct Member {
    std::uint32_t index;
    double mass, inverse_mass, radius;
  };

  struct Queued {
    const Member *first, *second;
    Vec3 direction;  // To the first.
    double speed_squared;
  };

  void renew_list_if_needed();
  void queue(std::uint32_t i, std::uint32_t j, std::span<Push> pushes);
  void flush(std::span<Push> pushes);

  const PairForce& force_;
  const PeriodicCell& cell_;
  std::vector<Member> members_;  // By ascending id.
  std::vector<Vec3> points_, velocities_, points_at_listing_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> list_;

  std::vector<Queued> queued_;
  std::array<std::array<double, kBatch>, PairForce::kSlots> inputs_{};
  lang::Scratch<double> scratch_;
  double quickest_ = 0;
};

}  // namespace trundle
