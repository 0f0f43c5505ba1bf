#include "app/results/bodies.hpp"

#include "collision/body_shape.hpp"
#include "collision/tessellate.hpp"
#include "io/formats/csv_writer.hpp"
#include "io/formats/vtk_writer.hpp"

namespace trundle {
namespace {

std::size_t first_ball(const Solver& solver) { return solver.sphere_count() - solver.balls().size(); }

Quaternion rotation_of(const BodyState& body) {
  const auto [w, x, y, z] = body.rotation;
  return {w, {x, y, z}};
}

Vec3 velocity_at(const SphereState& whole, const Vec3& lever) {
  return from_public(whole.velocity) + cross(from_public(whole.spin), lever);
}

}  // namespace

VisibleSpheres::VisibleSpheres(const Solver& solver) : solver_(solver), grains_(first_ball(solver)) {
  for (std::size_t i = 0; i < solver.balls().size(); ++i) {
    const SphereReport whole = solver.sphere(grains_ + i);
    const std::shared_ptr<const BodyShape>& solid = solver.balls()[i].solid;
    if (!solid) {
      others_.push_back(whole);
      continue;
    }
    const Quaternion rotation = rotation_of(solver.body(i));
    for (const auto& [centre, radius] : solid->spheres()) {
      const Vec3 lever = rotate(rotation, centre);
      SphereReport& part = others_.emplace_back(whole);
      part.position = to_public(from_public(whole.position) + lever);
      part.velocity = to_public(velocity_at(whole, lever));
      part.radius = radius;
    }
  }
}

bool write_body_frame(const Solver& solver, const std::filesystem::path& file, Bounds& seen) {
  struct Corner {
    Vec3 position, velocity;
    std::int64_t id, material;
  };
  std::vector<Corner> corners;
  for (std::size_t i = 0; i < solver.balls().size(); ++i) {
    const std::shared_ptr<const BodyShape>& solid = solver.balls()[i].solid;
    if (!solid || solid->is_clump()) continue;
    const SphereReport whole = solver.sphere(first_ball(solver) + i);
    const Quaternion rotation = rotation_of(solver.body(i));
    for (const Triangle& triangle : tessellate(solid->shape(), {}, 0)) {
      for (const Vec3& corner : triangle) {
        const Vec3 lever = rotate(rotation, corner);
        corners.push_back({from_public(whole.position) + lever, velocity_at(whole, lever),
                           static_cast<std::int64_t>(whole.id), whole.material - Materials::kPlain});
        seen.include(corners.back().position);
      }
    }
  }
  if (corners.empty()) return false;
  const auto triangle = [](std::size_t i) {
    const auto first = static_cast<std::uint32_t>(3 * i);
    return VtpWriter::Corners{first, first + 1, first + 2};
  };
  VtpWriter(
      corners.size(), [&](std::size_t i) { return corners[i].position; }, corners.size() / 3, triangle)
      .vectors("velocity", [&](std::size_t i) { return corners[i].velocity; })
      .integers("id", [&](std::size_t i) { return corners[i].id; })
      .integers("material", [&](std::size_t i) { return corners[i].material; })
      .write(file);
  return true;
}

void write_final_clumps(const std::filesystem::path& folder, const Model& model, const Solver& solver) {
  if (std::ranges::none_of(solver.balls(), &Body::is_grain)) return;
  write_whole_csv(folder / "clumps.csv", "id,x,y,z,radius,mass,vx,vy,vz,wx,wy,wz,material,fixed,qw,qx,qy,qz",
                  [&](CsvWriter& file) {
                    for (std::size_t i = 0; i < solver.balls().size(); ++i) {
                      const Body& clump = solver.balls()[i];
                      if (!clump.is_grain) continue;
                      const BodyState now = solver.body(i);
                      file.integer(clump.id).numbers(now.position).number(clump.radius).number(clump.mass);
                      file.numbers(now.velocity).numbers(now.spin).text(model.materials[clump.material].name);
                      file.integer(clump.fixed ? 1 : 0).numbers(now.rotation).end_row();
                    }
                  });
}

}  // namespace trundle
