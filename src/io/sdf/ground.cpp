#include <fmt/format.h>

#include <algorithm>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

struct Sinking {
  double depth = 0;      // Of the lowest point of any moving link.
  bool is_deep = false;  // Deeper than a scene may start with.
};

// Into a level plane at `height`.
void add_sinking(const Link& link, const Collision& plane, double height, Resources& resources,
                 Sinking& sinking) {
  constexpr double kMeshSkin = 1e-3;
  if (link.is_static) return;
  for (const Collision& collision : link.collisions) {
    if (!collision.surface.touches(plane.surface)) continue;
    const Pose pose = compose(link.pose, collision.pose);
    const auto reach = [&](const Vec3& direction) { return reach_along(direction, collision, resources); };
    const double depth = height - pose.position.z + reach(rotate(inverse(pose.rotation), Vec3{0, 0, -1}));
    const double half_thickness =
        collision.is("mesh") ? kMeshSkin : std::min({reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})});
    sinking.depth = max(sinking.depth, depth);
    sinking.is_deep |= depth > 0.5 * half_thickness;
  }
}

template <class Lift>
void lift_all(Links& links, const Lift& lift_of) {
  for (Link& link : links.all) link.pose.position.z += lift_of(link);
  for (Joint& joint : links.joints)
    joint.anchor.z += lift_of(joint.child != nullptr ? *joint.child : *joint.parent);
}

bool all_hang_on_the_world(Links& links) {
  const JointGraph graph(links.joints);
  std::set<const Link*> hanging;
  for (Link& link : links.all) {
    if (link.is_static || hanging.contains(&link)) continue;
    const std::vector<Link*> side = graph.side_of(&link);
    if (std::ranges::count(side, nullptr) == 0) return false;
    hanging.insert(side.begin(), side.end());
  }
  return true;
}

void stand_on_added_ground(const Link& ground, Links& links, Resources& resources) {
  Sinking sinking;
  for (const Link& link : links.all) add_sinking(link, ground.collisions[0], 0, resources, sinking);
  if (sinking.is_deep && all_hang_on_the_world(links))
    return links.remove_if([address = &ground](const Link& link) { return &link == address; });
  lift_all(links, [&](const Link& link) { return &link == &ground ? 0 : sinking.depth; });
}

// The models that a static link or a joint holds in their place.
std::set<const Frame*> held_models(const Links& links) {
  const auto model_of = [](const Link* link) {
    return link == nullptr ? nullptr : &link->frame->outermost();
  };
  std::set<const Frame*> held;
  for (const Link& link : links.all) {
    if (link.is_static) held.insert(model_of(&link));
  }
  for (const Joint& joint : links.joints) {
    if (model_of(joint.parent) != model_of(joint.child))
      held.insert({model_of(joint.parent), model_of(joint.child)});
  }
  return held;
}

// Gazebo would push them out.
void lift_sunken_models(Links& links, Resources& resources, Report& report) {
  const Collision* floor = nullptr;
  double height = -kInfinity;
  for (const Link& link : links.all) {
    for (const Collision& collision : link.collisions) {
      const Pose pose = compose(link.pose, collision.pose);
      const Vec3 up = pose.direction_to_world(collision.size);
      if (!collision.is("plane") || up.x != 0 || up.y != 0 || up.z <= 0 || pose.position.z <= height)
        continue;
      floor = &collision;
      height = pose.position.z;
    }
  }
  if (floor == nullptr) return;
  const std::set<const Frame*> held = held_models(links);
  std::map<const Frame*, Sinking> sinkings;
  for (const Link& link : links.all) {
    const Frame& model = link.frame->outermost();
    Sinking& sinking = sinkings[&model];
    const bool was_deep = sinking.is_deep;
    if (!held.contains(&model)) add_sinking(link, *floor, height, resources, sinking);
    if (sinking.is_deep && !was_deep) {
      report.warn(
          model.include ? model.include : model.element,
          fmt::format("{} starts deep in the ground, and is lifted onto it", quoted_text(model.name)));
    }
  }
  lift_all(links, [&](const Link& link) {
    const Sinking& sinking = sinkings[&link.frame->outermost()];
    return sinking.is_deep ? sinking.depth : 0;
  });
}

}  // namespace

void stand_on_ground(const Frame& world, Links& links, Resources& resources, Report& report) {
  const auto ground = std::ranges::find_if(
      links.all, [&](const Link& link) { return &link.frame->element.file() == &resources.ground_plane(); });
  if (world.element || ground == links.all.end()) return lift_sunken_models(links, resources, report);
  stand_on_added_ground(*ground, links, resources);
}

}  // namespace trundle::sdf
