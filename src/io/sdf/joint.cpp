#include "io/sdf/joint.hpp"

namespace trundle::sdf {

JointGraph::JointGraph(std::vector<Joint>& joints) {
  for (Joint& joint : joints) {
    for (const Link* end : {joint.parent, joint.child}) {
      if (moves(end)) joints_[end].push_back(&joint);
    }
  }
}

const std::vector<Joint*>& JointGraph::at(const Link* link) const {
  static const std::vector<Joint*> none;
  const auto found = joints_.find(link);
  return found == joints_.end() ? none : found->second;
}

std::vector<Link*> JointGraph::side_of(Link* start, const Joint* cut) const {
  std::vector<Link*> side{start};
  std::set<const Link*> met{start};
  for (std::size_t i = 0; i < side.size(); ++i) {
    for (const Joint* joint : at(side[i])) {
      Link* next = joint->other_end(side[i]);
      if (!moves(next)) next = nullptr;
      if (joint != cut && met.insert(next).second) side.push_back(next);
    }
  }
  return side;
}

}  // namespace trundle::sdf
