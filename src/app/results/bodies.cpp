#include "app/results/bodies.hpp"

#include "collision/body_shape.hpp"
#include "collision/tessellate.hpp"
#include "io/formats/csv_writer.hpp"
#include "io/formats/vtk_writer.hpp"

namespace trundle {
namespace {

// A frame reads each sphere once for each of its columns.
constexpr std::size_t kMostHeld = 1 << 16;

Quaternion rotation_of(const BodyState& body) {
  const auto [w, x, y, z] = body.rotation;
  return {w, {x, y, z}};
}

Vec3 velocity_at(const SphereState& whole, const Vec3& lever) {
  return from_public(whole.velocity) + cross(from_public(whole.spin), lever);
}

}  // namespace

VisibleSpheres::VisibleSpheres(const RunView& run)
    : particles_(run.particles), elsewhere_(particles_.size() > kMostHeld ? particles_.size() : 0) {
  for (std::size_t i = elsewhere_; i < particles_.size(); ++i) held_.push_back(particles_.report(i));
  for (std::size_t i = 0; i < run.state.bodies.all.size(); ++i) {
    const SphereReport whole = body_report(run, i);
    const std::shared_ptr<const BodyShape>& solid = run.state.bodies.all[i].solid;
    if (!solid) {
      held_.push_back(whole);
      continue;
    }
    const Quaternion rotation = rotation_of(body_state(run, i));
    for (const auto& [centre, radius] : solid->spheres()) {
      const Vec3 lever = rotate(rotation, centre);
      SphereReport& part = held_.emplace_back(whole);
      part.position = to_public(from_public(whole.position) + lever);
      part.velocity = to_public(velocity_at(whole, lever));
      part.radius = radius;
    }
  }
}

bool write_body_frame(const RunView& run, const std::filesystem::path& file, Bounds& seen) {
  struct Corner {
    Vec3 position, velocity;
    std::int64_t id, material;
  };
  std::vector<Corner> corners;
  for (std::size_t i = 0; i < run.state.bodies.all.size(); ++i) {
    const std::shared_ptr<const BodyShape>& solid = run.state.bodies.all[i].solid;
    if (!solid || solid->is_clump()) continue;
    const SphereReport whole = body_report(run, i);
    const Quaternion rotation = rotation_of(body_state(run, i));
    for (const BodyPart& part : solid->parts()) {
      for (const Triangle& triangle : tessellate(part.shape, {}, 0)) {
        for (const Vec3& corner : triangle) {
          const Vec3 lever = rotate(rotation, part.pose.to_world(corner));
          corners.push_back({from_public(whole.position) + lever, velocity_at(whole, lever),
                             static_cast<std::int64_t>(whole.id), whole.material - Materials::kPlain});
          seen.include(corners.back().position);
        }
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

void write_final_clumps(const std::filesystem::path& folder, const RunView& run) {
  std::vector<const Clump*> clumps;
  clumps.reserve(run.state.particles.clumps.size());
  for (const Clump& clump : run.state.particles.clumps) clumps.push_back(&clump);
  if (clumps.empty()) return;
  std::ranges::sort(clumps, {}, &Clump::id);
  write_whole_csv(
      folder / "clumps.csv", "id,x,y,z,radius,mass,vx,vy,vz,wx,wy,wz,material,fixed,qw,qx,qy,qz",
      [&](CsvWriter& file) {
        for (const Clump* clump : clumps) {
          const SphereReport now = clump_report(run, *clump);
          const auto [w, v] = clump->rotation;
          file.integer(now.id).numbers(now.position).number(now.radius).number(now.mass);
          file.numbers(now.velocity).numbers(now.spin).text(run.model.materials[now.material].name);
          file.integer(now.fixed ? 1 : 0).numbers(std::array{w, v.x, v.y, v.z}).end_row();
        }
      });
}

}  // namespace trundle
