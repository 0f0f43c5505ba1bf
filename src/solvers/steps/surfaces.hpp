#pragma once

#include "collision/collide.hpp"
#include "model/model.hpp"
#include "solvers/steps/clock.hpp"
#include "solvers/steps/surfaces_view.hpp"

namespace trundle {

/// A scene's surfaces as they stand at one step.
class Surfaces {
 public:
  using Passing = trundle::Passing;

  explicit Surfaces(const Model& model);

  void set_time(const Clock& clock);

  /// The time at which a surface next appears or vanishes.
  [[nodiscard]] double next_change() const { return next_change_; }
  /// A surface that appears would throw out whatever it cuts, so it lets that pass until it has come clear.
  void change(const Clock& clock);
  /// If so, call `let_pass` before the lists are made, with what `find_passing` finds among all spheres.
  [[nodiscard]] bool may_be_passed() const { return !appeared_.empty() || !passing_.empty(); }
  [[nodiscard]] std::vector<Passing> find_passing(const Particles& grains,
                                                  std::span<const Body> balls = {}) const;
  void let_pass(std::vector<Passing> passing);
  /// Takes from a sphere's faces those of the surfaces that it is passing through.
  void drop_passed(std::uint64_t id, std::vector<Face>& faces) const;

  [[nodiscard]] const Surface& operator[](std::size_t index) const { return model_.surfaces[index]; }
  [[nodiscard]] bool empty() const { return placed_.empty(); }
  [[nodiscard]] bool exists(std::size_t index) const { return placed_[index].exists; }
  /// True also for a belt.
  [[nodiscard]] bool moves(std::size_t index) const { return placed_[index].moves; }
  [[nodiscard]] const Pose& pose(std::size_t index) const { return placed_[index].pose; }
  /// No face that find_faces left out comes nearer more quickly than this.
  [[nodiscard]] double top_speed() const { return top_speed_; }

  [[nodiscard]] std::span<const SurfaceBody> placements() const { return placed_; }
  /// Ascending.
  [[nodiscard]] std::span<const Passing> passing() const { return passing_; }

  /// Replaces `faces` by those within `reach` of `centre`.
  void find_faces(const Vec3& centre, double reach, std::vector<Face>& faces) const;

  /// Replaces `touches` by the sphere's contacts, as a SurfacesView finds them.
  void find_touches(const Vec3& centre, double radius, std::span<const Face> faces,
                    std::vector<SurfaceTouch>& touches) const;
  /// The same for a body, whose shape is given as if its centre were the origin.
  void find_touches(const Vec3& centre, const Collider& body, std::span<const Face> faces,
                    std::vector<SurfaceTouch>& touches) const;
  /// The place on one face that is nearest to a sphere. The depth is below 0 if there is a gap.
  [[nodiscard]] SurfaceTouch nearest(const Face& face, const Vec3& centre, double radius) const;

  /// Which surfaces exist, and what passes through them. A reader then calls `set_time`.
  void serialise(Archive& archive);

 private:
  void place(std::size_t index, const Clock& clock);
  [[nodiscard]] SurfacesView<Shape> view() const { return {placed_, shapes_.data()}; }

  const Model& model_;
  std::vector<SurfaceBody> placed_;
  std::vector<Shape> shapes_;
  std::vector<std::uint32_t> appeared_;  // Since the lists were made.
  std::vector<Passing> passing_;         // Ascending.
  double top_speed_ = 0, next_change_ = kInfinity;
};

}  // namespace trundle
