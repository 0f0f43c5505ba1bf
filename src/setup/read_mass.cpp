#include "setup/read_mass.hpp"

#include <fmt/format.h>

#include "collision/body_shape.hpp"
#include "laws/friction_limits.hpp"
#include "setup/readers.hpp"

namespace trundle {
namespace {

// One moment, three about the axes, or the tensor by rows.
Matrix3 read_inertia(const Field& field) {
  if (!field.is_list()) return diagonal(field.number(dim::kInertia, Range::kPositive));
  const std::vector<Field> rows = field.list(3);
  if (!rows[0].is_list()) return diagonal(field.vector(dim::kInertia, Range::kPositive));
  const Matrix3 tensor{rows[0].vector(dim::kInertia), rows[1].vector(dim::kInertia),
                       rows[2].vector(dim::kInertia)};
  const Matrix3 skew = tensor - transposed(tensor);
  if (length(skew.x) + length(skew.y) > 1e-9 * abs(trace(tensor))) field.refuse("must be symmetric");
  const Matrix3 symmetric = tensor - 0.5 * skew;
  const auto moments = eigenvalues(symmetric);
  if (!(moments[0] > 1e-12 * abs(moments[2]))) {
    field.refuse(fmt::format("its principal moments must be above 0, but the least is {}",
                             si_text(moments[0], dim::kInertia)));
  }
  return symmetric;
}

void read_load(const Table& table, Body& ball) {
  const std::optional<Field> field = table.find("load");
  if (!field) return;
  const Table load = field->table({"mass", "offset"});
  const double mass = load.get("mass").number(dim::kMass, Range::kNotNegative), total = ball.mass + mass;
  ball.load_offset = load.get("offset").vector(dim::kLength);
  const Vec3 lever = *ball.load_offset - ball.centre_of_mass;
  ball.inertia = ball.inertia + inertia_of_point(ball.mass * mass / total, lever);
  ball.centre_of_mass += (mass / total) * lever;
  ball.mass = total;
}

// With its mass for a volume.
MassDistribution even_mass_of(const Table& table, const Materials& materials, const Body& body) {
  if (!body.solid) return {materials[body.material].density * sphere_volume(body.radius)};
  std::vector<double> densities;
  for (const BodyPart& part : body.solid->parts()) {
    densities.push_back(materials[part.material.value_or(body.material)].density);
    if (mesh_of(part.shape) == nullptr || (table.find("mass") && table.find("inertia")) ||
        part.mass_distribution().volume > 0)
      continue;
    table.get(table.find("parts") ? "parts" : "file")
        .refuse(
            "the mesh is open or flat, so it has no volume from which to find its mass; close it, or give "
            "the "
            "body a 'mass' and an 'inertia'");
  }
  return body.solid->mass_distribution(densities);
}

}  // namespace

void read_mass(const Table& table, const Materials& materials, Body& ball) {
  if (ball.radius == 0 && table.find("parts")) {
    if (!table.find("mass") || !table.find("inertia"))
      table.get("parts").refuse("a body with no parts needs a 'mass' and an 'inertia'");
    table.forbid({"on"}, "a body with no parts touches nothing");
  } else if (ball.radius == 0) {
    if (!table.find("mass") && !ball.fixed) table.refuse("a point (radius 0) needs a 'mass'");
    table.forbid({"on", "spin", "inertia", "centre_of_mass", "load"},
                 "a point (radius 0) neither touches nor turns");
  }
  const MassDistribution even = even_mass_of(table, materials, ball);
  ball.mass = table.number_if("mass", dim::kMass, Range::kPositive).value_or(even.volume);
  ball.centre_of_mass = table.vector_or("centre_of_mass", dim::kLength, even.centre);
  if (const auto inertia = table.find("inertia")) {
    ball.inertia = read_inertia(*inertia);
  } else {
    ball.inertia = ball.solid ? ball.mass * even.inertia_per_mass
                              : diagonal(laws::kSolidInertiaRatio * ball.mass * square(ball.radius));
  }
  read_load(table, ball);
  if (const double scale = determinant(ball.inertia); ball.radius > 0 && !(scale > 1e-290 && scale < 1e290)) {
    table.refuse(fmt::format("a moment of inertia of about {} is beyond what can be computed with",
                             si_text(trace(ball.inertia) / 3, dim::kInertia)));
  }
}

}  // namespace trundle
