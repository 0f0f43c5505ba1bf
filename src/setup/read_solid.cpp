#include "setup/read_solid.hpp"

#include <fmt/format.h>

#include "setup/read_shape.hpp"

namespace trundle {
namespace {

std::vector<std::string> keys_of_one_shape() {
  return {"shape", "size", "radius", "length", "radii", "file", "unit", "scale", "submesh", "spheres"};
}

// Checks that the shape is one of the solids, or of `others`.
bool names_clump(const Table& table, std::initializer_list<std::string> others) {
  std::vector<std::string> names = kSolidShapes;
  names.insert(names.end(), others);
  if (names[table.get("shape").choice(names, "shape")] != "clump") {
    table.forbid({"spheres"}, "is a key of a clump");
    return false;
  }
  table.forbid({"size", "radius", "length", "radii", "file", "unit", "scale", "submesh"},
               "is no key of a clump, which has only 'spheres'");
  return true;
}

void read_part(const Field& field, MaterialIndex of_body, const Model& model, InputFiles& files,
               std::vector<BodyPart>& parts) {
  std::vector<std::string> keys = keys_of_one_shape();
  keys.insert(keys.end(), {"position", "rotation", "material"});
  const Table table = field.table(keys);
  Pose pose{table.vector_or("position", dim::kLength)};
  if (const auto rotation = table.find("rotation")) pose.rotation = rotation->rotation();
  const MaterialIndex material = material_of(table, model.materials, of_body);
  if (!names_clump(table, {"sphere", "clump"})) {
    parts.emplace_back(read_moving_shape(table, model, files), pose, material);
    return;
  }
  const std::shared_ptr<const BodyShape> clump = read_clump(table.get("spheres"));
  for (const BodyPart& sphere : clump->parts())
    parts.emplace_back(sphere.shape, sphere.placed(pose), material);
}

}  // namespace

std::vector<std::string> solid_keys() {
  std::vector<std::string> keys = keys_of_one_shape();
  keys.emplace_back("parts");
  return keys;
}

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

std::shared_ptr<const BodyShape> read_solid(const Table& table, const Model& model, InputFiles& files) {
  // Two bodies that meet compare their parts pair by pair.
  constexpr std::size_t kMostParts = 1000;
  const std::optional<Field> list = table.find("parts");
  if (!list) {
    if (!table.find("shape")) table.refuse("needs 'shape', or else 'parts'");
    if (names_clump(table, {"clump"})) return read_clump(table.get("spheres"));
    return files.shared(table, keys_of_one_shape(), [&] {
      return std::make_shared<const BodyShape>(read_moving_shape(table, model, files));
    });
  }
  for (const std::string& key : keys_of_one_shape())
    table.forbid({key.c_str()}, "belongs in one of the 'parts', since this body has those");
  const MaterialIndex material = material_of(table, model.materials, Materials::kPlain);
  std::vector<BodyPart> parts;
  for (const Field& item : list->list()) {
    read_part(item, material, model, files, parts);
    if (parts.size() > kMostParts) list->refuse(fmt::format("a body can have at most {} parts", kMostParts));
  }
  return parts.empty() ? nullptr : std::make_shared<const BodyShape>(std::move(parts));
}

}  // namespace trundle
