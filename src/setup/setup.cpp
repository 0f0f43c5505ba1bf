#include "setup/setup.hpp"

#include <fmt/format.h>

#include "io/formats/mesh_file.hpp"
#include "setup/overlaps.hpp"
#include "setup/peers.hpp"
#include "setup/read_body.hpp"
#include "setup/read_flow.hpp"
#include "setup/read_forces.hpp"
#include "setup/read_joints.hpp"
#include "setup/read_measures.hpp"
#include "setup/read_terrain.hpp"
#include "setup/read_walkers.hpp"
#include "setup/solver_limits.hpp"
#include "setup/source_rates.hpp"
#include "solvers/rigid/choice.hpp"
#include "solvers/steps/choose_step.hpp"
#include "solvers/steps/force_rates.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

void warn_of_chatter(const Model& model, const Statistics& statistics, std::vector<std::string>& warnings) {
  for (const MaterialPair& met : statistics.pairs) {
    if (statistics.has_grains && model.materials.pair(met.sphere, met.other).features.hunt_crossley) {
      return warnings.push_back(model.materials[met.sphere].origin.message(
          "Hunt-Crossley damping is for impacts, and makes piles chatter; the default law does not"));
    }
  }
}

void warn_of_softening(const Model& model, const Statistics& statistics, std::vector<std::string>& warnings) {
  for (const MaterialPair& met : statistics.pairs) {
    const PairLaw& pair = model.materials.pair(met.sphere, met.other);
    if (pair.law.stiffness == model.materials.true_pair(met.sphere, met.other).law.stiffness) continue;
    return warnings.push_back(
        model.materials[met.sphere].origin.message("this scene does not run on the rigid solver, so its "
                                                   "contacts have their softened_stiffness and sink deeper"));
  }
}

// Most drawing programs work in millimetres, and most mesh files have no unit.
void warn_of_millimetres(const Table& scene, const Model& model, const Statistics& statistics,
                         std::vector<std::string>& warnings) {
  constexpr double kLeastSize = 10, kLeastRadii = 6000;
  const std::vector<Field> fields = scene.entries_of("surface");
  for (std::size_t k = 0; k < fields.size() && statistics.largest_radius > 0; ++k) {
    const Surface& surface = model.surfaces[k];
    if (!std::holds_alternative<MeshShape>(surface.shape) || !Table(fields[k]).find("file") ||
        Table(fields[k]).find("unit"))
      continue;
    if (Table(fields[k]).find("scale") || mesh_file_has_unit(Table(fields[k]).get("file").text())) continue;
    const Vec3 sides = bounds_of(surface.shape).size();
    const double size = max(sides.x, max(sides.y, sides.z));
    if (size < kLeastSize || size < kLeastRadii * statistics.largest_radius) continue;
    warnings.push_back(surface.origin.message(fmt::format(
        R"(the mesh is {} across, and the largest sphere {}. If it was drawn in millimetres, add unit = "mm"; if not, unit = "m")",
        si_text(size, dim::kLength), si_text(2 * statistics.largest_radius, dim::kLength))));
  }
}

// Any name makes a new material, so a misspelt one in --set would change nothing and pass unseen.
void warn_of_stray_materials(const Model& model, const Start& start, const Statistics& statistics,
                             std::vector<std::string>& warnings) {
  for (MaterialIndex k = 0; k < model.materials.size(); ++k) {
    const Origin& origin = model.materials[k].origin;
    const bool is_used = statistics.kinds[k].count > 0 ||
                         std::ranges::count(start.bodies, k, &Body::material) > 0 ||
                         std::ranges::count(model.surfaces, k, &Surface::material) > 0;
    if (origin.where.file == "--set" && !is_used)
      warnings.push_back(
          origin.message("is a new material, and nothing is made of it; is its name misspelt?"));
  }
}

void check_rigid_contacts(const Model& model, std::span<const Body> bodies) {
  if (model.world.is_rigid != true && model.joints.empty()) return;
  const std::string what = rigid::what_it_cannot_take(model, Statistics::of_bodies(model, bodies));
  if (what.empty()) return;
  if (model.joints.empty())
    model.world.origin.refuse("solver = \"rigid\" does not take " + what +
                              " between balls, bodies and surfaces; leave the key out");
  model.joints.all().front().origin.refuse("joints need the rigid solver, which does not take " + what +
                                           " between balls, bodies and surfaces");
}

// `force_rate` gives that of the quickest force on some bodies, and on the grains.
StepPlan plan_steps(const Model& model, double time, std::span<const Body> bodies, Statistics statistics,
                    const std::function<double(std::span<const Body>)>& force_rate,
                    std::vector<std::string>& warnings) {
  check_rigid_contacts(model, bodies);
  if (!rigid::choose_solver(model, bodies).is_rigid) {
    warn_of_softening(model, statistics, warnings);
    return choose_step(model, statistics, force_rate(bodies), warnings);
  }
  const double rigid_step = rigid::choose_step(model, time, bodies);
  if (rigid::sets_its_own_pace(model))
    return {.step = rigid_step, .is_rigid = true, .rigid_step = rigid_step};
  statistics.keep_contacts_of_grains();
  return choose_step(model, statistics, force_rate(rigid::as_forces_see(bodies)), warnings, rigid_step);
}

void check_spheres(const Model& model, const Statistics& statistics) {
  for (const MaterialPair& met : statistics.pairs) {
    const std::string& fault = model.materials.pair(met.sphere, met.other).fault;
    if (!fault.empty()) throw InputError(fault);
  }
  // In a shorter cell two spheres could touch on both sides at once.
  const double shortest = 2 * (statistics.largest_radius + statistics.second_largest_radius);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double period = model.world.cell.period[axis];
    if (period > 0 && period < shortest) {
      model.world.cell_origin.refuse(
          fmt::format("the cell is {} along {}, but must be at least {}, the two largest diameters together",
                      si_text(period, dim::kLength), "xyz"[axis], si_text(shortest, dim::kLength)));
    }
  }
}

}  // namespace

StepPlan check_changes(const Model& model, double time, const std::vector<Body>& bodies,
                       const Particles& grains) {
  const Statistics statistics(model, bodies, grains);
  std::vector<std::string> repeated_warnings;
  check_spheres(model, statistics);
  check_spheres_for_solver(model, bodies, grains);
  check_overlaps(model, time, bodies, grains, {}, repeated_warnings);
  check_joints(model, time, bodies);
  const auto force_rate = [&](std::span<const Body> some) {
    return quickest_force_rate(model, time, some, grains);
  };
  return plan_steps(model, time, bodies, statistics, force_rate, repeated_warnings);
}

Setup read_setup(const Document& document, Peers* peers, SharedInputs* shared) {
  const Table scene = Field(document.root, "", "")
                          .table({"world", "output", "material", "contact", "surface", "ball", "body",
                                  "grains", "constants", "spring", "drag", "force", "pair_force", "walker",
                                  "crowd", "source", "outlet", "joint", "probe"});
  InputFiles files(document, shared);
  const lang::Library library = read_library(scene, files);
  Setup setup{.model = {read_world(scene), read_output(scene), library, read_materials(scene, library)}};
  auto& [model, start] = setup;
  start.warnings = standing_warnings(document);
  for (const Field& field : scene.entries_of("surface"))
    model.surfaces.push_back(read_surface(field, model, files));
  start.bodies = read_bodies(scene, model, files);
  read_walkers(scene, model, start);
  GrainsRead read{peers};
  for (const Field& field : scene.entries_of("grains")) {
    model.grain_sets.push_back(read_grains(field, model, files, start, read));
  }
  for (Body& body : start.bodies) body.id = ++start.last_id;
  read_flow(scene, files, model, start);
  read_goals(scene, model, start);
  model.forces = read_forces(scene, model, start);
  model.joints = read_joints(scene, model, start.bodies);
  model.measures = read_measures(scene, model, files);
  model.input_files = files.all();
  model.input_files.insert(model.input_files.end(), document.included.begin(), document.included.end());

  const Statistics statistics(model, start.bodies, start.grains, [&](Statistics& own) {
    if (peers != nullptr) peers->complete(own);
  });
  check_spheres(model, statistics);
  survey_terrains_for(statistics.largest_radius, scene, model, files);
  check_spheres_for_solver(model, start.bodies, start.grains);
  if (peers != nullptr) {
    peers->check_overlaps(model, start, std::move(read.lines));
  } else {
    check_overlaps(model, 0, start.bodies, start.grains, read.lines, start.warnings);
  }
  check_source_rates(model);
  if (!model.world.is_precision_given) model.world.precision = choose_precision(model, statistics);
  warn_of_chatter(model, statistics, start.warnings);
  warn_of_millimetres(scene, model, statistics, start.warnings);
  warn_of_stray_materials(model, start, statistics, start.warnings);
  const auto force_rate = [&](std::span<const Body> some) {
    const double rate = quickest_force_rate(setup.model, 0, some, setup.start.grains);
    return peers != nullptr ? peers->highest(rate) : rate;
  };
  start.plan = plan_steps(model, 0, start.bodies, statistics, force_rate, start.warnings);
  return setup;
}

}  // namespace trundle
