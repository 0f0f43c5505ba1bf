#include "setup/seating.hpp"

#include <utility>

#include "collision/periodic_images.hpp"
#include "core/math/bisect.hpp"
#include "setup/pressing.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

const PairLaw& sound_pair(const Model& model, MaterialIndex a, MaterialIndex b) {
  const PairLaw& pair = model.materials.pair(a, b);
  if (!pair.fault.empty()) throw InputError(pair.fault);
  return pair;
}

// The nearest face that can carry a weight, or else the nearest of all.
Nearest nearest_support(const Surface& surface, const Pose& pose, const Vec3& centre, const Vec3& gravity) {
  const Vec3 local = pose.to_local(centre);
  std::vector<std::uint32_t> faces;
  find_faces_near(surface.shape, local, kInfinity, faces);
  const auto rank = [&](const Nearest& n) {
    return std::pair(dot(n.normal, gravity) >= -1e-9 * length(gravity), n.distance);
  };
  Nearest best{{}, gravity, kInfinity};
  for (const std::uint32_t face : faces) {
    Nearest nearest = nearest_on(surface.shape, face, local);
    nearest = {pose.to_world(nearest.point), pose.direction_to_world(nearest.normal), nearest.distance};
    // A centre that lies in a triangle is on neither side yet.
    const bool undecided = std::holds_alternative<MeshShape>(surface.shape) && nearest.distance == 0;
    if (undecided && dot(nearest.normal, gravity) > 0) nearest.normal = -nearest.normal;
    if (rank(nearest) < rank(best)) best = nearest;
  }
  return best;
}

// Nothing touches a mesh from wholly within it. `offset` is from the body's centre.
bool is_within_mesh(const Body& body, const Vec3& offset) {
  return body.solid && std::ranges::any_of(body.solid->parts(), [&](const BodyPart& part) {
           const auto* shape = std::get_if<MeshShape>(&part.shape);
           return shape != nullptr && shape->mesh->side_of(part.placed(placed(body).pose).to_local(offset)) ==
                                          Mesh::Side::kInside;
         });
}

}  // namespace

std::optional<Seat> seat_ball(Body& ball, const Surface& surface, const Model& model, double time) {
  const PairLaw& pair = sound_pair(model, ball.material, surface.material);
  const Vec3& gravity = model.world.gravity;
  const Pose pose = surface.motion.pose_at(time);
  ball.position += PeriodicImages(surface.shape, pose, model.world.cell).nearest_shift(ball.position);
  Nearest seat = nearest_support(surface, pose, ball.position, gravity);
  // Backing away from one face of a hollow can bring another nearer, so look again until none is.
  for (int round = 0; round < 100; ++round) {
    const double depth = pair.depth_under(ball.radius, -ball.mass * dot(gravity, seat.normal), ball.radius);
    seat.distance = ball.radius - depth;
    ball.position = seat.point + seat.distance * seat.normal;
    const Nearest next = nearest_support(surface, pose, ball.position, gravity);
    if (next.distance >= seat.distance - 1e-3 * depth - 1e-12 * ball.radius) break;
    seat = next;
  }
  if (seat.distance < 0.5 * ball.radius) return std::nullopt;
  return Seat{seat.normal, laws::arm(ball.radius, ball.radius - seat.distance)};
}

std::optional<Seat> seat_body(Body& body, const Surface& surface, const Model& model, double time) {
  const Pose pose = surface.motion.pose_at(time);
  body.position += PeriodicImages(surface.shape, pose, model.world.cell).nearest_shift(body.position);
  const Nearest seat = nearest_support(surface, pose, body.position, model.world.gravity);
  const double weight = max(0.0, -body.mass * dot(model.world.gravity, seat.normal));
  const auto contacts = [&](double height) {
    return contacts_at(body, seat.point + height * seat.normal, surface.shape, pose);
  };
  const auto sinks = [&](double height) {
    double carried = 0;
    for (const BodyPoint& point : contacts(height)) {
      const PairLaw& pair = sound_pair(model, body.material_of(point.part), surface.material);
      carried += point.weight * pair.spring(point.radius, point.depth).force *
                 max(0.0, dot(point.normal, seat.normal));
    }
    return carried <= weight;
  };
  // From where it would stand on a plane, in strides too short to step through a mesh.
  const double stride = max(0.25 * body.contact_radius(), 1e-4 * body.radius);
  double high = reach_toward(body, -seat.normal);
  while (!sinks(high) && high < 4 * body.radius) high += stride;
  while (sinks(high - stride) && high > -body.radius) high -= stride;
  if (!sinks(high) || sinks(high - stride)) return std::nullopt;
  const double height = bisect(high - stride, high, sinks);
  const BodyPoint deepest = std::ranges::max(contacts(height), {}, &ContactPoint::depth);
  if (deepest.depth > 0.5 * deepest.radius) return std::nullopt;
  body.position = seat.point + height * seat.normal;
  return Seat{seat.normal, -dot(deepest.middle(), seat.normal)};
}

std::optional<Seat> seat_on_body(Body& body, const Body& carrier, const Model& model) {
  const Vec3& gravity = model.world.gravity;
  const Vec3 up = gravity == Vec3{} ? Vec3{0, 0, 1} : -normalized(gravity);
  const Vec3 offset = model.world.cell.shortest(carrier.position - body.position);
  BodyPoints points;
  const auto sinks = [&](double lift) {
    find_body_points(placed(body), placed(carrier, offset - lift * up), false, points);
    double carried = 0;
    for (const BodyPoint& point : points) {
      const PairLaw& pair =
          sound_pair(model, body.material_of(point.part), carrier.material_of(point.other_part));
      const double radius = laws::reduced_radius(point.radius, point.other_radius);
      carried += point.weight * pair.spring(radius, point.depth).force * max(0.0, dot(point.normal, up));
    }
    return carried <= body.mass * length(gravity);
  };
  const double level = dot(offset, up), reach = body.radius + carrier.radius;
  const double size = min(body.contact_radius(), carrier.contact_radius()),
               stride = max(0.2 * size, 1e-4 * reach);
  const auto lower_from = [&](double lift) -> std::optional<double> {
    for (; lift > level - reach; lift -= stride) {
      if (!sinks(lift - stride)) return bisect(lift - stride, lift, sinks);
    }
    return std::nullopt;
  };
  const auto is_deep = [&](const ContactPoint& point) { return point.depth > 0.01 * size; };
  const bool is_clear = level + reach > 0 && sinks(0) && std::ranges::none_of(points, is_deep) &&
                        !is_within_mesh(carrier, -offset);
  std::optional<double> lift = is_clear ? lower_from(0) : std::nullopt;
  if (!lift) lift = lower_from(level + reach);
  if (!lift || sinks(*lift)) return std::nullopt;
  const BodyPoint deepest = std::ranges::max(points, {}, &ContactPoint::depth);
  if (deepest.depth > 0.5 * size) return std::nullopt;
  body.position += *lift * up;
  return Seat{deepest.normal, -dot(deepest.middle(), deepest.normal)};
}

void complete_rolling(Body& ball, const Vec3& ground, const Seat& seat, bool has_spin) {
  const double arm = seat.arm;
  if (has_spin) {
    ball.velocity = ground + arm * cross(ball.spin, seat.normal);
  } else {
    ball.spin = cross(seat.normal, ball.velocity - ground) / arm;
  }
}

}  // namespace trundle
