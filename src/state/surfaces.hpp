#pragma once

#include "collision/surface_tree.hpp"
#include "state/body.hpp"
#include "state/particles.hpp"
#include "state/surface_body.hpp"

namespace trundle {

/// A scene's surfaces as they stand at one step, in the model's order. systems/drivers.hpp moves them.
struct Surfaces {
  std::shared_ptr<const std::vector<Shape>> shapes;
  std::vector<SurfaceMotion> motions;  ///< The model's, with their steering.
  std::vector<std::uint32_t> varying;  ///< Those whose motion `varies`, ascending.
  std::vector<PlacedSurface> placed;
  std::vector<SurfaceBody> bodies;
  SurfaceTree tree;  ///< Over `placed`.
  /// A surface that appears would throw out whatever it cuts deeply, so it lets that pass until it has come
  /// clear.
  std::vector<std::uint32_t> appeared;  ///< Since the lists were made.
  std::vector<Passing> passing;         ///< Ascending.
  double top_speed = 0;                 ///< No face that `find_faces` left out comes nearer more quickly.
  double steady_speed = 0;              ///< The same, of those that do not vary.
  double next_change = kInfinity;       ///< The time at which one next appears or vanishes.
  double next_kink = kInfinity;         ///< Set by a solver whose coming step may end at one.

  [[nodiscard]] bool empty() const { return placed.empty(); }
  [[nodiscard]] bool any_moves() const { return std::ranges::any_of(bodies, &SurfaceBody::moves); }
  [[nodiscard]] bool vary() const { return !varying.empty(); }
  /// At any time within the coming step. If that ends at a jump, it is the velocity before the jump.
  [[nodiscard]] SurfaceVelocity<double> velocity_at(std::uint32_t surface, double time) const;
  /// With the model, these give the motions.
  [[nodiscard]] std::vector<Steering> steerings() const;
  void take_steerings(std::span<const Steering> all);

  [[nodiscard]] Faces set_of(std::span<const Face> faces) const {
    return {faces, shapes->data(), placed.data()};
  }

  /// Replaces `faces` by those within `reach` of `centre`.
  void find_faces(const Vec3& centre, double reach, std::vector<Face>& faces) const;

  /// If so, `passing` must be found anew before the lists are made.
  [[nodiscard]] bool may_be_passed() const { return !appeared.empty() || !passing.empty(); }
  [[nodiscard]] bool is_passed(std::uint64_t id, std::uint32_t surface) const {
    return !passing.empty() && std::ranges::binary_search(passing, Passing{grain_id(id), surface});
  }
  [[nodiscard]] std::vector<Passing> find_passing(const Model& model, const Particles& grains,
                                                  std::span<const Body> free_bodies = {}) const;
  void let_pass(std::vector<Passing> all);
};

/// What all the contacts of a step share.
struct StepContext {
  const Model& model;
  const Surfaces& surfaces;
  const Clock& clock;
};

}  // namespace trundle
