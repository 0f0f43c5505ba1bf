#include "solvers/rigid/joint_trees.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

namespace trundle::rigid {

namespace {

// The ground is the node after the last mover.
class Forest {
 public:
  Forest(std::uint32_t ground, std::span<Connection> connections)
      : ground_(ground), connections_(connections), joints_(ground + 1), nodes_(ground + 1) {
    for (std::uint32_t k = 0; k < connections.size(); ++k) {
      connections[k].closes_loop = true;
      for (std::size_t side = 0; side < 2; ++side) joints_[node_of(k, side)].push_back(k);
    }
  }

  // Breadth first, which keeps the loops short.
  void grow_from(std::uint32_t root) {
    if (nodes_[root].is_reached || joints_[root].empty()) return;
    nodes_[root].is_reached = true;
    std::size_t next = reached_.size();
    reached_.push_back(root);
    while (next < reached_.size()) {
      const std::uint32_t node = reached_[next++];
      for (const std::uint32_t k : joints_[node]) {
        const std::size_t side = node_of(k, 0) == node ? 1 : 0;
        Node& child = nodes_[node_of(k, side)];
        if (child.is_reached) continue;
        child = {true, node, k, nodes_[node].depth + 1};
        connections_[k].closes_loop = false;
        connections_[k].outer = side;
        reached_.push_back(node_of(k, side));
      }
    }
  }

  // Each node comes just before all that hangs on it.
  void list_beyond(std::vector<std::uint32_t>& order) {
    for (const std::uint32_t node : std::views::reverse(reached_)) {
      if (nodes_[node].depth > 0) nodes_[nodes_[node].parent].size += nodes_[node].size;
    }
    order.resize(reached_.size());
    std::uint32_t free = 0;
    for (const std::uint32_t node : reached_) {
      Node& own = nodes_[node];
      std::uint32_t& next = own.depth > 0 ? nodes_[own.parent].free : free;
      own.place = std::exchange(next, next + own.size);
      own.free = own.place + 1;
      order[own.place] = node;
    }
    for (std::uint32_t k = 0; k < connections_.size(); ++k) {
      Connection& joint = connections_[k];
      if (joint.closes_loop) trace_loop(k);
      const Node& outer = nodes_[node_of(k, joint.outer)];
      joint.beyond = std::span(order).subspan(outer.place, outer.size);
    }
  }

 private:
  struct Node {
    bool is_reached = false;
    std::uint32_t parent = 0, joint = 0, depth = 0;
    std::uint32_t size = 1, place = 0, free = 0;  // Of its stretch of the order.
  };

  [[nodiscard]] std::uint32_t node_of(std::uint32_t k, std::size_t side) const {
    return connections_[k].moves[side] ? connections_[k].movers[side] : ground_;
  }

  void trace_loop(std::uint32_t k) {
    std::uint32_t a = node_of(k, 0), b = node_of(k, 1);
    connections_[k].outer = nodes_[a].depth > nodes_[b].depth ? 0 : 1;
    while (a != b) {
      std::uint32_t& deeper = nodes_[a].depth > nodes_[b].depth ? a : b;
      connections_[k].loop.push_back(nodes_[deeper].joint);
      deeper = nodes_[deeper].parent;
    }
  }

  std::uint32_t ground_;
  std::span<Connection> connections_;
  std::vector<std::vector<std::uint32_t>> joints_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> reached_;
};

// How fast a locked coordinate of a closing joint changes with each free one of the trees.
struct Repeat {
  Connection* joint;
  std::size_t coordinate;
  std::vector<double> rates;

  [[nodiscard]] double times(const Repeat& other) const {
    return std::inner_product(rates.begin(), rates.end(), other.rates.begin(), 0.0);
  }
};

// Lengths count in units of the loop's size.
std::vector<Repeat> list_repeats(std::span<Connection> connections, std::span<const std::uint32_t> closers) {
  std::map<std::uint32_t, std::size_t> columns;
  std::size_t count = 0;
  for (const std::uint32_t k : closers) {
    for (const std::uint32_t other : connections[k].loop) {
      if (columns.try_emplace(other, count).second) count += free_axes(connections[other].joint->type).size();
    }
  }
  std::vector<Repeat> repeats;
  for (const std::uint32_t k : closers) {
    Connection& joint = connections[k];
    double size = 0.1 * joint.length;
    for (const std::uint32_t other : joint.loop)
      size = max(size, length(connections[other].at.anchor - joint.at.anchor));
    for (const std::size_t locked : locked_axes(joint.joint->type)) {
      Repeat& own = repeats.emplace_back(Repeat{&joint, locked, std::vector<double>(count)});
      for (const std::uint32_t other : joint.loop) {
        const JointPlacement& at = connections[other].at;
        const double sign =
            std::ranges::count(connections[other].beyond, joint.moves[1] ? joint.movers[1] : kNoMover) > 0
                ? 1
                : -1;
        std::size_t column = columns[other];
        for (const std::size_t free : free_axes(connections[other].joint->type)) {
          const Vec3 along = sign * at.directions[free];
          own.rates[column++] = joint.at.speed(
              locked,
              free < 3 ? Motion{along, {}} : Motion{cross(along, joint.at.anchor - at.anchor) / size, along});
        }
      }
    }
  }
  return repeats;
}

// Gram and Schmidt's method, each time on the row that has most left.
void loosen(std::vector<Repeat> repeats) {
  constexpr double kExact = 1e-9, kRepeated = 0.01, kWeak = 0.1, kWeakPlay = 2e-4;
  for (auto next = repeats.begin(); next != repeats.end(); ++next) {
    std::iter_swap(next, std::ranges::max_element(next, repeats.end(), {},
                                                  [](const Repeat& own) { return own.times(own); }));
    const double left = sqrt(next->times(*next));
    Connection& joint = *next->joint;
    // An exact repeat does no harm, and takes its share of the load.
    const bool is_exact =
        left < kExact &&
        joint.scale(next->coordinate) * abs(joint.at.coordinates[next->coordinate]) < kExact * joint.length;
    joint.at.play[next->coordinate] = is_exact || left >= kWeak ? 0
                                      : left >= kRepeated       ? kWeakPlay
                                                                : kLoosePlay;
    if (left < kRepeated) continue;
    for (Repeat& later : std::span(next + 1, repeats.end())) {
      const double share = later.times(*next) / square(left);
      for (std::size_t k = 0; k < later.rates.size(); ++k) later.rates[k] -= share * next->rates[k];
    }
  }
}

}  // namespace

void plant_trees(std::span<const Body> bodies, std::span<Connection> connections,
                 std::vector<std::uint32_t>& order) {
  if (connections.empty()) return;
  const auto ground = static_cast<std::uint32_t>(bodies.size());
  Forest forest(ground, connections);
  forest.grow_from(ground);
  std::vector<std::uint32_t> roots(ground);
  std::iota(roots.begin(), roots.end(), 0);
  std::ranges::stable_sort(roots, {}, [&](std::uint32_t i) { return -bodies[i].mass; });
  for (const std::uint32_t root : roots) forest.grow_from(root);
  forest.list_beyond(order);
}

// The cost goes with the cube of their number, so a large net is taken in pieces. That can only miss a
// repeat.
void loosen_repeats(std::span<Connection> connections, std::span<const std::uint32_t> closers) {
  constexpr std::size_t kAtOnce = 12;
  for (std::size_t first = 0; first < closers.size(); first += kAtOnce)
    loosen(list_repeats(connections, closers.subspan(first, std::min(kAtOnce, closers.size() - first))));
}

}  // namespace trundle::rigid
