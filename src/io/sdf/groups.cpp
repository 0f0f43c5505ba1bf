#include <fmt/core.h>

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
    if (a.collision->is("plane") || a.collision->is("mesh"))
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

void assign_groups(std::vector<Link>& links, Report& report) {
  std::vector<Part> rest;
  for (Link& link : links) {
    for (Collision& collision : link.collisions) {
      if (rest.size() == kMostCollisions)
        collision.element.refuse(fmt::format("a world may have at most {} collisions", kMostCollisions));
      rest.push_back({&link, &collision, &link.frame->scope->unmerged()});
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
