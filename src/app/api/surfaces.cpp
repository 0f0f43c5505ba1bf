// The part of Simulation that deals with surfaces.
#include <fmt/format.h>

#include "app/api/engine.hpp"
#include "app/api/given_state.hpp"
#include "core/suggest.hpp"

namespace trundle {
namespace {

std::uint32_t index_of_surface(const Model& model, SurfaceId id) {
  const auto index = static_cast<std::uint32_t>(id);
  if (index >= model.surfaces.size()) refuse({}, "this handle is of no surface of this simulation");
  return index;
}

}  // namespace

std::vector<SurfaceId> Simulation::surfaces() const {
  std::vector<SurfaceId> ids(engine_->model().surfaces.size());
  for (std::uint32_t k = 0; k < ids.size(); ++k) ids[k] = SurfaceId{k};
  return ids;
}

SurfaceId Simulation::find_surface(std::string_view name) const {
  std::vector<std::string> names;
  for (const Surface& surface : engine_->model().surfaces) {
    if (surface.name == name) return SurfaceId{static_cast<std::uint32_t>(names.size())};
    names.push_back(surface.name);
  }
  refuse({}, fmt::format("unknown surface {}; {}", quoted_text(name), suggestion(name, names)));
}

SurfaceState Simulation::surface(SurfaceId id) const {
  return surface_state(engine_->settled(), index_of_surface(engine_->model(), id));
}

SurfaceLoad Simulation::surface_load(SurfaceId id) const {
  return surface_loads()[index_of_surface(engine_->model(), id)];
}

void Simulation::steer(SurfaceId id, const SurfaceDrive& drive) {
  const Model& model = engine_->model();
  const std::uint32_t index = index_of_surface(model, id);
  const std::string whose = "surface " + quoted_text(model.surfaces[index].name);
  if (model.world.is_precise)
    refuse({}, whose + ": the precise solver does not take moving surfaces; leave world.solver out");
  const auto checked = [&](const std::optional<Vector>& given, const char* what) -> std::optional<Vec3> {
    if (!given) return std::nullopt;
    if (!is_finite(from_public(*given))) refuse({}, fmt::format("{}: the {} must be finite", whose, what));
    return from_public(*given);
  };
  const std::optional<Vec3> velocity = checked(drive.velocity, "velocity"),
                            spin = checked(drive.spin, "spin"), belt = checked(drive.belt, "belt");
  engine_->advance([&](Run& run) {
    run.steer(index, velocity, spin, belt);
    return true;
  });
  note_given(index, surface(id), engine_->fingerprint());
}

}  // namespace trundle
