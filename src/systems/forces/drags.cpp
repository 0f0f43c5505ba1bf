#include "systems/forces/drags.hpp"

namespace trundle {

DragResponse Drags::respond(std::size_t i, const Sphere& sphere, const Load& load, double kick) const {
  if (sphere.inverse_mass == 0) return {};
  return drag_response<Drag>(model_.forces.drags, spheres_.id(i), sphere,
                             spheres_.mass(i) * model_.world.gravity, load, kick);
}

void Drags::prepare(double kick) {
  if (kick == kept_for_kick_) return;
  kept_for_kick_ = kick;
  kept_.clear();
  const auto is_steady = [](const Drag& drag) {
    return drag.law.kind == laws::DragKind::kStokes && drag.law.lift == 0;
  };
  if (!std::ranges::all_of(model_.forces.drags, is_steady)) return;
  for (std::size_t i = spheres_.first_body(); i < spheres_.size(); ++i)
    kept_.push_back(respond(i, spheres_.sphere(i), {}, kick));
}

[[gnu::flatten]] double Drags::apply(std::size_t begin, std::size_t end, const ExpectedMotions& expected,
                                     double kick) const {
  const std::size_t first_kept = spheres_.size() - kept_.size();
  double from_wind = 0;
  for (std::size_t i = begin; i < std::min(end, first_kept); ++i) {
    const Sphere sphere = spheres_.sphere(i);
    if (sphere.inverse_mass == 0) continue;
    Load load = spheres_.load(i);
    if (const Motion* now = expected[i])
      from_wind += add_lift<Drag>(model_.forces.drags, spheres_.id(i), sphere.radius, *now, load);
    from_wind += respond(i, sphere, load, kick).add_to(load, sphere.motion.velocity);
    spheres_.set_load(i, load);
  }
  Bodies& bodies = spheres_.bodies();
  for (std::size_t i = std::max(begin, first_kept); i < end; ++i) {
    const std::size_t body = i - first_kept;
    from_wind += kept_[body].add_to(bodies.load(body), bodies.all[body].velocity);
  }
  return from_wind;
}

}  // namespace trundle
