#include "setup/read_solid.hpp"

#include <fmt/core.h>

namespace trundle {

std::shared_ptr<const BodyShape> read_clump(const Field& spheres) {
  // Two clumps that meet compare their spheres pair by pair.
  constexpr std::size_t kMostSpheres = 256;
  std::vector<Quad<double>> parts;
  for (const Field& item : spheres.list()) {
    if (!item.is_list()) item.refuse("each sphere must be a list, [x, y, z, radius]");
    const std::vector<Field> numbers = item.list(4);
    const auto coordinate = [&](std::size_t axis) { return numbers[axis].number(dim::kLength); };
    parts.push_back(
        {{coordinate(0), coordinate(1), coordinate(2)}, numbers[3].number(dim::kLength, Range::kPositive)});
  }
  if (parts.empty() || parts.size() > kMostSpheres) {
    spheres.refuse(
        fmt::format("a clump has from 1 to {} spheres, but this has {}", kMostSpheres, parts.size()));
  }
  return std::make_shared<const BodyShape>(std::move(parts));
}

std::shared_ptr<const BodyShape> read_solid(const Table& table) {
  enum Kind { kBox, kCylinder, kClump };
  const std::size_t kind = table.get("shape").choice({"box", "cylinder", "clump"}, "shape");
  if (kind != kBox) table.forbid({"size"}, "is a key of a box");
  if (kind != kCylinder) table.forbid({"radius", "length"}, "is a key of a cylinder");
  if (kind != kClump) table.forbid({"spheres"}, "is a key of a clump");
  if (kind == kClump) return read_clump(table.get("spheres"));
  if (kind == kBox) {
    return std::make_shared<const BodyShape>(
        BoxShape{0.5 * table.get("size").vector(dim::kLength, Range::kPositive), false});
  }
  return std::make_shared<const BodyShape>(
      CylinderShape{table.get("radius").number(dim::kLength, Range::kPositive),
                    0.5 * table.get("length").number(dim::kLength, Range::kPositive), false});
}

}  // namespace trundle
