#include "app/report/grains.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "collision/bounds.hpp"

namespace trundle::report {
namespace {

// Three of these fill 64 bits. With a straggler 1 km off, the rest still stand to a quarter of a millimetre.
constexpr unsigned kPositionBits = 21;

struct Header {
  Vec3 low{};
  double quantum = 1;
  float top_speed = 0, top_spin = 0;
  std::uint32_t count = 0, has_identity = 0;
};
static_assert(sizeof(Header) == 48);

Header header_of(const std::vector<Grain>& grains) {
  Header header{.count = static_cast<std::uint32_t>(grains.size())};
  Bounds bounds;
  for (const Grain& grain : grains) {
    bounds.include(grain.position);
    header.top_speed = max(header.top_speed, grain.speed);
    header.top_spin = max(header.top_spin, static_cast<float>(length(grain.spin)));
  }
  if (bounds.empty()) return header;
  const Vec3 size = bounds.size();
  header.low = bounds.low;
  header.quantum = max(1e-300, max(size.x, max(size.y, size.z)) / ((1 << kPositionBits) - 1));
  return header;
}

std::uint64_t packed_position(const Header& header, const Vec3& position) {
  std::uint64_t bits = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto quanta = std::llrint((position[axis] - header.low[axis]) / header.quantum);
    bits |= static_cast<std::uint64_t>(quanta) << (axis * kPositionBits);
  }
  return bits;
}

// By its square root, so that slow grains still differ beside one that is fast.
long level_of(double value, double top, int levels) {
  return top > 0 ? std::lrint(std::copysign(levels * sqrt(min(1.0, abs(value) / top)), value)) : 0;
}

}  // namespace

std::string GrainPacker::pack(const std::vector<Grain>& grains) {
  // By the low half of the id and then the index, which keeps the spheres of a clump in their order.
  std::vector<std::uint64_t> order(grains.size());
  for (std::size_t i = 0; i < grains.size(); ++i) order[i] = grains[i].id << 32 | i;
  std::ranges::sort(order);
  std::vector<std::uint32_t> ids(grains.size());
  std::ranges::transform(order, ids.begin(), [](std::uint64_t key) { return key >> 32; });

  Header header = header_of(grains);
  const bool with_identity = ids != last_ids_ || ids.empty();
  header.has_identity = with_identity ? 1 : 0;
  last_ids_ = std::move(ids);
  std::string bytes(sizeof header + grains.size() * packed_size(with_identity), '\0');
  char* end = bytes.data();
  const auto put = [&](const auto& value) {
    end = static_cast<char*>(std::memcpy(end, &value, sizeof value)) + sizeof value;
  };
  const auto column = [&](const auto& value_of) {
    for (const std::uint64_t key : order) put(value_of(grains[static_cast<std::uint32_t>(key)]));
  };
  put(header);
  column([&](const Grain& grain) { return packed_position(header, grain.position); });
  if (with_identity) {
    column([](const Grain& grain) { return static_cast<std::uint32_t>(grain.id); });
    column([](const Grain& grain) { return grain.radius; });
    column([](const Grain& grain) { return grain.material; });
  }
  column([&](const Grain& grain) {
    return static_cast<std::uint8_t>(level_of(grain.speed, header.top_speed, 255));
  });
  column([&](const Grain& grain) {
    const auto level = [&](double spin) {
      return static_cast<std::int8_t>(level_of(spin, header.top_spin, 127));
    };
    return std::array{level(grain.spin.x), level(grain.spin.y), level(grain.spin.z)};
  });
  return bytes;
}

}  // namespace trundle::report
