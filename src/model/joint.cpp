#include "model/joint.hpp"

#include <algorithm>

namespace trundle {

Joints::Joints(std::vector<Joint> joints) : all_(std::move(joints)) {
  for (const Joint& joint : all_) {
    for (std::size_t k = 0; k < 2; ++k) {
      if (joint.sides[k].kind == JointSide::kBody)
        neighbours_.emplace_back(joint.sides[k].which, joint.sides[1 - k]);
    }
  }
  std::ranges::sort(neighbours_);
}

bool Joints::join(std::uint64_t body, const JointSide& other) const {
  return std::ranges::binary_search(neighbours_, std::pair(body, other));
}

bool Joints::hold(std::uint64_t body) const {
  return std::ranges::binary_search(neighbours_, body, {}, &std::pair<std::uint64_t, JointSide>::first);
}

}  // namespace trundle
