#include "io/sdf/link.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace trundle::sdf {
namespace {

using Kind = Frame::Kind;

bool is_static(const Frame& model) {
  if (model.kind == Kind::kWorld) return false;
  const bool own =
      model.include["static"].flag_or(!model.is_merged && model.element["static"].flag_or(false));
  return own || is_static(*model.scope);
}

std::string scene_name(const Frame& link) {
  const Frame& model = link.scope->unmerged();
  const auto is_other_part = [&](const auto& entry) {
    return entry.second != &link && (entry.second->kind == Kind::kLink || entry.second->kind == Kind::kModel);
  };
  return std::ranges::any_of(model.by_name, is_other_part) ? link.full_name() : model.full_name();
}

// Some programs need a collision on every link, and get an empty one.
bool has_no_size(const Element& shape) {
  if (shape.tag() == "box") return shape["size"].vector_or({1, 1, 1}) == Vec3{};
  return (shape.tag() == "sphere" || shape.tag() == "cylinder") && shape["radius"].number_or(1) == 0;
}

void read_collision(const Element& element, const Element& physics, Resources& resources, Report& report,
                    Link& link) {
  const std::vector<Element> shapes = element.get("geometry").children();
  if (shapes.size() > 1) shapes[1].refuse("a <geometry> holds one shape");
  if (shapes.empty() || shapes[0].tag() == "empty") return;
  if (has_no_size(shapes[0]))
    return report.warn(shapes[0], "a shape of size 0 touches nothing, and is left out");
  Collision collision{.element = element, .geometry = shapes[0], .pose = link.frame->place(element["pose"])};
  collision.surface = read_surface(element["surface"], physics.attribute("type"), report);
  if (collision.surface.touches_nothing() && !link.frame->element["inertial"].flag_attribute("auto")) return;
  if (const std::string fault = read_geometry(collision, resources); !fault.empty())
    return link.reject(report, collision.geometry, fault);
  link.collisions.push_back(std::move(collision));
}

Inertial read_inertial(const Link& link, Report& report) {
  const Element element = link.frame->element["inertial"];
  if (element["fluid_added_mass"])
    link.reject(report, element["fluid_added_mass"], "<fluid_added_mass> is not supported");
  if (!element.flag_attribute("auto")) return inertial_as_written(*link.frame);
  Inertial inertial = inertial_of_collisions(element, link.collisions);
  if (inertial.mass == 0) link.reject(report, element, "<inertial auto> needs a solid collision");
  return inertial;
}

// Neither URDF nor older SDF keeps the names of collisions apart.
void name_collisions(Link& link) {
  std::map<std::string, int> uses;
  for (Collision& collision : link.collisions) {
    collision.name = link.name;
    if (link.collisions.size() == 1) continue;
    const std::string own =
        collision.element.attribute("name").empty() ? "collision" : collision.element.name();
    const int use = ++uses[own];
    collision.name += use == 1 ? "::" + own : fmt::format("::{}::{}", own, use);
  }
}

}  // namespace

Link read_link(const Frame& frame, const Element& physics, Resources& resources, Report& report) {
  const Element element = frame.element, decay = element["velocity_decay"];
  const bool model_self_collides = frame.scope->unmerged().element["self_collide"].flag_or(false);
  Link link{.frame = &frame,
            .name = scene_name(frame),
            .is_static = is_static(*frame.scope) || element["kinematic"].flag_or(false),
            .self_collides = element["self_collide"].flag_or(model_self_collides)};
  if (!element["gravity"].flag_or(true)) link.gravity = element["gravity"];
  if (decay["linear"].number_or(0) != 0 || decay["angular"].number_or(0) != 0) link.decay = decay;
  for (const Element& collision : element.children("collision"))
    read_collision(collision, physics, resources, report, link);
  if (!link.is_static) link.inertial = read_inertial(link, report);
  std::erase_if(link.collisions,
                [](const Collision& collision) { return collision.surface.touches_nothing(); });
  name_collisions(link);
  return link;
}

void check_link(const Link& link, Report& report) {
  if (const Element kinematic = link.frame->element["kinematic"];
      kinematic.flag_or(false) && (link.velocity != Vec3{} || link.spin != Vec3{})) {
    link.reject(report, kinematic, "a <kinematic> link cannot have a velocity");
  }
  if (link.is_static) return;
  for (const Collision& collision : link.collisions) {
    if (!collision.is_ground()) continue;
    link.reject(report, collision.geometry,
                fmt::format("only a static link can be a <{}>", collision.geometry.tag()));
  }
}

}  // namespace trundle::sdf
