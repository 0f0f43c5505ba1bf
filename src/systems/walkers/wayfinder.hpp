#pragma once

#include "systems/walkers/ways.hpp"

namespace trundle::walking {

/// Finds each walker's way round the landmarks. It keeps only what it could work out again.
class Wayfinder {
 public:
  explicit Wayfinder(const Model& model);

  /// Call before the rest. Both must stay as they are until the next call.
  void use(std::span<const Landmark> landmarks, std::span<const Body> bodies);
  /// Forgets the ways that were not asked for since the last call, such as those to a goal that has moved on.
  void tidy();

  const FloorPlan& plan_of(std::uint32_t gait) { return floor_of(gait, false).plan; }

  /// Point `leg` of the route or, after its last, the goal, which if it is no outlet is at `goal`.
  [[nodiscard]] Destination destination(std::uint32_t gait, std::uint32_t leg, const Vec3& goal) const;

  /// As Ways::find. With `only_lasting`, as if all gates were open and all that moves were gone.
  std::optional<Way> find(std::uint32_t gait, bool only_lasting, const Destination& destination,
                          const Vec3& from, const Way& before, bool compares);

 private:
  struct Floor {
    FloorPlan plan;
    std::optional<Roadmap> roadmap;
    std::map<std::tuple<const Bounds*, double, double, double>, std::pair<Ways, bool>>
        ways;  // And if in use.
  };

  Floor& floor_of(std::uint32_t gait, bool only_lasting);

  const Model& model_;
  std::span<const Body> bodies_;
  std::vector<Landmark> landmarks_;
  std::map<std::vector<std::uint32_t>, std::vector<Bounds>> outlet_sets_;
  std::vector<std::span<const Bounds>> areas_;  // By gait.
  // By radius, whether only what lasts is on it, and the index of the landmark that is a goal and left out.
  std::map<std::tuple<double, bool, std::ptrdiff_t>, Floor> floors_;
  std::vector<std::array<Floor*, 2>> floors_of_gaits_;
};

}  // namespace trundle::walking
