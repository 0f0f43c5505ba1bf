#include <fmt/format.h>

#include <algorithm>

#include "io/sdf/links.hpp"

namespace trundle::sdf {
namespace {

// All pairs of them are compared.
constexpr std::size_t kMostCollisions = 10'000;

struct Part {
  const Link* link;
  Collision* collision;
  const Frame* model;
};

// Gazebo makes one model of those within one model of the world that joints join. Before SDF 1.8 it did so
// with all includes; that is followed here for those that are tied to the world.
class Assemblies {
 public:
  explicit Assemblies(const Links& links) {
    for (const Link& link : links.all) {
      if (link.is_static) tie_to_world(link);
    }
    for (const Joint& joint : links.joints) {
      if (joint.parent == nullptr || joint.child == nullptr) {
        tie_to_world(joint.parent == nullptr ? *joint.child : *joint.parent);
      } else if (&joint.parent->frame->outermost() == &joint.child->frame->outermost()) {
        join(of(*joint.parent), of(*joint.child));
      }
    }
  }

  [[nodiscard]] const Frame* of(const Link& link) const { return root(&link.frame->scope->unmerged()); }

 private:
  const Frame* root(const Frame* model) const {
    while (parents_.contains(model)) model = parents_.at(model);
    return model;
  }
  void join(const Frame* a, const Frame* b) {
    if (a != b) parents_[b] = a;
  }
  void tie_to_world(const Link& link) {
    const Frame& outermost = link.frame->outermost();
    if (outermost.element.file().minor_version() >= 8) return;
    join(root(first_tied_.try_emplace(&outermost, of(link)).first->second), of(link));
  }

  std::map<const Frame*, const Frame*> parents_, first_tied_;
};

bool is_joined(const Link& a, const Link& b) {
  return std::ranges::find(a.joined, b.frame) != a.joined.end();
}

bool can_meet(const Part& a, const Part& b) { return !a.link->is_static || !b.link->is_static; }

bool pass_through(const Part& a, const Part& b) {
  if (a.link == b.link || !a.collision->surface.touches(b.collision->surface)) return true;
  if (a.model == b.model && !a.link->self_collides && !b.link->self_collides) return true;
  return is_joined(*a.link, *b.link) || is_joined(*b.link, *a.link);
}

// Moves out of `rest` all that pass through `first`, all that pass through those, and so on.
std::vector<Part> take_family(const Part& first, std::vector<Part>& rest) {
  std::vector<Part> family{first};
  for (std::size_t i = 0; i < family.size(); ++i) {
    const Part member = family[i];
    std::erase_if(rest, [&](const Part& other) {
      const bool belongs = can_meet(member, other) && pass_through(member, other);
      if (belongs) family.push_back(other);
      return belongs;
    });
  }
  return family;
}

// Why the family cannot be one group, or nothing.
std::string fault_of(const std::vector<Part>& family) {
  for (const Part& a : family) {
    if (a.collision->is_ground())
      return fmt::format("nothing can pass through the <{}> of {}", a.collision->geometry.tag(),
                         quoted_text(a.link->name));
    for (const Part& b : family) {
      if (!can_meet(a, b) || pass_through(a, b)) continue;
      return fmt::format("{} and {} touch, though they are among links that pass through each other",
                         quoted_text(a.link->name), quoted_text(b.link->name));
    }
  }
  return "";
}

}  // namespace

void assign_groups(Links& links, Report& report) {
  for (const Joint& joint : links.joints) {
    for (Link* end : {joint.parent, joint.child}) {
      const Link* other = joint.other_end(end);
      if (moves(end) && other != nullptr && other->is_static && other->collisions.size() > 1)
        end->joined.push_back(other->frame);
    }
  }
  const Assemblies assemblies(links);
  std::vector<Part> rest;
  for (Link& link : links.all) {
    for (Collision& collision : link.collisions) {
      if (rest.size() == kMostCollisions)
        collision.element.refuse(fmt::format("a world may have at most {} collisions", kMostCollisions));
      rest.push_back({&link, &collision, assemblies.of(link)});
    }
  }
  while (!rest.empty()) {
    const Part first = rest.front();
    rest.erase(rest.begin());
    const std::vector<Part> family = take_family(first, rest);
    if (std::ranges::all_of(family, [&](const Part& part) { return part.link == first.link; })) continue;
    const std::string fault = fault_of(family);
    const auto mover = std::ranges::find_if(family, [](const Part& part) { return !part.link->is_static; });
    for (const Part& part : family) {
      if (fault.empty()) {
        part.collision->group = mover->link->name;
      } else if (!part.link->is_static) {
        part.link->reject(report, part.collision->element,
                          "its <self_collide> or <collide_bitmask> is not supported: " + fault);
      }
    }
  }
}

}  // namespace trundle::sdf
