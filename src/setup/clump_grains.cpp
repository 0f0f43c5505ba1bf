#include "setup/clump_grains.hpp"

#include <fmt/format.h>

#include "core/math/random.hpp"
#include "setup/read_solid.hpp"

namespace trundle {

std::optional<std::uint32_t> read_grain_shape(const Table& table, Model& model) {
  const std::optional<Field> shape = table.find("shape");
  if (!shape || shape->choice({"sphere", "clump"}, "shape of grains") == 0) {
    table.forbid({"spheres"}, "needs shape = \"clump\"");
    return std::nullopt;
  }
  model.clump_shapes.emplace_back(*read_clump(table.get("spheres")));
  return model.clump_shapes.size() - 1;
}

void append_clumps(const Table& table, std::uint32_t shape, const SphereFile& file, const Model& model,
                   Particles& grains) {
  if (file.id_range->second > kLargestClumpId)
    table.refuse(fmt::format("a clump's id may be at most {}", kLargestClumpId));
  const ClumpShape& own = model.clump_shapes[shape];
  grains.reserve(file.position.size() * own.spheres.size(), file.position.size());
  Random random(~model.world.seed, model.grain_sets.size());
  for (std::size_t i = 0; i < file.position.size(); ++i) {
    const double radius = file.radius[i];
    const double density = file.density.empty() ? model.materials[file.material[i]].density : file.density[i];
    const double mass = file.mass.empty() ? density * own.volume * radius * radius * radius : file.mass[i];
    if (!(mass > 1e-50 && mass < 1e50 && radius > 0)) {
      table.refuse(fmt::format("a clump of radius {} cannot have a mass of {}", si_text(radius, dim::kLength),
                               si_text(mass, dim::kMass)));
    }
    const bool fixed = file.fixed[i] != 0;
    const Motion motion{fixed || file.velocity.empty() ? Vec3{} : file.velocity[i],
                        fixed || file.spin.empty() ? Vec3{} : file.spin[i]};
    grains.add(model,
               {file.id[i], static_cast<MaterialIndex>(file.material[i]), radius, mass, fixed,
                file.position[i], motion, file.rotation.empty() ? random_rotation(random) : file.rotation[i]},
               shape);
  }
}

}  // namespace trundle
