#include "io/sdf/links.hpp"
#include "io/sdf/urdf.hpp"

namespace trundle::sdf {
namespace {

void absorb(Link& whole, Link& part) {
  const Pose place = compose(inverted(whole.frame->as_drawn()), part.frame->as_drawn());
  for (Collision& collision : part.collisions) {
    collision.pose = compose(place, collision.pose);
    whole.collisions.push_back(std::move(collision));
  }
  if (whole.inertial.mass == 0) whole.inertial.element = part.inertial.element;
  whole.inertial.add(part.inertial, place);
  // What is set for any of them holds for all, as in Gazebo.
  whole.self_collides |= part.self_collides;
  if (!whole.gravity) whole.gravity = part.gravity;
  if (!whole.decay) whole.decay = part.decay;
}

bool merges(const Joint& joint) {
  if (joint.type != "fixed" || !moves(joint.parent) || !moves(joint.child)) return false;
  if (&joint.parent->frame->outermost() != &joint.child->frame->outermost()) return false;
  return joint.frame->element.flag_attribute(kMergeMark) || joint.parent->inertial.mass == 0 ||
         joint.child->inertial.mass == 0;
}

}  // namespace

void merge_fixed_links(Links& links) {
  std::map<const Link*, Link*> owners;
  const auto follow = [&](Joint& joint) {
    for (Link** end : {&joint.parent, &joint.child}) {
      while (owners.contains(*end)) *end = owners[*end];
    }
  };
  for (Joint& joint : links.joints) {
    follow(joint);
    if (joint.parent == joint.child || !merges(joint)) continue;
    absorb(*joint.parent, *joint.child);
    owners[joint.child] = joint.parent;
  }
  for (Joint& joint : links.joints) follow(joint);
  std::erase_if(links.joints, [](const Joint& joint) { return joint.parent == joint.child; });
  links.remove_if([&](const Link& link) { return owners.contains(&link); });
}

}  // namespace trundle::sdf
