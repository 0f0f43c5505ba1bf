// A joint with all that bears on the motion, in SI and in the world's frame.
#pragma once

#include "collision/bounds.hpp"
#include "io/sdf/link.hpp"

namespace trundle::sdf {

struct JointAxis {
  Element element;
  Vec3 direction{};
  double position = 0;
  double lower = -kInfinity, upper = kInfinity;
  double friction = 0, damping = 0, stiffness = 0, rest = 0;
  double most_effort = kInfinity;

  [[nodiscard]] bool has_limits() const { return lower > -kInfinity || upper < kInfinity; }
};

struct Joint {
  const Frame* frame = nullptr;
  std::string name, type;                    ///< In the scene.
  Link *parent = nullptr, *child = nullptr;  ///< Null for the world.
  Vec3 anchor{};                             ///< Fixed in the child.
  /// The first is fixed in the parent, and the second in the child. Of a ball's, only the losses count.
  std::vector<JointAxis> axes;
  Element drive;  ///< The plugin that gives it a motor, if any.

  [[nodiscard]] bool is_idle() const { return !moves(parent) && !moves(child); }
  [[nodiscard]] Link* other_end(const Link* link) const { return link == parent ? child : parent; }
};

/// Which links the joints lead to.
class JointGraph {
 public:
  explicit JointGraph(std::vector<Joint>& joints);

  /// The joints at a moving link.
  [[nodiscard]] const std::vector<Joint*>& at(const Link* link) const;
  /// The moving link `start` and all that hang on it other than by `cut`, nearest first. Null among them
  /// stands for the world and all static links.
  [[nodiscard]] std::vector<Link*> side_of(Link* start, const Joint* cut = nullptr) const;

 private:
  std::map<const Link*, std::vector<Joint*>> joints_;
};

}  // namespace trundle::sdf
