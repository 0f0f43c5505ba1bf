#pragma once

#include "solvers/steps/surface_contacts.hpp"

namespace trundle {

/// A body's impacts on surfaces. One lasts from the first point that touches a surface to the last that
/// leaves it, and has the depth and speeds of the deepest point and the force of all.
class BodyImpacts {
 public:
  /// Call at every step, once the contacts are found.
  void follow(const StepContext& context, const Sphere& whole, std::span<const LoggedContact> contacts,
              const std::string& name, std::vector<Impact>& impacts);

  void serialise(Archive& archive);

 private:
  struct Visit {
    SurfacePlace deepest;
    bool is_impact;  // Not so if the body started on the surface, or slid on to it from another.
    ImpactLog log;
  };

  std::vector<Visit> visits_;
};

}  // namespace trundle
