#include "io/sdf/urdf.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "io/sdf/schema.hpp"
#include "io/sdf/urdf_extensions.hpp"

namespace trundle::sdf {
namespace {

std::string needed_attribute(const Element& element, const char* name) {
  std::string value = element.attribute(name);
  if (value.empty()) element.refuse(fmt::format("needs the attribute '{}'", name));
  return value;
}

// As in <sphere radius="1"/>, which becomes <sphere><radius>1</radius></sphere>.
void attributes_to_children(const Element& element, std::initializer_list<const char*> names, Draft draft) {
  for (const char* name : names) {
    if (!element.attribute(name).empty()) draft.add(name, element, element.attribute(name));
  }
}

Draft translate_origin(const Element& owner, Draft& draft) {
  const Element origin = owner["origin"];
  const Vec3 at = origin.vector_attribute("xyz"), turn = origin.vector_attribute("rpy");
  return draft.add("pose", origin,
                   fmt::format("{} {} {} {} {} {}", at.x, at.y, at.z, turn.x, turn.y, turn.z));
}

// What URDF leaves out is 0, where SDF's is 1.
void translate_inertial(const Element& inertial, Draft draft) {
  translate_origin(inertial, draft);
  draft.add("mass", inertial["mass"], inertial ? needed_attribute(inertial.get("mass"), "value") : "0");
  const Element inertia = inertial["inertia"];
  Draft moments = draft.add("inertia", inertia);
  for (const char* name : {"ixx", "iyy", "izz", "ixy", "ixz", "iyz"})
    moments.add(name, inertia, inertia.attribute(name).empty() ? "0" : inertia.attribute(name));
}

// The schema has already rejected any other shape.
void translate_shape(const Element& shape, Draft& geometry) {
  const bool is_long = shape.tag() == "cylinder" || shape.tag() == "capsule";
  if (!is_long && shape.tag() != "box" && shape.tag() != "sphere" && shape.tag() != "mesh") return;
  Draft draft = geometry.add(std::string(shape.tag()), shape);
  const auto take = [&](const char* name) { draft.add(name, shape, needed_attribute(shape, name)); };
  if (shape.tag() == "box") take("size");
  if (is_long || shape.tag() == "sphere") take("radius");
  if (is_long) take("length");
  if (shape.tag() != "mesh") return;
  draft.add("uri", shape, needed_attribute(shape, "filename"));
  attributes_to_children(shape, {"scale"}, draft);
}

UrdfLink translate_link(const Element& link, Draft& model, Report& report) {
  UrdfLink made{model.add("link", link).set_attribute("name", link.name())};
  translate_inertial(link["inertial"], made.link.add("inertial", link["inertial"]));
  if (link.name() == "world") made.link.add("kinematic", link, "true");
  if (link["contact"])
    report.warn(link["contact"],
                "PyBullet's <contact> has no effect, as in Gazebo; use a <gazebo> extension");
  for (const Element& collision : link.children("collision")) {
    Draft draft = made.link.add("collision", collision);
    draft.set_attribute("name", collision.attribute("name"));
    translate_origin(collision, draft);
    Draft geometry = draft.add("geometry", collision.get("geometry"));
    for (const Element& shape : collision["geometry"].children()) {
      translate_shape(shape, geometry);
    }
    made.collisions.push_back(draft);
  }
  return made;
}

void translate_axis(const Element& joint, Draft draft) {
  const Element axis = joint["axis"], limit = joint["limit"];
  draft.add("xyz", axis, axis.attribute("xyz").empty() ? "1 0 0" : axis.attribute("xyz"));
  attributes_to_children(joint["dynamics"], {"damping", "friction"},
                         draft.add("dynamics", joint["dynamics"]));
  if (joint["mimic"]) draft.add("mimic", joint["mimic"]);
  if (!limit) return;
  Draft limits = draft.add("limit", limit);
  attributes_to_children(limit, {"effort"}, limits);
  for (const char* end : {"lower", "upper"})
    limits.add(end, limit, limit.attribute(end).empty() ? "0" : limit.attribute(end));
}

class UrdfTranslator {
 public:
  UrdfTranslator(const Element& robot, Draft model, Report& report) : robot_(robot), made_{model} {
    for (const Element& link : robot.children("link")) {
      if (!names_.insert(link.name()).second)
        link.refuse("there is already a link named " + quoted_text(link.name()));
      if (link.name() != "world" || link["collision"])
        made_.links.emplace(link.name(), translate_link(link, made_.model, report));
    }
    if (names_.empty()) robot.refuse("needs a <link>");
    for (const Element& joint : robot.children("joint")) translate_joint(joint);
    check_for_one_root();
    apply_extensions(robot, made_, report);
    for (auto& [name, joint] : made_.joints) {
      if (joint.merges) joint.joint.set_attribute(kMergeMark, "true");
    }
  }

 private:
  std::string link_named_by(const Element& end) const {
    std::string name = needed_attribute(end, "link");
    if (names_.contains(name) || name == "world") return name;
    end.refuse(fmt::format("there is no link {}; {}", quoted_text(name),
                           suggestion(name, {names_.begin(), names_.end()})));
  }

  // A joint's <origin> places its child, whose frame is also the joint's.
  void translate_joint(const Element& joint) {
    const std::string parent = link_named_by(joint.get("parent")), child = link_named_by(joint.get("child"));
    if (child == "world") joint["child"].refuse("the world cannot be a child");
    if (!children_.insert(child).second)
      joint["child"].refuse(quoted_text(child) + " is already the child of another joint; URDF has no loops");
    translate_origin(joint, made_.links.at(child).link)
        .set_attribute("relative_to", parent == "world" ? "" : parent);
    names_.insert(parent);
    const std::string type = needed_attribute(joint, "type");
    if (type == "floating") return;
    Draft draft = made_.model.add("joint", joint);
    draft.set_attribute("name", joint.name()).set_attribute("type", type);
    draft.add("parent", joint["parent"], parent);
    draft.add("child", joint["child"], child);
    if (type != "fixed") translate_axis(joint, draft.add("axis", joint["axis"]));
    made_.joints.emplace(joint.name(), UrdfJoint{draft, type == "fixed"});
  }

  void check_for_one_root() const {
    std::vector<std::string> roots;
    std::ranges::set_difference(names_, children_, std::back_inserter(roots));
    if (roots.size() > 1) {
      robot_.refuse(
          fmt::format("joints must join all links into one tree, but neither {} nor {} has a parent",
                      quoted_text(roots[0]), quoted_text(roots[1])));
    }
  }

  Element robot_;
  UrdfRobot made_;
  std::set<std::string> names_, children_;
};

}  // namespace

void translate_urdf(File& file, Report& report) {
  const Element robot = file.root();
  if (const Element macro = robot.first_macro()) {
    macro.refuse(fmt::format("this is a xacro template, not yet URDF; expand it with 'xacro {} > robot.urdf'",
                             file.path().filename().string()));
  }
  check_schema(robot, "urdf_robot", report);
  const std::string name = robot.attribute("name").empty() ? file.path().stem().string() : robot.name();
  UrdfTranslator(robot, Draft(file).add("model", robot).set_attribute("name", name), report);
}

}  // namespace trundle::sdf
