#include "setup/describe_ball.hpp"

#include <fmt/core.h>

#include "collision/body_shape.hpp"

namespace trundle {
namespace {

std::string list_text(const Vec3& a, std::string_view unit) {
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}]{}", a.x, a.y, a.z, unit);
}

std::string shape_text(const Body& ball) {
  if (!ball.solid) return "ball, radius " + si_text(ball.radius, dim::kLength);
  if (ball.solid->is_clump()) return fmt::format("clump of {} spheres", ball.solid->spheres().size());
  return fmt::format("{}, size {}", ball.solid->kind(),
                     list_text(bounds_of(ball.solid->shape()).size(), " m"));
}

}  // namespace

std::vector<std::string> ball_lines(const Body& ball) {
  std::vector<std::string> lines{fmt::format("{}{}, {}, at {}", ball.fixed ? "fixed " : "", shape_text(ball),
                                             si_text(ball.mass, dim::kMass), list_text(ball.position, " m"))};
  if (ball.solid || !ball.is_balanced()) {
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
