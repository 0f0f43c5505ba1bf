#pragma once

#include "backends/cuda/engine/grain_store.hpp"
#include "backends/particle_backend.hpp"
#include "core/index_by_id.hpp"

namespace trundle::cuda {

/// The grains that balls may touch. Balls stay on the host, so these go there after each move, and their
/// loads come back.
class HostCopies {
 public:
  HostCopies(const Model& model, GrainStore& store, const Workers& workers)
      : model_(model), store_(store), workers_(workers) {}

  [[nodiscard]] const Particles& grains() const { return grains_; }

  // Each grain looks for balls, since one thread for a large ball would have too many grains to look at.
  std::vector<Encounter> find_near(std::span<const Body> balls, double skin) {
    std::vector<Quad<double>> spheres, sorted;
    for (const Body& ball : balls) spheres.push_back({ball.position, ball.radius});
    if (spheres.empty()) return {};
    const double reach = skin * (1 + 1e-6);
    grid_.build(spheres, reach, model_.world.cell, workers_);
    for (const std::uint32_t ball : grid_.order()) sorted.push_back(spheres[ball]);
    const GridView grid = grid_.view();
    cell_starts_.assign({grid.cell_starts, grid.cell_of_points() + 1});
    const GapSearch on_device{{levels_.assign(grid.levels), cell_starts_.data()},
                              balls_.assign(sorted).data(),
                              model_.world.cell,
                              reach};
    grains_ = store_.fetch_if(IsNearBall{store_.columns().position, on_device}, indices_);
    loads_.clear();

    std::vector<Encounter> encounters;
    const GapSearch on_host{grid, sorted.data(), model_.world.cell, reach};
    for (std::uint32_t i = 0; i < grains_.size(); ++i)
      on_host.for_each_near(grains_.position[i],
                            [&](std::uint32_t place) { encounters.push_back({grid_.order()[place], i}); });
    std::ranges::stable_sort(encounters, {}, &Encounter::body);
    return encounters;
  }

  std::vector<std::uint32_t> take_by_id(std::span<const std::uint64_t> ids) {
    const IndexById index(ids.empty() ? std::vector<std::uint64_t>() : store_.fetch_ids());
    std::set<std::uint32_t> found;
    for (const std::uint64_t id : ids) found.insert(index[id]);
    found.erase(IndexById::kUnknown);
    take(std::vector(found.begin(), found.end()));
    const IndexById at_hand(grains_.id);
    std::vector<std::uint32_t> places(ids.size());
    std::ranges::transform(ids, places.begin(), [&](std::uint64_t id) { return at_hand[id]; });
    return places;
  }

  void let_go() { take({}); }

  void refresh() {
    if (indices_.size() > 0) grains_ = store_.fetch(indices_);
  }

  void add_load(std::size_t i, const Load& load) {
    loads_.resize(grains_.size());
    loads_[i] += load;
  }

  /// Adds the balls' loads to the grains'.
  void hand_over_loads() {
    store_.device().run(AddLoads{indices_.data(), sent_.assign(loads_).data(), store_.loads()},
                        loads_.size());
    loads_.clear();
  }

 private:
  void take(std::span<const std::uint32_t> indices) {
    indices_.assign(indices);
    grains_ = store_.fetch(indices_);
    loads_.clear();
  }

  const Model& model_;
  GrainStore& store_;
  const Workers& workers_;
  Particles grains_;
  std::vector<Load> loads_;  // Empty until a ball touches.
  SphereGrid grid_;
  Buffer<GridLevel> levels_{store_.device()};
  Buffer<Quad<double>> balls_{store_.device()};
  Buffer<std::uint32_t> cell_starts_{store_.device()}, indices_{store_.device()};
  Buffer<Load> sent_{store_.device()};
};

}  // namespace trundle::cuda
