#pragma once

#include "solvers/steps/balls.hpp"
#include "solvers/steps/forces/push.hpp"
#include "solvers/steps/grains/grain_solver.hpp"

namespace trundle {

/// Grains and then balls under one index, for the forces that treat them alike.
class AllSpheres {
 public:
  /// `grains` is null if they are kept elsewhere.
  AllSpheres(CpuBackend* grains, Balls& balls) : grains_(grains), balls_(balls) {}

  [[nodiscard]] std::size_t size() const { return first_ball() + balls_.size(); }
  [[nodiscard]] std::size_t first_ball() const { return grains_ != nullptr ? grains_->size() : 0; }
  [[nodiscard]] Balls& balls() const { return balls_; }

  [[nodiscard]] std::uint64_t id(std::size_t i) const {
    return i < first_ball() ? grains_->all().id[i] : ball(i).id;
  }
  [[nodiscard]] double mass(std::size_t i) const {
    return i < first_ball() ? grains_->all().mass[i] : ball(i).mass;
  }
  [[nodiscard]] Sphere sphere(std::size_t i) const {
    return i < first_ball() ? grains_->sphere(i) : balls_.sphere(i - first_ball());
  }
  [[nodiscard]] Load load(std::size_t i) const {
    return i < first_ball() ? grains_->load(i) : balls_.load(i - first_ball());
  }

  void set_load(std::size_t i, const Load& load) const {
    if (i < first_ball()) return grains_->set_load(i, load);
    balls_.load(i - first_ball()) = load;
  }

  /// After the coming kick. Known once the step is planned.
  [[nodiscard]] Motion next(std::size_t i, const Clock& clock) const {
    return i < first_ball() ? grains_->motion_after(i, clock.kick(), clock) : balls_.next(i - first_ball());
  }

 private:
  [[nodiscard]] const Body& ball(std::size_t i) const { return balls_.all()[i - first_ball()]; }

  CpuBackend* grains_;
  Balls& balls_;
};

}  // namespace trundle
