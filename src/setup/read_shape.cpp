#include "setup/read_shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collision/body_part.hpp"
#include "io/formats/mesh_file.hpp"
#include "setup/read_terrain.hpp"

namespace trundle {
namespace {

// What a shape may draw on besides its own table.
struct Inputs {
  const lang::Library& library;
  InputFiles& files;
  bool is_of_body = false;
};

Shape read_plane(const Table& table, const Inputs& /*inputs*/) {
  const std::optional<Field> normal = table.find("normal");
  return PlaneShape{normal ? normal->direction() : Vec3{0, 0, 1}};
}

Shape read_box(const Table& table, const Inputs& /*inputs*/) {
  return BoxShape{0.5 * table.get("size").vector(dim::kLength, Range::kPositive),
                  table.flag_or("inside", false)};
}

Shape read_cylinder(const Table& table, const Inputs& /*inputs*/) {
  return CylinderShape{table.get("radius").number(dim::kLength, Range::kPositive),
                       0.5 * table.get("length").number(dim::kLength, Range::kPositive),
                       table.flag_or("inside", false)};
}

Shape read_sphere(const Table& table, const Inputs& /*inputs*/) {
  return SphereShape{table.get("radius").number(dim::kLength, Range::kPositive),
                     table.flag_or("inside", false)};
}

template <class Round>
Shape read_round(const Table& table, const Inputs& /*inputs*/) {
  return Round{table.get("radius").number(dim::kLength, Range::kPositive),
               0.5 * table.get("length").number(dim::kLength, Range::kPositive)};
}

Shape read_ellipsoid(const Table& table, const Inputs& /*inputs*/) {
  return EllipsoidShape{table.get("radii").vector(dim::kLength, Range::kPositive)};
}

// Metres for each of the file's lengths, along each axis.
Vec3 read_mesh_scale(const Table& table, const std::filesystem::path& file) {
  const std::optional<Field> unit = table.find("unit"), scale = table.find("scale");
  const double metres = unit ? unit->length_unit() : 1;
  if (metres != 1 && mesh_file_has_unit(file))
    unit->refuse("a COLLADA or glTF file has a unit of its own; if that is wrong, give a 'scale'");
  if (!scale) return {metres, metres, metres};
  const Vec3 factors =
      scale->is_list() ? scale->vector(dim::kNone) : scale->number(dim::kNone) * Vec3{1, 1, 1};
  if (factors.x == 0 || factors.y == 0 || factors.z == 0) scale->refuse("cannot be 0 along any axis");
  return metres * factors;
}

Shape read_mesh(const Table& table, const Inputs& inputs) {
  constexpr double kLargest = 1e12;  // m.
  const std::filesystem::path file = inputs.files.resolve(table.get("file"));
  const Vec3 scale = read_mesh_scale(table, file);
  const std::string submesh = table.find("submesh") ? table.get("submesh").text() : "";
  std::shared_ptr<const Mesh> own;
  std::shared_ptr<const Mesh>& mesh =
      inputs.is_of_body ? inputs.files.meshes_of_bodies[{file, submesh, {scale.x, scale.y, scale.z}}] : own;
  if (mesh) return MeshShape{mesh};
  const auto read = [&] {
    std::vector<std::filesystem::path> companions;
    std::vector<Triangle> triangles = read_mesh_file(file, submesh, &companions);
    for (const std::filesystem::path& companion : companions) inputs.files.add(companion);
    for (Triangle& triangle : triangles) {
      for (Vec3& corner : triangle) {
        corner = {scale.x * corner.x, scale.y * corner.y, scale.z * corner.z};
        if (!(length(corner) < kLargest))
          table.get("file").refuse(
              fmt::format("a corner of this mesh is over {:g} m from its origin", kLargest));
      }
    }
    return inputs.is_of_body ? sorted_mesh(std::move(triangles))
                             : std::make_shared<const Mesh>(std::move(triangles));
  };
  mesh = inputs.files.shared(table, {"file", "unit", "scale", "submesh"}, read);
  if (mesh->triangles().empty()) table.get("file").refuse("no triangle of this mesh has any area");
  return MeshShape{mesh};
}

Shape read_ground(const Table& table, const Inputs& inputs) {
  return inputs.files.shared(table, {"extent", "height", "image", "height_range", "grid", "unit"},
                             [&] { return read_terrain(table, inputs.library, inputs.files); });
}

struct ShapeKind {
  std::string name;
  std::vector<std::string> keys;
  Shape (*read)(const Table&, const Inputs&);
};

const std::vector<ShapeKind> kShapeKinds{
    {"plane", {"normal"}, read_plane},
    {"box", {"size", "inside"}, read_box},
    {"cylinder", {"radius", "length", "inside"}, read_cylinder},
    {"sphere", {"radius", "inside"}, read_sphere},
    {"capsule", {"radius", "length"}, read_round<CapsuleShape>},
    {"cone", {"radius", "length"}, read_round<ConeShape>},
    {"ellipsoid", {"radii"}, read_ellipsoid},
    {"mesh", {"file", "unit", "scale", "submesh"}, read_mesh},
    {"terrain", {"extent", "height", "image", "height_range", "grid", "unit"}, read_ground}};

std::string with_article(const std::string& shape) { return (shape.starts_with('e') ? "an " : "a ") + shape; }

const ShapeKind& kind_of(const Table& table) {
  std::vector<std::string> names(kShapeKinds.size());
  std::ranges::transform(kShapeKinds, names.begin(), &ShapeKind::name);
  const ShapeKind& kind = kShapeKinds[table.get("shape").choice(names, "shape")];
  for (const ShapeKind& other : kShapeKinds) {
    for (const std::string& key : other.keys) {
      if (std::ranges::find(kind.keys, key) != kind.keys.end()) continue;
      table.forbid({key.c_str()}, fmt::format("is a key of {}, not of {}", with_article(other.name),
                                              with_article(kind.name)));
    }
  }
  return kind;
}

}  // namespace

std::vector<std::string> with_shape_keys(std::vector<std::string> keys) {
  for (const ShapeKind& kind : kShapeKinds) {
    for (const std::string& key : kind.keys) {
      if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
    }
  }
  return keys;
}

Shape read_shape(const Table& table, const Model& model, InputFiles& files) {
  return kind_of(table).read(table, {model.library, files});
}

Shape read_moving_shape(const Table& table, const Model& model, InputFiles& files) {
  return kind_of(table).read(table, {model.library, files, true});
}

}  // namespace trundle
