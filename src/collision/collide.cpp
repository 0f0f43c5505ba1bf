#include "collision/collide.hpp"

#include "collision/body_points.hpp"

namespace trundle {

void collide(const Collider& a, const Collider& b, Manifold& manifold) {
  thread_local BodyPoints points;
  find_body_points(a, b, false, points);
  manifold.assign(points.begin(), points.end());
}

void collide(const Collider& a, const Faces& faces, Manifold& manifold) {
  thread_local BodyPoints points;
  find_body_points(a, faces, false, points);
  manifold.assign(points.begin(), points.end());
}

}  // namespace trundle
