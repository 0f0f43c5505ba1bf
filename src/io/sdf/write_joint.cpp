#include "io/sdf/write_joint.hpp"

#include "io/sdf/table_writer.hpp"

namespace trundle::sdf {
namespace {

// A static link of several collisions is several surfaces, which a group keeps from touching the other end.
Node end_name(const Link* link) {
  if (moves(link)) return {link->name};
  return {link != nullptr && link->collisions.size() == 1 ? link->collisions[0].name : std::string("world")};
}

void write_limits(const char* key, const JointAxis& axis, double zero, TableWriter& table) {
  if (axis.has_limits())
    table.set(key, Node::List{{axis.lower - zero}, {axis.upper - zero}}, axis.element["limit"]);
}

void write_losses(const JointAxis& axis, TableWriter& table) {
  const Element dynamics = axis.element["dynamics"];
  if (axis.friction > 0) table.set("friction", axis.friction, dynamics["friction"]);
  if (axis.damping > 0) table.set("damping", axis.damping, dynamics["damping"]);
}

void write_axes(const Joint& joint, TableWriter& table) {
  const JointAxis& axis = joint.axes[0];
  table.set("axis", axis.direction, axis.element["xyz"]);
  if (axis.position != 0) table.set("position", axis.position);
  write_limits("limits", axis, 0, table);
  if (axis.stiffness > 0) {
    table.set("stiffness", axis.stiffness, axis.element["dynamics"]["spring_stiffness"]);
    table.set("rest", axis.rest, axis.element["dynamics"]["spring_reference"]);
  }
  if (joint.axes.size() == 1) return;
  const JointAxis& second = joint.axes[1];
  table.set("second_axis", second.direction, second.element["xyz"]);
  write_limits("second_limits", second, second.position, table);
}

}  // namespace

void write_joint(const Joint& joint, Node& root) {
  if (joint.is_idle()) return;
  TableWriter table(root, {"joint", joint.name}, joint.frame->element);
  table.set("type", joint.type);
  table.set("between", Node::List{end_name(joint.parent), end_name(joint.child)});
  table.set("anchor", joint.anchor, joint.frame->element["pose"]);
  if (joint.type == "fixed") return;
  if (joint.type != "ball") write_axes(joint, table);
  write_losses(joint.axes[0], table);
  if (!joint.drive) return;
  TableWriter motor = table.table("motor", joint.drive);
  motor.set("speed", 0.0);
  if (joint.axes[0].most_effort < kInfinity) motor.set("max_effort", joint.axes[0].most_effort);
}

}  // namespace trundle::sdf
