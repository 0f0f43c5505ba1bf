#include "setup/clump_grains.hpp"

#include <fmt/core.h>

#include "setup/fill.hpp"
#include "setup/read_solid.hpp"

namespace trundle {
namespace {

// Evenly over all rotations.
Quaternion random_rotation(Random& random) {
  for (;;) {
    const Quaternion q{random.between(-1, 1),
                       {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}};
    const double squared = square(q.w) + length_squared(q.v);
    if (squared <= 1 && squared > 0.01) return normalized(q);
  }
}

std::shared_ptr<const BodyShape> scaled(const BodyShape& clump, double scale) {
  std::vector<Quad<double>> spheres = clump.spheres();
  for (Quad<double>& sphere : spheres) sphere = {scale * sphere.xyz, scale * sphere.w};
  return std::make_shared<const BodyShape>(std::move(spheres));
}

}  // namespace

std::shared_ptr<const BodyShape> read_grain_shape(const Table& table) {
  const std::optional<Field> shape = table.find("shape");
  if (shape && shape->choice({"sphere", "clump"}, "shape of grains") == 1)
    return read_clump(table.get("spheres"));
  table.forbid({"spheres"}, "needs shape = \"clump\"");
  return nullptr;
}

void append_clumps(const Table& table, const BodyShape& shape, const SphereFile& file, const Model& model,
                   std::vector<Body>& balls) {
  if (balls.size() + file.position.size() > kMostClumps)
    table.refuse(fmt::format("a scene may have at most {} clumps", kMostClumps));
  const MassDistribution even = shape.mass_distribution();
  Random random(~model.world.seed, model.grain_sets.size());
  std::shared_ptr<const BodyShape> solid;
  for (std::size_t i = 0; i < file.position.size(); ++i) {
    const double scale = file.radius[i] / shape.radius();
    if (i == 0 || file.radius[i] != file.radius[i - 1]) solid = scaled(shape, scale);
    const double density = file.density.empty() ? model.materials[file.material[i]].density : file.density[i];
    const double mass = file.mass.empty() ? density * even.volume * scale * scale * scale : file.mass[i];
    if (!(mass > 1e-50 && mass < 1e50 && scale > 0)) {
      table.refuse(fmt::format("a clump of radius {} cannot have a mass of {}",
                               si_text(file.radius[i], dim::kLength), si_text(mass, dim::kMass)));
    }
    const bool fixed = file.fixed[i] != 0;
    balls.push_back({.name = fmt::format("{}.{}", table.name(), file.id[i]),
                     .origin = table.origin(),
                     .id = file.id[i],
                     .material = static_cast<MaterialIndex>(file.material[i]),
                     .fixed = fixed,
                     .is_grain = true,
                     .solid = solid,
                     .radius = solid->radius(),
                     .mass = mass,
                     .centre_of_mass = scale * even.centre,
                     .inertia = (mass * scale * scale) * even.inertia_per_mass,
                     .position = file.position[i],
                     .velocity = fixed || file.velocity.empty() ? Vec3{} : file.velocity[i],
                     .spin = fixed || file.spin.empty() ? Vec3{} : file.spin[i],
                     .rotation = random_rotation(random)});
  }
}

}  // namespace trundle
