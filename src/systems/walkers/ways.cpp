#include "systems/walkers/ways.hpp"

#include <queue>
#include <utility>

namespace trundle::walking {
namespace {

// A walker aims well into an outlet, so as not to graze it, but only just into one that a wall runs through.
constexpr double kDeepInside = 0.5, kJustInside = 0.02;  // m.

Vec3 nearest_inside(const Bounds& area, const Vec3& from, double depth) {
  const Vec3 inset{min(depth, 0.5 * area.size().x), min(depth, 0.5 * area.size().y), 0};
  return flat(Bounds{area.low + inset, area.high - inset}.clamp(from));
}

double length_from(const Vec3& from, const std::optional<Way>& way) {
  return way ? length(way->point - from) + way->after : kInfinity;
}

}  // namespace

Way Destination::straight_from(const Vec3& from) const {
  if (areas.empty()) return {point};
  const auto inside = [&](const Bounds& area) { return nearest_inside(area, from, kDeepInside); };
  return {inside(*std::ranges::min_element(
      areas, {}, [&](const Bounds& area) { return length_squared(inside(area) - from); }))};
}

bool Destination::is_clear(const FloorPlan& plan, const Vec3& from, const Vec3& end) const {
  if (!areas.empty()) return plan.is_clear(from, end);
  const double distance = length(end - from);
  return distance <= reach || plan.is_clear(from, end + (reach / distance) * (from - end), true);
}

std::optional<Way> Destination::in_sight_from(const FloorPlan& plan, const Vec3& from) const {
  if (areas.empty()) return is_clear(plan, from, point) ? std::optional(Way{point}) : std::nullopt;
  std::optional<Way> best;
  for (const Bounds& area : areas) {
    for (const double depth : {kDeepInside, kJustInside}) {
      const Way way{nearest_inside(area, from, depth), kDeepInside - depth};
      if (length_from(from, way) >= length_from(from, best)) break;
      if (!plan.is_clear(from, way.point)) continue;
      best = way;
      break;
    }
  }
  return best;
}

// Dijkstra's search, in which a node skips the next one if it sees the one after (as in lazy Theta*).
Ways::Ways(const FloorPlan& plan, const Roadmap& roadmap, const Destination& destination)
    : plan_(plan),
      roadmap_(roadmap),
      destination_(destination),
      lengths_(roadmap.nodes().size()),
      next_(roadmap.nodes().size(), Way::kStraight) {
  const std::vector<Vec3>& nodes = roadmap.nodes();
  using Entry = std::pair<double, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    lengths_[node] = length_from(nodes[node], destination.in_sight_from(plan, nodes[node]));
    if (lengths_[node] < kInfinity) open.emplace(lengths_[node], node);
  }
  std::vector<bool> is_done(nodes.size());
  while (!open.empty()) {
    const std::uint32_t node = open.top().second;
    open.pop();
    if (is_done[node]) continue;
    is_done[node] = true;
    for (std::uint32_t& next = next_[node]; next != Way::kStraight && next_[next] != Way::kStraight &&
                                            plan.is_clear(nodes[node], nodes[next_[next]]);) {
      next = next_[next];
      lengths_[node] = length_from(nodes[node], by(next));
    }
    for (const std::uint32_t other : roadmap.links(node)) {
      const double through = length_from(nodes[other], by(node));
      if (is_done[other] || through >= lengths_[other]) continue;
      lengths_[other] = through;
      next_[other] = node;
      open.emplace(through, other);
    }
  }
}

void Ways::search(const Vec3& from, std::optional<Way>& best) const {
  thread_local std::vector<std::uint32_t> near;
  thread_local std::vector<std::pair<double, std::uint32_t>> of_this_thread;
  auto& shorter = of_this_thread;
  roadmap_.find_nodes(from, near);
  shorter.clear();
  const double known = length_from(from, best);
  const auto consider = [&](std::uint32_t node) {
    const double left = known - lengths_[node], squared = length_squared(roadmap_.nodes()[node] - from);
    if (!(left > 0 && squared <= square(left))) return;
    if (const double whole = sqrt(squared) + lengths_[node]; whole < known) shorter.emplace_back(whole, node);
  };
  std::uint32_t last_next = Way::kStraight;
  for (const std::uint32_t node : near) {
    consider(node);
    if (next_[node] != Way::kStraight && next_[node] != last_next) consider(last_next = next_[node]);
  }
  // One of the first few is usually in sight, so the rest are never put in order.
  std::ranges::make_heap(shorter, std::greater<>());
  for (std::uint32_t tried = Way::kStraight; !shorter.empty(); shorter.pop_back()) {
    std::ranges::pop_heap(shorter, std::greater<>());
    const std::uint32_t node = shorter.back().second;
    if (node == std::exchange(tried, node) || !plan_.is_clear(from, roadmap_.nodes()[node])) continue;
    best = by(node);
    return;
  }
}

bool Ways::lead_from(const Vec3& from) const {
  thread_local std::vector<std::uint32_t> near;
  roadmap_.find_nodes(from, near);
  const auto leads_on = [&](std::uint32_t node) {
    return lengths_[node] < kInfinity && plan_.is_clear(from, roadmap_.nodes()[node]);
  };
  return std::ranges::any_of(near, leads_on) || find(from, {}, false);
}

std::optional<Way> Ways::find(const Vec3& from, const Way& before, bool compares) const {
  const std::vector<Vec3>& nodes = roadmap_.nodes();
  std::optional<Way> best;
  if (before.node < nodes.size() && nodes[before.node] == before.point && lengths_[before.node] < kInfinity &&
      plan_.is_clear(from, before.point))
    best = by(before.node);
  if (!best || compares) {
    const std::optional<Way> straight = destination_.in_sight_from(plan_, from);
    if (length_from(from, straight) < length_from(from, best)) best = straight;
    if (!best || compares || before.node != Way::kStraight) search(from, best);
  }
  while (best && best->node != Way::kStraight) {
    // So near a node, it would circle before it saw the next.
    const bool is_there = length(best->point - from) < 0.6 * plan_.radius();
    const std::uint32_t next = next_[best->node];
    if (next == Way::kStraight) {
      const std::optional<Way> last = destination_.in_sight_from(plan_, is_there ? best->point : from);
      return last && (is_there || length_from(from, last) <= length_from(from, best)) ? last : best;
    }
    if (!is_there && !plan_.is_clear(from, nodes[next])) break;
    best = by(next);
  }
  return best;
}

}  // namespace trundle::walking
