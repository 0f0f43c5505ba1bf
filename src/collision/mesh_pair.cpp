// A triangle has no thickness to tell on which side of it a thing belongs. A closed mesh tells by its inside.
// Two open ones are kept a thin skin apart, so that the side on which they are is the right one; where they
// have crossed all the same, it is the side to which a tip's or a ridge's own triangles lead.
#include "collision/mesh_pair.hpp"

#include <algorithm>
#include <optional>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "collision/mesh_topology.hpp"
#include "core/math/matrix3.hpp"

namespace trundle {
namespace {

// A tip or a ridge counts while its own triangles fall toward the other mesh by no more than this slope.
constexpr double kMostLean = 0.15;

struct PlacedMesh {
  PlacedMesh(const Mesh& own, const Pose& pose)
      : mesh(own), topology(own.topology()), turn(matrix_of(pose.rotation)), position(pose.position) {}

  [[nodiscard]] Vec3 at(const Vec3& local) const { return position + turn * local; }
  [[nodiscard]] Vec3 vertex(std::uint32_t index) const { return at(topology.vertices[index]); }
  [[nodiscard]] Vec3 own_direction(const Vec3& direction) const { return turn.mix_of_rows(direction); }

  [[nodiscard]] bool holds(const Vec3& point, double slack) const {
    if (!topology.is_closed) return false;
    const Vec3 local = own_direction(point - position);
    bool is_on_it = false;
    mesh.view().for_each_near(local, slack, [&](std::uint32_t /*triangle*/) { is_on_it = true; });
    return is_on_it || mesh.side_of(local) == Mesh::Side::kInside;
  }

  const Mesh& mesh;
  const MeshTopology& topology;
  Matrix3 turn;
  Vec3 position;
};

struct PlacedFacet {
  PlacedFacet(const PlacedMesh& own, std::uint32_t triangle)
      : mesh(own),
        index(triangle),
        facet(own.topology.facets[triangle]),
        corners{own.vertex(facet.corners[0]), own.vertex(facet.corners[1]), own.vertex(facet.corners[2])},
        normal(own.turn * own.mesh.view().normals[triangle]) {
    for (std::size_t i = 0; i < 3; ++i)
      away[i] = normalized(cross(corners[(i + 1) % 3] - corners[i], normal));
  }

  // How far a point is beyond a side.
  [[nodiscard]] double beside(std::size_t side, const Vec3& point) const {
    return dot(point - corners[side], away[side]);
  }

  [[nodiscard]] Vec3 heights_of(const Triangle& other) const {
    return {dot(other[0] - corners[0], normal), dot(other[1] - corners[0], normal),
            dot(other[2] - corners[0], normal)};
  }

  const PlacedMesh& mesh;
  std::uint32_t index;
  const MeshTopology::Facet& facet;
  Triangle corners;
  Vec3 normal;
  std::array<Vec3, 3> away;
};

// How far corners reach through a plane, on the side where that is less. Below 0 if they are clear of it.
double straddle(const Vec3& heights) {
  return min(max(heights.x, max(heights.y, heights.z)), -min(heights.x, min(heights.y, heights.z)));
}

// The stretch of a line that a triangle covers where it passes through a plane.
std::pair<double, double> chord_of(const Triangle& corners, const Vec3& heights, const Vec3& line) {
  double low = kInfinity, high = -kInfinity;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t next = (i + 1) % 3;
    if ((heights[i] < 0) == (heights[next] < 0)) continue;
    const double along =
        dot(corners[i] + (heights[i] / (heights[i] - heights[next])) * (corners[next] - corners[i]), line);
    low = min(low, along);
    high = max(high, along);
  }
  return {low, high};
}

// A place where the meshes face each other, with the corners of the tip, ridge or triangle on each side.
struct Meeting {
  NearPoint near;
  Triangle of_a, of_b;
  bool is_seam = false;
};

class MeshPair {
 public:
  MeshPair(const PlacedMesh& a, const PlacedMesh& b, double size, double margin)
      : a_(a),
        b_(b),
        size_(size),
        slack_(1e-6 * size),
        skin_(a.topology.is_closed || b.topology.is_closed ? 0 : 3e-4 * size),
        margin_(margin + skin_),
        reach_(max(margin_, std::clamp(2 * grain_of(a.mesh), 0.02 * size, 0.3 * size))),
        turn_(transposed(a.turn) * b.turn),
        shift_(a.own_direction(b.position - a.position)),
        spread_{magnitudes(turn_.x), magnitudes(turn_.y), magnitudes(turn_.z)} {}

  void add_points(NearPoints& points) {
    find_meetings();
    // Where fine meshes cross and no overlap is found to account for it, that lies deeper.
    const auto is_deep = [least = 0.25 * crossing_](const Meeting& meeting) {
      return meeting.near.gap < -least;
    };
    while (crossing_ > 100 * slack_ && crossing_ < 0.1 * size_ && std::ranges::none_of(meetings_, is_deep)) {
      raise_crossing(3 * crossing_);
      find_meetings();
    }
    mark_seams();
    for (const Meeting& meeting : meetings_) {
      if (!meeting.is_seam) points.emplace_back(meeting.near).gap -= skin_;
    }
  }

 private:
  using Places = std::unordered_map<std::uint32_t, std::size_t>;

  // Small triangles cross by less than the meshes overlap.
  static constexpr double kDepthPerCrossing = 16;

  // About the size of a triangle. Looking that much deeper adds little to the cost.
  static double grain_of(const Mesh& mesh) {
    return length(mesh.bounds().size()) / sqrt(mesh.triangles().size());
  }

  static Vec3 magnitudes(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }

  // At most the distance between two boxes of the trees, squared.
  [[nodiscard]] double distance_squared(const Bounds& of_a, const Bounds& of_b) const {
    const Vec3 half_a = 0.5 * of_a.size(), half_b = 0.5 * of_b.size();
    const Vec3 offset = shift_ + turn_ * (of_b.low + half_b) - (of_a.low + half_a);
    const auto beyond = [](const Vec3& apart, const Vec3& half) {
      return length_squared(apart - Bounds{-half, half}.clamp(apart));
    };
    return max(beyond(offset, half_a + spread_ * half_b),
               beyond(turn_.mix_of_rows(offset), half_b + spread_.mix_of_rows(half_a)));
  }

  // The nearest come first. The pairs within a wide margin grow with its fourth power, so of those that are
  // neither touching nor about to, only so many are taken.
  void list_pairs() {
    constexpr std::size_t kEnoughPairs = 1000;
    const auto nodes_a = a_.mesh.view().nodes, nodes_b = b_.mesh.view().nodes;
    using Entry = std::tuple<double, std::uint32_t, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto add = [&](std::uint32_t i, std::uint32_t j) {
      const double squared = distance_squared(nodes_a[i].bounds, nodes_b[j].bounds);
      // Until the triangles that cross are found, the reach is not known.
      if (squared <= square(max(reach_, size_))) queue.emplace(squared, i, j);
    };
    for (add(0, 0); !queue.empty();) {
      const auto [squared, i, j] = queue.top();
      queue.pop();
      if (squared > square(pairs_.size() < kEnoughPairs ? reach_ : min(reach_, 0.03 * size_ + 6 * crossing_)))
        return;
      const MeshView::Node &of_a = nodes_a[i], &of_b = nodes_b[j];
      if (of_a.count == 0 &&
          (of_b.count > 0 || length_squared(of_a.bounds.size()) > length_squared(of_b.bounds.size()))) {
        add(i + 1, j);
        add(nodes_a[i + 1].after, j);
      } else if (of_b.count == 0) {
        add(i, j + 1);
        add(i, nodes_b[j + 1].after);
      } else {
        list_leaves(of_a, of_b);
      }
    }
  }

  void find_meetings() {
    pairs_.clear();
    meetings_.clear();
    list_pairs();
    for (const auto& [of_a, of_b] : pairs_) meet(facets_[of_a], facets_[of_b]);
  }

  void raise_crossing(double depth) {
    crossing_ = max(crossing_, depth);
    reach_ = max(reach_, min(kDepthPerCrossing * crossing_, size_));
  }

  void list_leaves(const MeshView::Node& of_a, const MeshView::Node& of_b) {
    const std::size_t first = place(a_, of_a, places_of_a_), second = place(b_, of_b, places_of_b_);
    for (std::size_t i = 0; i < of_a.count; ++i) {
      for (std::size_t j = 0; j < of_b.count; ++j) list_pair(first + i, second + j);
    }
  }

  // Where a leaf's triangles begin among `facets_`.
  std::size_t place(const PlacedMesh& mesh, const MeshView::Node& leaf, Places& places) {
    const auto [found, is_new] = places.try_emplace(leaf.first, facets_.size());
    for (std::uint32_t k = 0; is_new && k < leaf.count; ++k) facets_.emplace_back(mesh, leaf.first + k);
    return found->second;
  }

  void list_pair(std::size_t first, std::size_t second) {
    const PlacedFacet &of_a = facets_[first], &of_b = facets_[second];
    if (of_a.facet.is_spare || of_b.facet.is_spare) return;
    const Vec3 over_b = of_b.heights_of(of_a.corners), over_a = of_a.heights_of(of_b.corners);
    const double depth = min(straddle(over_a), straddle(over_b));
    if (depth < -reach_) return;
    pairs_.emplace_back(first, second);
    if (depth <= max(crossing_, slack_)) return;
    const Vec3 line = normalized(cross(of_a.normal, of_b.normal));
    const auto [low_a, high_a] = chord_of(of_a.corners, over_b, line);
    const auto [low_b, high_b] = chord_of(of_b.corners, over_a, line);
    raise_crossing(min(depth, min(high_a - low_b, high_b - low_a)));
  }

  // For two open meshes: 1 if the first belongs on the positive side, -1 if not, and 0 if nothing tells.
  // `height` is where it is, and `rise` how its own triangles lead away.
  [[nodiscard]] double side_of_sheets(double height, double rise) const {
    if (abs(height) > 0.1 * skin_ + kDepthPerCrossing * crossing_) return height > 0 ? 1 : -1;
    return abs(rise) < 1e-3 ? 0 : rise > 0 ? 1 : -1;
  }

  // Whether a tip at `point` is over a triangle, or over a seam or a valley beside it.
  [[nodiscard]] bool is_over(const Vec3& point, const PlacedFacet& face, const Vec3& up, double depth) const {
    for (std::size_t i = 0; i < 3; ++i) {
      const double beside = face.beside(i, point);
      if (beside <= 1e-3 * slack_) continue;
      if (face.facet.beyond[i] == MeshTopology::kNone) return false;
      const Vec3 onward = tangential(face.mesh.vertex(face.facet.beyond[i]) - face.corners[i],
                                     cross(face.normal, face.away[i]));
      const double rise = dot(onward, up) / length(onward);
      if (rise < -1e-6 || beside > 100 * slack_ + 2 * rise * min(depth, 2 * crossing_)) return false;
    }
    return true;
  }

  // The normal is toward the tip.
  [[nodiscard]] std::optional<NearPoint> tip_on_face(const PlacedFacet& own, std::size_t corner,
                                                     const PlacedFacet& face) const {
    const Vec3& point = own.corners[corner];
    const double height = dot(point - face.corners[0], face.normal);
    if (abs(height) > reach_) return std::nullopt;
    if (max(face.beside(0, point), max(face.beside(1, point), face.beside(2, point))) >
        200 * slack_ + 4 * crossing_)
      return std::nullopt;
    const MeshTopology& topology = own.mesh.topology;
    const std::uint32_t vertex = own.facet.corners[corner];
    const Vec3 normal = own.mesh.own_direction(face.normal);
    double low = 1, high = -1;
    Vec3 inward{};
    for (const std::uint32_t neighbour : topology.neighbours_of(vertex)) {
      const Vec3 along = normalized(topology.vertices[neighbour] - topology.vertices[vertex]);
      low = min(low, dot(along, normal));
      high = max(high, dot(along, normal));
      inward += along;
    }
    const double outward = dot(topology.outward[vertex], normal);
    const double side = face.facet.facing != 0 ? face.facet.facing
                        : topology.is_closed   ? (outward < 0 ? 1 : -1)
                                               : side_of_sheets(height, low + high);
    if (side == 0 || side * outward > 0 || (side > 0 ? low : -high) < -kMostLean) return std::nullopt;
    // A tip on the triangle's very edge is over it only if its own mesh is.
    const Vec3 nudged = point + (10 * slack_) * (own.mesh.turn * inward);
    if (!is_over(nudged, face, side * face.normal, max(0.0, -side * height))) return std::nullopt;
    return NearPoint{point, side * face.normal, side * height};
  }

  [[nodiscard]] std::optional<NearPoint> ridge_on_ridge(const PlacedFacet& of_a, std::size_t i,
                                                        const PlacedFacet& of_b, std::size_t j) const {
    const Vec3 u = of_a.corners[(i + 1) % 3] - of_a.corners[i],
               v = of_b.corners[(j + 1) % 3] - of_b.corners[j];
    const Vec3 offset = of_a.corners[i] - of_b.corners[j], across = cross(u, v);
    const double area_squared = length_squared(across);
    if (area_squared <= 1e-8 * length_squared(u) * length_squared(v)) return std::nullopt;
    double on_a = dot(cross(v, offset), across), on_b = dot(cross(u, offset), across);
    if (min(on_a, on_b) <= 0 || max(on_a, on_b) >= area_squared) return std::nullopt;
    on_a /= area_squared;
    on_b /= area_squared;
    const auto is_within = [&](double share, const Vec3& edge) {
      return square(min(share, 1 - share)) * length_squared(edge) > square(slack_);
    };
    if (!is_within(on_a, u) || !is_within(on_b, v)) return std::nullopt;
    const Vec3 normal = across / sqrt(area_squared);
    const double height = dot(offset, normal);
    if (abs(height) > reach_) return std::nullopt;
    // For each ridge: the slopes of its two triangles, and how far it looks along the normal.
    const auto slopes = [&](const PlacedFacet& own, std::size_t side) {
      const Vec3 local = own.mesh.own_direction(normal);
      const auto [first, second] = own.mesh.topology.wings(own.facet, side);
      return Vec3{dot(first, local), dot(second, local),
                  dot(own.mesh.topology.outward_at(own.facet, side), local)};
    };
    const Vec3 a = slopes(of_a, i), b = -slopes(of_b, j);
    const double side = skin_ > 0 ? side_of_sheets(height, a.x + a.y + b.x + b.y) : a.z + b.z < 0 ? 1 : -1;
    const auto faces_other = [&](const Vec3& own) {
      return side * own.z <= 0 && min(side * own.x, side * own.y) >= -kMostLean;
    };
    if (side == 0 || !faces_other(a) || !faces_other(b)) return std::nullopt;
    return NearPoint{of_a.corners[i] + on_a * u, side * normal, side * height};
  }

  // What lies behind a wall, or in a slot under it, is not in it.
  [[nodiscard]] bool is_real(const NearPoint& near) const {
    const double doubt = 100 * slack_ + 2 * crossing_;
    const bool both_closed = a_.topology.is_closed && b_.topology.is_closed;
    if (-near.gap <= doubt + (both_closed ? 0 : kDepthPerCrossing * crossing_)) return true;
    return b_.holds(near.point + doubt * near.normal, slack_) ||
           a_.holds(near.point - (near.gap + doubt) * near.normal, slack_);
  }

  void meet(const PlacedFacet& of_a, const PlacedFacet& of_b) {
    const auto add = [&](NearPoint near, const Triangle& on_a, const Triangle& on_b) {
      near.face = of_b.index;
      if (near.gap < margin_ && is_real(near)) meetings_.push_back({near, on_a, on_b});
    };
    const auto has = [](std::uint8_t bits, std::size_t k) { return (bits >> k & 1U) != 0; };
    const auto tip = [](const Vec3& point) { return Triangle{point, point, point}; };
    const auto ridge = [](const Triangle& t, std::size_t k) { return Triangle{t[k], t[k], t[(k + 1) % 3]}; };
    for (std::size_t i = 0; i < 3; ++i) {
      if (const auto near = has(of_a.facet.tips, i) ? tip_on_face(of_a, i, of_b) : std::nullopt)
        add(*near, tip(near->point), of_b.corners);
      if (const auto near = has(of_b.facet.tips, i) ? tip_on_face(of_b, i, of_a) : std::nullopt)
        add(seen_from_other(*near), of_a.corners, tip(near->point));
      for (std::size_t j = 0; j < 3 && has(of_a.facet.ridges, i); ++j) {
        if (const auto near = has(of_b.facet.ridges, j) ? ridge_on_ridge(of_a, i, of_b, j) : std::nullopt)
          add(*near, ridge(of_a.corners, i), ridge(of_b.corners, j));
      }
    }
  }

  // Where the meshes touch in a plane, what stays on its own side of that plane cannot meet in another way.
  // The shallowest overlap is the true one, so it goes first.
  void mark_seams() {
    const double flush = 10 * slack_;
    const auto is_along = [](const NearPoint& a, const NearPoint& b) {
      return dot(a.normal, b.normal) > 1 - 1e-10;
    };
    const auto level_of = [](const NearPoint& near) { return dot(near.point, near.normal) - near.gap; };
    std::vector<const Meeting*> planes;
    for (const Meeting& meeting : meetings_) {
      if (meeting.near.gap > skin_ + flush) continue;
      const auto same = std::ranges::find_if(planes, [&](const Meeting* plane) {
        return is_along(plane->near, meeting.near) &&
               abs(level_of(plane->near) - level_of(meeting.near)) <= flush;
      });
      if (same == planes.end()) {
        planes.push_back(&meeting);
      } else if (meeting.near.gap < (*same)->near.gap) {
        *same = &meeting;
      }
    }
    std::ranges::stable_sort(planes, {}, [](const Meeting* plane) { return -plane->near.gap; });
    for (const Meeting* plane : planes) {
      if (plane->is_seam) continue;
      const NearPoint& near = plane->near;
      const auto is_above = [&](const Vec3& corner) {
        return dot(corner - near.point, near.normal) >= -flush;
      };
      const auto is_below = [&](const Vec3& corner) {
        return dot(corner, near.normal) <= level_of(near) + flush;
      };
      for (Meeting& other : meetings_) {
        other.is_seam = other.is_seam || (dot(near.normal, other.near.normal) < kSameWay &&
                                          std::ranges::all_of(other.of_a, is_above) &&
                                          std::ranges::all_of(other.of_b, is_below));
      }
    }
  }

  const PlacedMesh &a_, &b_;
  double size_, slack_, skin_, margin_;
  double reach_;         // Of the search, to either side of a triangle.
  double crossing_ = 0;  // The most by which any two triangles pass through each other.
  Matrix3 turn_;         // This and the next take the second mesh's frame to the first's.
  Vec3 shift_;
  Matrix3 spread_;
  std::vector<PlacedFacet> facets_;
  Places places_of_a_, places_of_b_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  std::vector<Meeting> meetings_;
};

}  // namespace

void add_points_of_meshes(const Mesh& a, const Pose& pose_of_a, const Mesh& b, const Pose& pose_of_b,
                          double size, double margin, NearPoints& points) {
  const PlacedMesh first(a, pose_of_a), second(b, pose_of_b);
  MeshPair(first, second, size, margin).add_points(points);
}

}  // namespace trundle
