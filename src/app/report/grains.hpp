// Grains as the page gets them. viewer/src/data/grain_frame.ts is the reader.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle::report {

struct Grain {
  std::uint64_t id;
  Vec3 position, spin;
  float speed, radius;
  std::uint8_t material;  ///< As frames count them.
};

/// Picks the same spheres in every frame, with no regard to the order of their ids.
inline bool is_one_in(std::size_t stride, std::uint64_t id) {
  return ((id * 0x9e3779b97f4a7c15) >> 32) * stride < (std::uint64_t{1} << 32);
}

/// The bytes of one grain in a packed frame. Its identity is its id, radius and material.
constexpr std::size_t packed_size(bool with_identity) { return with_identity ? 21 : 12; }

/// Packs a series of frames. One that has the same grains as the one before leaves out their identity.
class GrainPacker {
 public:
  std::string pack(const std::vector<Grain>& grains);

 private:
  std::vector<std::uint32_t> last_ids_;
};

}  // namespace trundle::report
