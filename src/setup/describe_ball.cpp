#include "setup/describe_ball.hpp"

#include <fmt/format.h>

#include "collision/body_shape.hpp"
#include "collision/mesh_topology.hpp"
#include "core/overloaded.hpp"

namespace trundle {
namespace {

std::string list_text(const Vec3& a, std::string_view unit) {
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}]{}", a.x, a.y, a.z, unit);
}

std::string part_text(const Shape& shape) {
  const std::string kind =
      std::visit(Overloaded{[](const BoxShape&) -> std::string { return "box"; },
                            [](const CylinderShape&) -> std::string { return "cylinder"; },
                            [](const CapsuleShape&) -> std::string { return "capsule"; },
                            [](const ConeShape&) -> std::string { return "cone"; },
                            [](const EllipsoidShape&) -> std::string { return "ellipsoid"; },
                            [](const MeshShape& own) {
                              return fmt::format("{} mesh of {} triangles",
                                                 own.mesh->topology().is_closed ? "closed" : "open",
                                                 own.mesh->triangles().size());
                            },
                            [](const auto&) -> std::string { return "sphere"; }},
                 shape);
  return fmt::format("{}, size {}", kind, list_text(bounds_of(shape).size(), " m"));
}

std::string shape_text(const Body& ball) {
  if (ball.is_shapeless()) return "body with no shape";
  if (!ball.solid) return "ball, radius " + si_text(ball.radius, dim::kLength);
  if (ball.solid->is_clump()) return fmt::format("clump of {} spheres", ball.solid->spheres().size());
  const std::vector<BodyPart>& parts = ball.solid->parts();
  return parts.size() == 1 ? part_text(parts[0].shape) : fmt::format("body of {} parts", parts.size());
}

}  // namespace

std::vector<std::string> ball_lines(const Body& ball) {
  std::vector<std::string> lines{fmt::format("{}{}, {}, at {}", ball.fixed ? "fixed " : "", shape_text(ball),
                                             si_text(ball.mass, dim::kMass), list_text(ball.position, " m"))};
  if (ball.solid || ball.is_shapeless() || !ball.is_balanced()) {
    const auto [least, middle, most] = eigenvalues(ball.inertia);
    lines.push_back(fmt::format("centre of mass {}, principal moments {}",
                                list_text(ball.centre_of_mass, " m"),
                                list_text({least, middle, most}, " kg m^2")));
  }
  if (ball.rail) {
    lines.push_back(fmt::format("on a rail along {}, {}", list_text(ball.rail->axis, ""),
                                si_text(ball.rail->stiffness, dim::kStiffness)));
  }
  if (!ball.group.empty()) lines.push_back("passes through the rest of group " + quoted_text(ball.group));
  return lines;
}

}  // namespace trundle
