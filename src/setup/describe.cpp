#include "setup/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "setup/describe_ball.hpp"
#include "setup/describe_pair.hpp"
#include "solvers/rigid/choice.hpp"
#include "solvers/steps/choose_step.hpp"

namespace trundle {
namespace {

std::string row(std::string_view key, std::string_view value, bool is_default = false) {
  return fmt::format("  {:<20}{}{}\n", key, value, is_default ? "  (default)" : "");
}

std::string vector_text(const Vec3& a, Dimension dimension) {
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}] {}", a.x, a.y, a.z, unit_text(dimension));
}

std::string solver_text(const Setup& setup) {
  const auto& [model, start] = setup;
  if (model.world.is_precise) return "";
  const std::string reason = rigid::choose_solver(model, start.bodies).reason;
  const char* name = start.plan.rigid_step == 0 ? "steps"
                     : model.grain_sets.empty() ? "rigid"
                                                : "steps for grains and rigid for bodies";
  return row("solver", name + (reason.empty() ? "" : ", as " + reason + "  (chosen)"));
}

std::string pace_text(const Setup& setup) {
  const World& world = setup.model.world;
  const double step = setup.start.plan.step;
  if (world.is_precise) {
    return row("solver", "precise") +
           row("tolerance", fmt::format("{}", world.tolerance), world.tolerance == World().tolerance);
  }
  if (setup.start.plan.is_rigid)
    return row("step",
               si_text(step, dim::kTime) + ", and shorter at impacts" + (world.step ? "" : "  (chosen)"));
  if (const std::optional<StepLimits>& limits = setup.start.plan.limits) {
    const double at_unit_speed = min(limits->longest, min(limits->pair_step, limits->surface_step));
    return row("step",
               fmt::format("follows the speeds: {} at first, {} for impacts at 1 m/s, at most {}  (chosen)",
                           si_text(step, dim::kTime), si_text(at_unit_speed, dim::kTime),
                           si_text(limits->longest, dim::kTime)));
  }
  if (setup.start.grains.size() == 0 && longest_step(setup.model, 0, step, setup.start.bodies) >= 2 * step)
    return row("step", si_text(step, dim::kTime) + ", and longer between impacts  (chosen)");
  const std::string steps = world.duration ? fmt::format(", {:.0f} steps", *world.duration / step) : "";
  return row("step", si_text(step, dim::kTime) + steps + (world.step ? "" : "  (chosen)"));
}

std::string precision_text(const Setup& setup) {
  const World& world = setup.model.world;
  const bool is_double = world.precision == Precision::kDouble;
  if (world.is_precision_given || setup.model.grain_sets.empty())
    return row("precision", is_double ? "double" : "mixed", !world.is_precision_given);
  return row(
      "precision",
      is_double
          ? "double, as single precision would not resolve the grains' overlaps, or there are none  (chosen)"
          : "mixed, which resolves the grains' overlaps  (chosen)");
}

std::string world_text(const Setup& setup) {
  const World& world = setup.model.world;
  std::string text = "World\n";
  if (world.duration) {
    text +=
        row("duration", si_text(*world.duration, dim::kTime) + (world.until_rest ? ", or until rest" : ""));
  }
  text += solver_text(setup) + pace_text(setup);
  text += row("gravity", vector_text(world.gravity, dim::kAcceleration), world.gravity == World().gravity);
  text += precision_text(setup);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = world.cell.low[axis], period = world.cell.period[axis];
    if (period > 0)
      text +=
          row(fmt::format("periodic {}", "xyz"[axis]), fmt::format("{:.6g} to {:.6g} m", low, low + period));
  }
  return text;
}

std::string grains_text(const Model& model, const GrainSet& set, const Particles& grains) {
  std::string kind = "grains";
  std::size_t count = 0, fixed = 0;
  double least = kInfinity, most = 0, mass = 0;
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (!grains.stands_for_grain(i)) continue;
    const Grain grain = grains.grain(model, i);
    if (grain.id < set.first_id || grain.id > set.last_id) continue;
    if (const Clump* clump = grains.clump_of(i); clump != nullptr && count == 0)
      kind = fmt::format("clumps of {} spheres", clump->part_count);
    ++count;
    fixed += grain.fixed ? 1 : 0;
    least = min(least, grain.radius);
    most = max(most, grain.radius);
    mass += grain.mass;
  }
  if (count == 0) return "no grains";
  return fmt::format("{} {}{}, radius {}{}, {}", count, kind,
                     fixed > 0 ? fmt::format(" ({} fixed)", fixed) : "",
                     least < most ? fmt::format("{:.4g} to ", least) : "", si_text(most, dim::kLength),
                     si_text(mass, dim::kMass));
}

std::string period_text(const TimeWindow& period) {
  return (period.from > 0 ? ", from " + si_text(period.from, dim::kTime) : "") +
         (period.until < kInfinity ? ", until " + si_text(period.until, dim::kTime) : "");
}

std::string flow_text(const Model& model) {
  std::string text;
  for (const Source& source : model.sources) {
    const Schedule<double>& rate = source.amount.rate();
    const char* kind = source.clump_shape ? "clumps" : "grains";
    const double count = rate.at(0) / source.mean_amount();
    const std::string flow = rate.is_constant() ? fmt::format("{:.4g} kg/s, {:.4g} {}/s",
                                                              count * source.mix.mean_mass(), count, kind)
                                                : fmt::format("{} at a rate that changes", kind);
    text += row(model.grain_sets[source.grain_set].name,
                fmt::format("source of {}, radius {:.4g} to {:.4g} m{}", flow, source.mix.least(),
                            source.mix.most(), period_text(source.period)));
  }
  for (const Outlet& outlet : model.outlets)
    text += row(outlet.name, (outlet.removes ? "outlet, size " : "outlet that only counts, size ") +
                                 vector_text(outlet.region.bounds().size(), dim::kLength));
  for (const Probe& probe : model.measures.probes)
    text += row(probe.name, fmt::format("probe of {:.4g} m^3, size {}", probe.region.volume(),
                                        vector_text(probe.region.bounds().size(), dim::kLength)));
  return text;
}

std::string hollow_text(const TerrainSurvey::Hollow& hollow) {
  if (hollow.radius == kInfinity) return "";
  return fmt::format(", tightest hollow of radius {:.3g} m at {}", hollow.radius, place_text(hollow.place));
}

std::string contents_text(const Model& model, const Start& start) {
  std::string text = "\nContents\n";
  for (const Gait& gait : model.gaits) {
    const bool stands = std::holds_alternative<std::monostate>(gait.goal);
    text += row(gait.origin.key,
                fmt::format("{} {}", gait.walkers,
                            stands ? "standing" : "walking at " + si_text(gait.law.speed, dim::kSpeed)));
  }
  for (const Body& ball : start.bodies) {
    if (ball.gait) continue;
    std::string key = ball.name;
    for (const std::string& line : ball_lines(ball)) text += row(std::exchange(key, ""), line);
  }
  for (const GrainSet& set :
       std::span(model.grain_sets).first(model.grain_sets.size() - model.sources.size())) {
    text += row(set.name, grains_text(model, set, start.grains));
  }
  text += flow_text(model);
  for (const Surface& surface : model.surfaces) {
    std::string about = surface.motion.moves() ? "moving surface" : "surface";
    if (const auto* mesh = std::get_if<MeshShape>(&surface.shape))
      about += fmt::format(", {} triangles", mesh->mesh->triangles().size());
    if (const Bounds bounds = bounds_of(surface.shape); !bounds.empty())
      about += ", size " + vector_text(bounds.size(), dim::kLength);
    if (const auto* ground = std::get_if<TerrainShape>(&surface.shape))
      about += hollow_text(ground->terrain->survey().hollow);
    if (const Schedule<Vec3>& belt = surface.motion.belt; !belt.is_zero())
      about += ", belt " + (belt.is_constant() ? vector_text(belt.at(0), dim::kSpeed) : "that changes");
    if (const std::optional<Servo>& servo = surface.motion.servo) {
      about += ", servo with " + (servo->force.is_constant() ? si_text(servo->force.at(0), dim::kForce)
                                                             : "a force that changes");
    }
    text +=
        row(surface.name, about + period_text(surface.period) + (surface.holds ? ", holds its balls" : ""));
  }
  return text;
}

std::string joints_text(const Joints& joints) {
  std::string text = joints.empty() ? "" : "\nJoints\n";
  for (const Joint& joint : joints.all()) {
    const Dimension unit = joint.type == JointType::kSlider ? dim::kLength : dim::kNone;
    std::string about = kJointTypeNames.at(static_cast<std::size_t>(joint.type));
    if (const auto [low, high] = joint.limits[0]; low > -kInfinity || high < kInfinity)
      about += fmt::format(", from {} to {}", si_text(low, unit), si_text(high, unit));
    if (joint.motor) {
      about += fmt::format(", motor for {}",
                           std::array{"a speed", "a position", "an effort"}.at(joint.motor->kind));
      if (joint.motor->max_effort < kInfinity)
        about += " with at most " + si_text(joint.motor->max_effort, dim::kTorque / unit);
    }
    text += row(joint.name, about);
  }
  return text;
}

std::string forces_text(const Forces& forces) {
  if (forces.empty()) return "";
  std::string text = "\nForces\n";
  for (const Spring& spring : forces.springs) {
    text +=
        row(spring.origin.key, fmt::format("{}, length {}", si_text(spring.law.stiffness, dim::kStiffness),
                                           si_text(spring.law.length, dim::kLength)));
  }
  const auto add = [&](const auto& force, const std::string& about) {
    text += row(force.origin.key, about + (force.on.ranges.empty() ? ", on everything" : ""));
  };
  for (const Drag& drag : forces.drags) {
    const bool is_given = drag.law.viscosity == 0 && drag.law.coefficient == 0;
    add(drag, kDragLawNames.at(static_cast<std::size_t>(drag.law.kind)) +
                  (is_given ? fmt::format(", magnitude {}", drag.law.magnitude) : ", from the fluid"));
  }
  for (const AppliedForce& force : forces.applied)
    add(force, force.uses(AppliedForce::kPosition, AppliedForce::kSlots) ? "a formula" : "steady");
  for (const PairForce& force : forces.pairs)
    add(force,
        force.cutoff < kInfinity ? "within " + si_text(force.cutoff, dim::kLength) : "at any distance");
  return text;
}

std::string pair_text(const Materials& materials, MaterialIndex a, MaterialIndex b) {
  std::string text =
      fmt::format("\nContact of {} with {}\n", material_title(materials, a), material_title(materials, b));
  for (const auto& [key, value, is_default] : pair_rows(materials, a, b)) text += row(key, value, is_default);
  return text;
}

}  // namespace

std::string describe_setup(const Setup& setup) {
  const auto& [model, start] = setup;
  std::string text =
      world_text(setup) + contents_text(model, start) + joints_text(model.joints) + forces_text(model.forces);
  for (const auto& [a, b] : pairs_that_meet(Statistics(model, start.bodies, start.grains)))
    text += pair_text(model.materials, a, b);
  if (!start.warnings.empty()) text += "\nWarnings\n";
  for (const std::string& warning : start.warnings) text += "  " + warning + "\n";
  return text;
}

}  // namespace trundle
