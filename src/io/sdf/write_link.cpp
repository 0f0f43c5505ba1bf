#include "io/sdf/write_link.hpp"

#include "io/sdf/table_writer.hpp"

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

void write_pose(const Link& link, const Pose& pose, TableWriter& table) {
  const Element source = pose_source(*link.frame);
  table.set("position", pose.position, source);
  if (pose.is_turned()) table.set("rotation", pose.rotation, source);
}

void write_dimensions(const Collision& collision, TableWriter& table) {
  const Element shape = collision.geometry;
  if (collision.is("box")) table.set("size", collision.size, shape["size"]);
  if (collision.is("plane")) table.set("normal", collision.size, shape["normal"]);
  if (collision.radius > 0) table.set("radius", collision.radius, shape["radius"]);
  if (collision.is("cylinder")) table.set("length", collision.length, shape["length"]);
  if (collision.is("mesh")) {
    table.set("file", collision.mesh_file.string(), shape["uri"]);
    table.set("unit", collision.mesh_unit, shape["scale"]);
  }
}

// Only balls and bodies have groups, so a collision that something passes through is a fixed one of those.
void write_static(const Link& link, const Collision& collision, const MaterialSet& materials, Node& root) {
  const std::string kind = collision.group.empty() ? "surface" : collision.is("sphere") ? "ball" : "body";
  const std::string name =
      link.collisions.size() == 1 ? link.name : link.name + "::" + collision.element.name();
  TableWriter table(root, {kind, name}, collision.element);
  if (kind != "ball") table.set("shape", std::string(collision.geometry.tag()));
  write_dimensions(collision, table);
  table.set("material", materials.name_of(collision));
  write_pose(link, compose(link.frame->in_world(), collision.pose), table);
  if (collision.group.empty()) return;
  table.set("fixed", true);
  table.set("group", collision.group);
}

// Returns the frame of the ball or body, in the link's.
Pose write_shape(const Link& link, TableWriter& table) {
  if (link.collisions.empty()) {
    table.set("radius", 0.0);
    return {link.spin == Vec3{} ? Vec3{} : link.inertial.centre};
  }
  if (link.collisions.size() > 1) {
    Node::List spheres;
    for (const Collision& sphere : link.collisions) {
      const auto [x, y, z] = sphere.pose.position;
      spheres.push_back({Node::List{{x}, {y}, {z}, {sphere.radius}}});
    }
    table.set("shape", "clump");
    table.set("spheres", spheres);
    return {};
  }
  const Collision& collision = link.collisions[0];
  if (!link.is_ball()) table.set("shape", std::string(collision.geometry.tag()));
  write_dimensions(collision, table);
  return link.is_ball() ? Pose{collision.pose.position} : collision.pose;
}

void write_mass(const Link& link, const Pose& shape, TableWriter& table) {
  const Element source = link.frame->element["inertial"];
  table.set("mass", link.inertial.mass, source["mass"]);
  if (link.collisions.empty()) return;
  const Vec3 centre = shape.to_local(link.inertial.centre);
  if (centre != Vec3{} || link.collisions.size() > 1) table.set("centre_of_mass", centre, source["pose"]);
  table.set("inertia", turned(inverse(shape.rotation), link.inertial.inertia), source["inertia"]);
}

void write_rail(const Rail& rail, TableWriter table) {
  table.set("axis", rail.axis);
  table.set("stiffness", rail.stiffness);
  table.set("damping", rail.damping);
  table.set("offset", rail.offset);
}

void write_moving(const Link& link, const MaterialSet& materials, Node& root) {
  const bool is_point = link.collisions.empty();
  TableWriter table(root, {is_point || link.is_ball() ? "ball" : "body", link.name}, link.frame->element);
  const Pose shape = write_shape(link, table), own = link.frame->in_world();
  if (!is_point) table.set("material", materials.name_of(link.collisions[0]));
  write_mass(link, shape, table);
  write_pose(link, compose(own, shape), table);
  const Vec3 velocity =
      link.velocity + cross(link.spin, own.direction_to_world(shape.position - link.inertial.centre));
  if (velocity != Vec3{}) table.set("velocity", velocity);
  if (!is_point && link.spin != Vec3{}) table.set("spin", link.spin);
  if (!is_point && !link.collisions[0].group.empty()) table.set("group", link.collisions[0].group);
  if (link.rail) write_rail(*link.rail, table.table("rail", link.rail->joint));
}

}  // namespace

void write_link(const Link& link, const MaterialSet& materials, Node& root) {
  if (!link.is_static) return write_moving(link, materials, root);
  for (const Collision& collision : link.collisions) write_static(link, collision, materials, root);
}

}  // namespace trundle::sdf
