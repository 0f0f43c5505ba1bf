#include "state/body.hpp"

#include "collision/body_shape.hpp"

namespace trundle {

double Body::contact_radius() const { return solid ? solid->contact_radius() : radius; }

std::string Body::title() const { return (solid || is_shapeless() ? "body " : "ball ") + quoted_text(name); }

}  // namespace trundle
