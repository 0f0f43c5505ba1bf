#pragma once

#include "collision/sphere_grid.hpp"
#include "state/state.hpp"

namespace trundle {

/// A named body as walkers see it, from above.
struct Sighted {
  double x = 0, y = 0;
  double radius = 0;
  double way = kInfinity;       ///< That a walker has left to go; the one with more gives way.
  double aim_x = 0, aim_y = 0;  ///< The direction in which that way shortens.
};

/// Who and what is within sight of each walker.
class Surroundings {
 public:
  /// By the bodies' indices.
  std::vector<Sighted> sighted;

  /// Call when bodies have been added, removed or put elsewhere.
  void forget() { listed_at_.clear(); }
  /// Makes the lists again if anything has moved far. `walkers` holds their bodies' indices.
  void update(const StepContext& context, std::span<const Body> bodies,
              std::span<const std::uint32_t> walkers, const Workers& workers);

  /// Sets `left`, `right` and `gap` for a walker who faces `facing`. The body `goal` is sought, not avoided.
  void sense(const StepContext& context, std::size_t walker, const Body& body, const Vec3& facing,
             std::uint32_t goal, laws::Senses& senses) const;

 private:
  struct Lists {
    std::uint32_t body = 0;
    std::vector<std::uint32_t> bodies;
    std::vector<Face> faces;  // Those of one surface stand together.
  };

  struct Ahead {
    double x, y;  // From the walker.
    std::uint32_t body;
  };

  /// Valid until this thread's next call.
  [[nodiscard]] std::span<const Ahead> look_ahead(const Lists& lists, const PeriodicCell& cell,
                                                  const Vec3& facing, double sight) const;
  void sense_walls(const StepContext& context, const Lists& lists, const Body& body, const Vec3& facing,
                   laws::Senses& senses) const;

  std::vector<Lists> lists_;
  std::vector<Vec3> listed_at_;
  double listed_time_ = 0;
  SphereGrid grid_;
};

}  // namespace trundle
