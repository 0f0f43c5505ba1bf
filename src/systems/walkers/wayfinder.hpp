#pragma once

#include "systems/walkers/ways.hpp"

namespace trundle::walking {

/// What has been worked out for one set of landmarks. Copies share its large parts, which never change.
struct Charts {
  struct Floor {
    struct Known {
      std::shared_ptr<const Ways> ways;
      bool is_in_use = true;
    };

    std::shared_ptr<const FloorPlan> plan;
    std::shared_ptr<const Roadmap> roadmap;
    std::map<std::tuple<const Bounds*, double, double, double>, Known> ways;  ///< By their Destination.
  };
  using OutletSets = std::map<std::vector<std::uint32_t>, std::vector<Bounds>>;

  std::shared_ptr<const OutletSets> outlet_sets;
  std::vector<Landmark> landmarks;
  /// By radius, whether only what lasts is on it, and the index of the landmark that is a goal and left out.
  std::map<std::tuple<double, bool, std::ptrdiff_t>, Floor> floors;
};

/// Finds each walker's way round the landmarks. It keeps only what it could work out again.
class Wayfinder {
 public:
  /// `known` is null, or from another for this model.
  Wayfinder(const Model& model, std::shared_ptr<const Charts> known);

  /// For another to start from.
  const std::shared_ptr<const Charts>& charts();

  /// Call before the rest. Both must stay as they are until the next call.
  void use(std::span<const Landmark> landmarks, std::span<const Body> bodies);
  /// Forgets the ways that were not asked for since the last call, such as those to a goal that has moved on.
  void tidy();

  const FloorPlan& plan_of(std::uint32_t gait) { return *floor_of(gait, false).plan; }

  /// Point `leg` of the route or, after its last, the goal, which if it is no outlet is at `goal`.
  [[nodiscard]] Destination destination(std::uint32_t gait, std::uint32_t leg, const Vec3& goal) const;

  /// As Ways::find. With `only_lasting`, as if all gates were open and all that moves were gone.
  std::optional<Way> find(std::uint32_t gait, bool only_lasting, const Destination& destination,
                          const Vec3& from, const Way& before, bool compares);

  /// True if there is a way past all that lasts. It is quicker than finding the shortest.
  bool can_ever_reach(std::uint32_t gait, const Destination& destination, const Vec3& from);

 private:
  using Floor = Charts::Floor;

  Floor& floor_of(std::uint32_t gait, bool only_lasting);
  const Ways& ways_to(const Destination& destination, Floor& floor);

  const Model& model_;
  std::span<const Body> bodies_;
  Charts charts_;
  std::shared_ptr<const Charts> copy_;          // Null if it is out of date.
  std::vector<std::span<const Bounds>> areas_;  // By gait.
  std::vector<std::array<Floor*, 2>> floors_of_gaits_;
};

}  // namespace trundle::walking
