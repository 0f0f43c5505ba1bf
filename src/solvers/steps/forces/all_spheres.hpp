#pragma once

#include "solvers/steps/balls.hpp"
#include "solvers/steps/grains/grain_solver.hpp"

namespace trundle {

/// Grains and then balls under one index, for the forces that treat them alike.
class AllSpheres {
 public:
  AllSpheres(GrainSolver& grains, Balls& balls)
      : grains_(grains), balls_(balls), first_ball_(grains.size()) {}

  [[nodiscard]] std::size_t size() const { return first_ball_ + balls_.size(); }
  [[nodiscard]] std::size_t first_ball() const { return first_ball_; }
  [[nodiscard]] Balls& balls() const { return balls_; }

  [[nodiscard]] std::uint64_t id(std::size_t i) const {
    return i < first_ball_ ? grains_.all().id[i] : ball(i).id;
  }
  [[nodiscard]] double mass(std::size_t i) const {
    return i < first_ball_ ? grains_.all().mass[i] : ball(i).mass;
  }
  [[nodiscard]] Sphere sphere(std::size_t i) const {
    return i < first_ball_ ? grains_.sphere(i) : balls_.sphere(i - first_ball_);
  }
  [[nodiscard]] Load load(std::size_t i) const {
    return i < first_ball_ ? grains_.load(i) : balls_.load(i - first_ball_);
  }

  void set_load(std::size_t i, const Load& load) const {
    if (i < first_ball_) return grains_.set_load(i, load);
    balls_.load(i - first_ball_) = load;
  }

  /// After the coming kick. Known once the step is planned.
  [[nodiscard]] Motion next(std::size_t i, const Clock& clock) const {
    return i < first_ball_ ? grains_.motion_after(i, clock.kick(), clock) : balls_.next(i - first_ball_);
  }

 private:
  [[nodiscard]] const Ball& ball(std::size_t i) const { return balls_.all()[i - first_ball_]; }

  GrainSolver& grains_;
  Balls& balls_;
  std::size_t first_ball_;
};

/// What users' forces do to one sphere. Their work is counted as coming from outside.
struct Push {
  Vec3 force{}, torque{};
};

}  // namespace trundle
