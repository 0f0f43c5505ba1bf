#include "io/sdf/inertial.hpp"

#include "io/sdf/frame.hpp"

namespace trundle::sdf {

void Inertial::add(const Inertial& other, const Pose& place) {
  if (other.mass == 0) return;
  const Vec3 lever = place.to_world(other.centre) - centre;
  const double share = other.mass / (mass + other.mass);
  inertia = inertia + turned(place.rotation, other.inertia) + inertia_of_point(mass * share, lever);
  centre += share * lever;
  mass += other.mass;
}

Inertial inertial_as_written(const Frame& link) {
  const Element element = link.element["inertial"], inertia = element["inertia"];
  const double mass = element["mass"].number_or(1);
  if (mass == 0) return {element};
  const auto moment = [&](const char* tag) { return inertia[tag].number_or(1); };
  const double xy = inertia["ixy"].number_or(0), xz = inertia["ixz"].number_or(0),
               yz = inertia["iyz"].number_or(0);
  const Matrix3 tensor{{moment("ixx"), xy, xz}, {xy, moment("iyy"), yz}, {xz, yz, moment("izz")}};
  const Pose pose = link.place(element["pose"]);
  return {element, mass, pose.position, turned(pose.rotation, tensor)};
}

// A <mass> scales the whole, and leaves the centre of mass where the densities put it.
Inertial inertial_of_collisions(const Element& element, const std::vector<Collision>& collisions) {
  constexpr double kWaterDensity = 1000;
  const double usual_density = element["density"].number_or(kWaterDensity, Range::kPositive);
  Inertial sum{element};
  for (const Collision& collision : collisions) {
    if (collision.is_ground()) continue;
    const MassDistribution even = part_of(collision).mass_distribution();
    const double mass = even.volume * collision.element["density"].number_or(usual_density, Range::kPositive);
    sum.add({element, mass, even.centre, mass * even.inertia_per_mass}, collision.pose);
  }
  if (!element.flag_attribute("auto") || sum.mass == 0) return sum;
  const double mass = element["mass"].number_or(sum.mass, Range::kPositive);
  return {element, mass, sum.centre, (mass / sum.mass) * sum.inertia};
}

}  // namespace trundle::sdf
