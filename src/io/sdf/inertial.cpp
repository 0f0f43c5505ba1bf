#include "io/sdf/link.hpp"

namespace trundle::sdf {
namespace {

constexpr double kWaterDensity = 1000;

// The volume, and the moments of inertia per mass along the shape's own axes.
std::pair<double, Vec3> solid_of(const Collision& shape) {
  const double r2 = square(shape.radius);
  if (shape.is("sphere")) return {4.0 / 3 * kPi * r2 * shape.radius, 0.4 * Vec3{r2, r2, r2}};
  if (shape.is("cylinder")) {
    const double across = r2 / 4 + square(shape.length) / 12;
    return {kPi * r2 * shape.length, {across, across, r2 / 2}};
  }
  const auto [x, y, z] = shape.size;
  return {x * y * z, (1.0 / 12) * Vec3{y * y + z * z, x * x + z * z, x * x + y * y}};
}

// A <mass> scales the whole, and leaves the centre of mass where the densities put it.
Inertial from_collisions(const Element& element, const std::vector<Collision>& collisions) {
  const double usual_density = element["density"].number_or(kWaterDensity, Range::kPositive);
  Inertial sum{.mass = 0, .inertia = {}};
  for (const Collision& collision : collisions) {
    const auto [volume, moments] = solid_of(collision);
    const double mass = volume * collision.element["density"].number_or(usual_density, Range::kPositive);
    const Vec3 lever = collision.pose.position - sum.centre;
    const double share = mass / (sum.mass + mass);
    sum.inertia = sum.inertia + turned(collision.pose.rotation, diagonal(mass * moments)) +
                  inertia_of_point(sum.mass * share, lever);
    sum.centre += share * lever;
    sum.mass += mass;
  }
  const double mass = element["mass"].number_or(sum.mass, Range::kPositive);
  return {mass, sum.centre, (mass / sum.mass) * sum.inertia};
}

Inertial as_written(const Frame& link, const Element& element) {
  const Element inertia = element["inertia"];
  const auto moment = [&](const char* tag) { return inertia[tag].number_or(1); };
  const double xy = inertia["ixy"].number_or(0), xz = inertia["ixz"].number_or(0),
               yz = inertia["iyz"].number_or(0);
  const Matrix3 tensor{{moment("ixx"), xy, xz}, {xy, moment("iyy"), yz}, {xz, yz, moment("izz")}};
  const Pose pose = link.place(element["pose"]);
  return {element["mass"].number_or(1), pose.position, turned(pose.rotation, tensor)};
}

}  // namespace

Inertial read_inertial(const Link& link, Report& report) {
  const Element element = link.frame->element["inertial"];
  if (element["fluid_added_mass"])
    link.reject(report, element["fluid_added_mass"], "<fluid_added_mass> is not supported");
  if (!element.flag_attribute("auto")) return as_written(*link.frame, element);
  if (link.collisions.empty()) link.reject(report, element, "<inertial auto> needs a solid collision");
  return from_collisions(element, link.collisions);
}

}  // namespace trundle::sdf
