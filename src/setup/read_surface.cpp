#include <fmt/core.h>

#include "setup/read_flow.hpp"
#include "setup/read_shape.hpp"
#include "setup/solver_limits.hpp"

namespace trundle {
namespace {

Table checked_table(const Field& field) {
  const std::vector<std::string> keys{"shape", "material", "position", "rotation", "velocity",
                                      "spin",  "shake",    "hold",     "belt",     "from",
                                      "until", "wear",     "map"};
  return field.table(with_shape_keys(keys));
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
