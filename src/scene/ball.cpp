#include "scene/ball.hpp"

#include "geometry/solids/solid.hpp"

namespace trundle {

double Ball::contact_radius() const { return solid ? solid->contact_radius() : radius; }

std::string Ball::title() const {
  return (is_grain ? "grain " : solid ? "body " : "ball ") + quoted_text(name);
}

}  // namespace trundle
