#include <fmt/format.h>

#include "setup/read_flow.hpp"
#include "setup/read_motion.hpp"
#include "setup/read_shape.hpp"
#include "setup/solver_limits.hpp"

namespace trundle {
namespace {

Table checked_table(const Field& field) {
  const std::vector<std::string> keys{"shape", "material", "position", "rotation", "velocity", "spin",
                                      "shake", "hold",     "belt",     "from",     "until",    "wear",
                                      "map",   "pivot",    "servo",    "open"};
  return field.table(with_shape_keys(keys));
}

// A cylinder with `open = true` is a tube of no thickness, which is a mesh.
Shape opened_if_asked(const Table& table, Shape shape) {
  constexpr int kFacets = 96;
  if (!table.flag_or("open", false)) return shape;
  const auto* cylinder = std::get_if<CylinderShape>(&shape);
  if (cylinder == nullptr) table.get("open").refuse("only a cylinder can be open");
  table.forbid({"inside"}, "an open cylinder has two sides, so leave this key out");
  const auto corner = [&](int k, double side) {
    const double angle = 2 * kPi * (k % kFacets) / kFacets;
    return Vec3{cylinder->radius * std::cos(angle), cylinder->radius * std::sin(angle),
                side * cylinder->half_length};
  };
  std::vector<Triangle> triangles;
  for (int k = 0; k < kFacets; ++k) {
    triangles.push_back({corner(k, -1), corner(k + 1, -1), corner(k + 1, 1)});
    triangles.push_back({corner(k, -1), corner(k + 1, 1), corner(k, 1)});
  }
  return MeshShape{std::make_shared<const Mesh>(std::move(triangles))};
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

Surface read_surface(const Field& field, const Model& model, InputFiles& files) {
  const Table table = checked_table(field);
  Surface surface{field.name(),
                  field.origin(),
                  opened_if_asked(table, read_shape(table, model, files)),
                  material_of(table, model.materials, Materials::kRigid),
                  read_motion(table, model.library),
                  table.flag_or("hold", false),
                  read_period(table)};
  check_surface_for_solver(table, surface, model.world);
  refuse_plane_across_cell(surface, model.world.cell);
  return surface;
}

}  // namespace trundle
