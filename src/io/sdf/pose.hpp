#pragma once

#include "collision/pose.hpp"
#include "core/math/matrix3.hpp"
#include "io/sdf/element.hpp"

namespace trundle::sdf {

/// `inner`, which is given in the frame `outer`, in the frame in which `outer` is given.
inline Pose compose(const Pose& outer, const Pose& inner) {
  return {outer.to_world(inner.position), outer.rotation * inner.rotation};
}

inline Pose inverted(const Pose& pose) { return {pose.to_local({}), inverse(pose.rotation)}; }

/// As `rotate`, but a tensor that is the same about all axes stays exactly so.
inline Matrix3 turned(const Quaternion& turn, const Matrix3& tensor) {
  return tensor == diagonal(tensor.x.x) ? tensor : rotate(turn, tensor);
}

/// The numbers of a <pose>. One that is missing or empty changes nothing.
Pose read_pose(const Element& pose);

/// The frame that a <pose> is given in, or an empty name for the usual one.
std::string base_name(const Element& pose);

}  // namespace trundle::sdf
