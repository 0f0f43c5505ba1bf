#include <fmt/core.h>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

// SDF's default limits are 1e16; any as far as this is never met.
constexpr double kUnreachable = 1e6;

struct Joint {
  const Frame* frame;
  Link *parent, *child;  // Null for the world.

  [[nodiscard]] std::string type() const { return frame->element.attribute("type"); }
};

bool moves(const Link* link) { return link != nullptr && !link->is_static; }

const Frame* end_of(const Frame& joint, const char* tag) {
  const Element end = joint.element.get(tag);
  if (end.text().empty()) end.refuse("must name a link");
  return end.text() == "world" ? nullptr : joint.scope->get(end.text(), end).attached_link();
}

std::vector<Joint> read_joints(const Frame& world, Links& links, Report& report) {
  const auto is_rejected = [&](const Frame* frame) {
    return frame != nullptr && report.is_rejected(frame->outermost().name);
  };
  std::vector<Joint> joints;
  for (const Frame* frame : world.all(Frame::Kind::kJoint)) {
    if (is_rejected(frame)) continue;
    const Frame *parent = end_of(*frame, "parent"), *child = end_of(*frame, "child");
    if (!is_rejected(parent) && !is_rejected(child)) {
      joints.push_back({frame, links.of(parent), links.of(child)});
      continue;
    }
    for (const Link* link : {links.of(parent), links.of(child)}) {
      if (moves(link))
        link->reject(report, frame->element, "it is joined to a model that cannot be simulated");
    }
  }
  return joints;
}

// Whatever fixed joints tie to the world, or to a static link, is static too.
void anchor(const std::vector<Joint>& joints) {
  std::multimap<const Link*, Link*> ties;
  std::vector<Link*> anchored;
  for (const Joint& joint : joints) {
    if (joint.type() != "fixed") continue;
    for (const auto& [one, other] :
         {std::pair(joint.parent, joint.child), std::pair(joint.child, joint.parent)}) {
      ties.emplace(one, other);
      if (!moves(one)) anchored.push_back(other);
    }
  }
  while (!anchored.empty()) {
    Link* link = anchored.back();
    anchored.pop_back();
    if (!moves(link)) continue;
    link->is_static = true;
    for (auto [tie, end] = ties.equal_range(link); tie != end; ++tie) anchored.push_back(tie->second);
  }
}

// In the joint's frame, unless it names another. SDF 1.4 has it in the model's.
Vec3 axis_in_world(const Frame& joint) {
  const Element axis = joint.element["axis"], xyz = axis["xyz"];
  const Vec3 direction = xyz.vector_or({0, 0, 1});
  if (length_squared(direction) == 0) xyz.refuse("an axis cannot be 0 0 0");
  const std::string base = xyz.attribute("expressed_in");
  const bool in_model = axis["use_parent_model_frame"].flag_or(axis.file().minor_version() == 4);
  const Frame& frame = base.empty() && !in_model ? joint : joint.scope->get(base, xyz);
  return frame.as_drawn().direction_to_world(normalized(direction));
}

void put_on_rail(const Frame& joint, Link& link, Report& report) {
  const Element axis = joint.element["axis"], dynamics = axis["dynamics"], limit = axis["limit"];
  const auto reject = [&](const Element& element) {
    link.reject(report, element, fmt::format("<{}> on a prismatic joint is not supported", element.tag()));
  };
  if (limit["lower"].text() != "-inf" && limit["lower"].number_or(-kUnreachable) > -kUnreachable)
    reject(limit);
  if (limit["upper"].text() != "inf" && limit["upper"].number_or(kUnreachable) < kUnreachable) reject(limit);
  if (dynamics["friction"].number_or(0) != 0) reject(dynamics["friction"]);
  if (axis["initial_position"].number_or(0) != 0) reject(axis["initial_position"]);
  if (axis["mimic"]) reject(axis["mimic"]);
  const Vec3 along = axis_in_world(joint);
  const double travelled = dot(along, link.frame->in_world().position - link.frame->as_drawn().position);
  link.rail = Rail{joint.element, along, dynamics["spring_stiffness"].number_or(0, Range::kNotNegative),
                   dynamics["damping"].number_or(0, Range::kNotNegative),
                   dynamics["spring_reference"].number_or(0) - travelled};
  link.velocity = dot(link.velocity, along) * along;
  link.spin = {};
}

}  // namespace

void apply_joints(const Frame& world, Links& links, Report& report) {
  const std::vector<Joint> joints = read_joints(world, links, report);
  anchor(joints);
  for (const Joint& joint : joints) {
    if (!moves(joint.parent) && !moves(joint.child)) continue;
    if (joint.type() == "prismatic" && !moves(joint.parent) && !joint.child->rail) {
      put_on_rail(*joint.frame, *joint.child, report);
      if (joint.parent != nullptr) joint.child->joined.push_back(joint.parent->frame);
      continue;
    }
    for (const Link* link : {joint.parent, joint.child}) {
      if (!moves(link)) continue;
      link->reject(report, joint.frame->element,
                   fmt::format("the <joint> {} of type {} is not supported; a link can only be fixed to the "
                               "world, or slide on one prismatic joint to it",
                               quoted_text(joint.frame->name), quoted_text(joint.type())));
    }
  }
}

}  // namespace trundle::sdf
