#include <fmt/core.h>

#include <algorithm>

#include "io/formats/mesh_file.hpp"
#include "setup/read_flow.hpp"
#include "setup/read_terrain.hpp"
#include "setup/solver_limits.hpp"

namespace trundle {
namespace {

// What a shape may draw on besides its own table.
struct Inputs {
  const lang::Library& library;
  InputFiles& files;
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

Shape read_mesh(const Table& table, const Inputs& inputs) {
  const std::optional<Field> unit = table.find("unit");
  const double scale = unit ? unit->length_unit() : 1;
  std::vector<Triangle> triangles = read_mesh_file(inputs.files.resolve(table.get("file")));
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) corner = scale * corner;
  }
  auto mesh = std::make_shared<const Mesh>(std::move(triangles));
  if (mesh->triangles().empty()) table.get("file").refuse("no triangle of this mesh has any area");
  return MeshShape{std::move(mesh)};
}

Shape read_ground(const Table& table, const Inputs& inputs) {
  return read_terrain(table, inputs.library, inputs.files);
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
    {"mesh", {"file", "unit"}, read_mesh},
    {"terrain", {"extent", "height", "image", "height_range", "grid", "unit"}, read_ground}};

Table checked_table(const Field& field) {
  std::vector<std::string> keys{"shape", "material", "position", "rotation", "velocity", "spin",
                                "shake", "hold",     "belt",     "from",     "until"};
  for (const ShapeKind& kind : kShapeKinds) {
    for (const std::string& key : kind.keys) {
      if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
    }
  }
  return field.table(keys);
}

const ShapeKind& kind_of(const Table& table) {
  std::vector<std::string> names(kShapeKinds.size());
  std::ranges::transform(kShapeKinds, names.begin(), &ShapeKind::name);
  const ShapeKind& kind = kShapeKinds[table.get("shape").choice(names, "shape")];
  for (const ShapeKind& other : kShapeKinds) {
    for (const std::string& key : other.keys) {
      if (std::ranges::find(kind.keys, key) != kind.keys.end()) continue;
      table.forbid({key.c_str()}, fmt::format("is a key of a {}, not of a {}", other.name, kind.name));
    }
  }
  return kind;
}

SurfaceMotion read_motion(const Table& table) {
  SurfaceMotion motion{.start = {.position = table.vector_or("position", dim::kLength)},
                       .velocity = table.vector_or("velocity", dim::kSpeed),
                       .spin = table.vector_or("spin", dim::kRate),
                       .belt = table.vector_or("belt", dim::kSpeed)};
  if (const auto rotation = table.find("rotation")) motion.start.rotation = rotation->rotation();
  if (const auto field = table.find("shake")) {
    const Table shake = field->table({"amplitude", "frequency"});
    motion.shake_amplitude = shake.get("amplitude").vector(dim::kLength);
    motion.shake_rate = 2 * kPi * shake.get("frequency").frequency();
  }
  return motion;
}

// A sphere that crossed such a face would come back deep inside the plane's solid side.
void refuse_plane_across_cell(const Surface& surface, const PeriodicCell& cell) {
  const auto* plane = std::get_if<PlaneShape>(&surface.shape);
  if (plane == nullptr) return;
  const Vec3 normal = surface.motion.start.direction_to_world(plane->normal);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cell.period[axis] > 0 && abs(normal[axis]) > 1e-12) {
      surface.origin.refuse(fmt::format(
          "a plane must lie along the periodic axis {}; for a slope, tilt world.gravity", "xyz"[axis]));
    }
  }
}

}  // namespace

Shape read_shape(const Table& table, const Model& model, InputFiles& files) {
  return kind_of(table).read(table, {model.library, files});
}

Surface read_surface(const Field& field, const Model& model, InputFiles& files) {
  const Table table = checked_table(field);
  Surface surface{field.name(),
                  field.origin(),
                  read_shape(table, model, files),
                  material_of(table, model.materials, Materials::kRigid),
                  read_motion(table),
                  table.flag_or("hold", false),
                  read_period(table)};
  check_surface_for_solver(table, surface, model.world);
  refuse_plane_across_cell(surface, model.world.cell);
  return surface;
}

}  // namespace trundle
