#include "app/results/frames.hpp"

#include <fmt/format.h>

#include "app/results/bodies.hpp"
#include "app/results/contacts.hpp"
#include "app/results/load_maps.hpp"
#include "collision/tessellate.hpp"
#include "trundle/errors.hpp"

namespace trundle {

namespace {

// Many round surfaces share the triangles of a few, by their sizes. That makes all equally smooth, since a
// chord strays from its circle by the radius over the square of the segments.
std::vector<int> segments_of(std::span<const Surface> surfaces) {
  constexpr double kSmoothSurfaces = 16;
  constexpr int kFewestSegments = 12;
  const auto radius_of = [](const Surface& surface) {
    const bool is_round = std::holds_alternative<SphereShape>(surface.shape) ||
                          std::holds_alternative<CylinderShape>(surface.shape) ||
                          std::holds_alternative<CapsuleShape>(surface.shape) ||
                          std::holds_alternative<ConeShape>(surface.shape) ||
                          std::holds_alternative<EllipsoidShape>(surface.shape);
    return is_round ? bounds_of(surface.shape).high.x : 0;
  };
  double radii = 0;
  for (const Surface& surface : surfaces) radii += radius_of(surface);
  std::vector<int> segments;
  for (const Surface& surface : surfaces) {
    const double share = radii > 0 ? min(1.0, kSmoothSurfaces * radius_of(surface) / radii) : 1;
    segments.push_back(std::max(kFewestSegments, 2 * static_cast<int>(0.5 * kMostSegments * sqrt(share))));
  }
  return segments;
}

}  // namespace

Frames::Frames(const Model& model, std::filesystem::path folder, Bookmark& bookmark)
    : model_(model), folder_(std::move(folder)), bookmark_(bookmark), segments_(segments_of(model.surfaces)) {
  // Removing frames is how people make room on a full disk.
  std::erase_if(bookmark_.frame_files,
                [&](const PvdEntry& entry) { return !std::filesystem::exists(folder_ / entry.file); });
  flush();
}

void Frames::flush() {
  if (listed_ == bookmark_.frame_files.size()) return;
  write_pvd(folder_ / "frames.pvd", bookmark_.frame_files);
  listed_ = bookmark_.frame_files.size();
  flushed_ = std::chrono::steady_clock::now();
}

void Frames::add(const RunView& run) {
  const auto numbered = [count = bookmark_.frames++](std::string_view kind) {
    return fmt::format("frames/{}_{:05}.vtp", kind, count);
  };
  const std::string still = "frames/surfaces.vtp", spheres = numbered("spheres"), moving = numbered("moving"),
                    bodies = numbered("bodies"), contacts = numbered("contacts"), loads = numbered("loads");
  const double time = time_of(run);
  std::vector<PvdEntry>& entries = bookmark_.frame_files;
  // Frames may be removed to make room, and their folder with them.
  std::error_code error;
  const bool is_new = std::filesystem::create_directory(folder_ / "frames", error);
  if (error)
    throw RunError(fmt::format("{}: cannot be made: {}", (folder_ / "frames").string(), error.message()));
  if (is_new || !has_still_surfaces_)
    has_still_surfaces_ = std::filesystem::exists(folder_ / still) || write_surfaces(false, run, still);
  write_spheres(run, spheres);
  int part = 0;
  entries.push_back({time, part++, "spheres", spheres});
  if (write_body_frame(run, folder_ / bodies, bookmark_.seen))
    entries.push_back({time, part++, "bodies", bodies});
  if (model_.output.contacts) {
    write_contact_frame(run, folder_ / contacts);
    entries.push_back({time, part++, "contacts", contacts});
  }
  if (write_load_frame(run, folder_ / loads, bookmark_.seen, bookmark_.loads_at_frame))
    entries.push_back({time, part++, "loaded surfaces", loads});
  if (*has_still_surfaces_) entries.push_back({time, part++, "surfaces", still});
  if (write_surfaces(true, run, moving))
    entries.push_back({time, part, "planes and moving surfaces", moving});
  // It is written anew each time, which for many quick frames would cost more than they do.
  if (std::chrono::steady_clock::now() - flushed_ > std::chrono::milliseconds(100)) flush();
}

void Frames::write_spheres(const RunView& run, const std::string& file) {
  const VisibleSpheres spheres(run);
  const auto position = [&](std::size_t i) {
    const SphereReport sphere = spheres[i];
    const Vec3 centre = from_public(sphere.position), corner{sphere.radius, sphere.radius, sphere.radius};
    bookmark_.seen.include({centre - corner, centre + corner});
    return centre;
  };
  VtpWriter(spheres.size(), position)
      .scalars("radius", [&](std::size_t i) { return spheres[i].radius; })
      .vectors("velocity", [&](std::size_t i) { return from_public(spheres[i].velocity); })
      .vectors("spin", [&](std::size_t i) { return from_public(spheres[i].spin); })
      .integers("id", [&](std::size_t i) { return static_cast<std::int64_t>(spheres[i].id); })
      .integers("material", [&](std::size_t i) { return spheres[i].material - Materials::kPlain; })
      .write(folder_ / file);
}

bool Frames::write_surfaces(bool changing, const RunView& run, const std::string& file) const {
  const double time = time_of(run);
  std::vector<Vec3> corners;
  std::vector<std::int64_t> surface_of_corner;
  for (std::size_t index = 0; index < model_.surfaces.size(); ++index) {
    const Surface& surface = model_.surfaces[index];
    if (!surface.period.holds(time) || model_.measures.map_of(index) != nullptr) continue;
    const SurfaceMotion& motion = run.state.surfaces.motions[index];
    if (changing !=
        (motion.moves() || !surface.period.is_always() || std::holds_alternative<PlaneShape>(surface.shape)))
      continue;
    const Pose pose = motion.pose_at(time);
    for (const Triangle& triangle :
         triangles_to_draw(surface.shape, pose, bookmark_.seen, segments_[index])) {
      for (const Vec3& corner : triangle) corners.push_back(pose.to_world(corner));
    }
    surface_of_corner.resize(corners.size(), static_cast<std::int64_t>(index) + 1);
  }
  if (corners.empty()) return false;
  const auto triangle = [](std::size_t i) {
    const auto first = static_cast<std::uint32_t>(3 * i);
    return VtpWriter::Corners{first, first + 1, first + 2};
  };
  VtpWriter(
      corners.size(), [&](std::size_t i) { return corners[i]; }, corners.size() / 3, triangle)
      .integers("surface", [&](std::size_t i) { return surface_of_corner[i]; })
      .write(folder_ / file);
  return true;
}

}  // namespace trundle
