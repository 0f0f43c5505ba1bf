#include "app/view/contact_points.hpp"

#include <unordered_map>

#include "collision/collide.hpp"

namespace trundle::view {
namespace {

// By id, each turned as it is but at the origin.
std::unordered_map<std::uint64_t, Collider> shapes_of(const Solver& solver) {
  std::unordered_map<std::uint64_t, Collider> shapes;
  for (std::size_t i = 0; i < solver.sphere_count() - solver.balls().size(); ++i) {
    const SphereReport grain = solver.sphere(i);
    shapes[grain.id] = {nullptr, grain.radius};
  }
  for (const Body& ball : solver.balls())
    shapes[ball.id] = {ball.solid.get(), ball.radius, {{}, ball.rotation}};
  return shapes;
}

}  // namespace

std::vector<PointForce> contact_points(const Solver& solver) {
  const std::vector<ContactReport> contacts = solver.contacts();
  const auto shapes = shapes_of(solver);
  std::vector<PointForce> points;
  std::vector<ContactPoint> found;
  for (std::size_t i = 0, of_pair = 0; i < contacts.size(); ++i) {
    const ContactReport& contact = contacts[i];
    if (contact.with_surface) {
      points.push_back({contact.end, contact.force});
      continue;
    }
    // The points of a pair are reported together, in the order in which the geometry finds them.
    const bool is_same_pair = i > 0 && !contacts[i - 1].with_surface && contacts[i - 1].id == contact.id &&
                              contacts[i - 1].other_id == contact.other_id;
    of_pair = is_same_pair ? of_pair + 1 : 0;
    if (!is_same_pair) {
      Collider other = shapes.at(contact.other_id);
      other.pose.position = contact.end - contact.start;
      find_contacts(shapes.at(contact.id), other, found);
    }
    // Rounding may part what only just touches.
    if (of_pair < found.size()) points.push_back({contact.start + found[of_pair].middle(), contact.force});
  }
  return points;
}

}  // namespace trundle::view
