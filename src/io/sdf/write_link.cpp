#include "io/sdf/write_link.hpp"

namespace trundle::sdf {
namespace {

// The <pose> that a user would edit to move the link.
Element pose_source(const Frame& link) {
  for (const Frame* frame = &link; frame->scope != nullptr; frame = frame->scope) {
    if (frame->include["pose"]) return frame->include["pose"];
    if (frame->element["pose"]) return frame->element["pose"];
  }
  return link.element;
}

void write_pose(const Pose& pose, const Element& source, TableWriter& table) {
  table.set("position", pose.position, source);
  if (pose.is_turned()) table.set("rotation", pose.rotation, source);
}

void write_collision(const Collision& collision, bool is_ball, const MaterialSet& materials,
                     TableWriter& table) {
  if (!is_ball) table.set("shape", collision.shape);
  write_dimensions(collision, table);
  table.set("material", materials.name_of(collision));
}

// Only balls and bodies have groups, so a collision that something passes through is a fixed one of those.
void write_static(const Link& link, const Collision& collision, const MaterialSet& materials, Node& root) {
  const std::string kind = collision.group.empty() ? "surface" : collision.is("sphere") ? "ball" : "body";
  TableWriter table(root, {kind, collision.name}, collision.element);
  write_collision(collision, kind == "ball", materials, table);
  write_pose(compose(link.pose, collision.pose), pose_source(*link.frame), table);
  if (collision.group.empty()) return;
  table.set("fixed", true);
  table.set("group", collision.group);
  if (!collision.is("mesh")) return;
  // These move nothing, but an open mesh has none of its own.
  table.set("mass", 1.0);
  table.set("inertia", 1.0);
}

// The frame of the ball or body, in the link's.
Pose body_frame(const Link& link) {
  if (link.is_plain())
    return link.is_ball() ? Pose{link.collisions[0].pose.position} : link.collisions[0].pose;
  return {link.has_force() ? link.inertial.centre : Vec3{}};
}

void write_parts(const Link& link, const MaterialSet& materials, TableWriter& table) {
  Node::List parts;
  for (const Collision& collision : link.collisions) {
    TableWriter part(parts.emplace_back(), collision.element);
    write_collision(collision, false, materials, part);
    write_pose(compose(inverted(body_frame(link)), collision.pose), collision.element["pose"], part);
  }
  table.set("parts", parts);
  if (!parts.empty()) table.set("material", materials.name_of(link.collisions[0]));
}

void write_inertia(const Link& link, const Pose& frame, TableWriter& table) {
  const Element source = link.inertial.element;
  const Vec3 centre = frame.to_local(link.inertial.centre);
  // The default is the middle of the volume, which for other shapes is not the origin.
  const bool is_symmetric =
      link.is_plain() && !link.collisions[0].is("mesh") && !link.collisions[0].is("cone");
  if (centre != Vec3{} || !is_symmetric) table.set("centre_of_mass", centre, source["pose"]);
  table.set("inertia", turned(inverse(frame.rotation), link.inertial.inertia), source["inertia"]);
}

void write_moving(const Link& link, const MaterialSet& materials, Node& root) {
  const bool is_point = link.is_point();
  TableWriter table(root, {is_point || link.is_ball() ? "ball" : "body", link.name}, link.frame->element);
  if (is_point) {
    table.set("radius", 0.0);
  } else if (link.is_plain()) {
    write_collision(link.collisions[0], link.is_ball(), materials, table);
  } else {
    write_parts(link, materials, table);
  }
  const Pose frame = body_frame(link);
  table.set("mass", link.inertial.mass, link.inertial.element["mass"]);
  if (!is_point) write_inertia(link, frame, table);
  write_pose(compose(link.pose, frame), pose_source(*link.frame), table);
  const Vec3 velocity =
      link.velocity + cross(link.spin, link.pose.direction_to_world(frame.position - link.inertial.centre));
  if (velocity != Vec3{}) table.set("velocity", velocity);
  if (link.spin != Vec3{}) table.set("spin", link.spin);
  if (!link.collisions.empty() && !link.collisions[0].group.empty())
    table.set("group", link.collisions[0].group);
}

}  // namespace

void write_link(const Link& link, const MaterialSet& materials, Node& root) {
  if (!link.is_static) return write_moving(link, materials, root);
  for (const Collision& collision : link.collisions) write_static(link, collision, materials, root);
}

}  // namespace trundle::sdf
