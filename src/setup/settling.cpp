#include "setup/settling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solvers/run.hpp"
#include "solvers/steps/choose_step.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr double kLooseFraction = 0.25;  // Placing at random reaches this quickly.
constexpr double kClearance = 1e-3;      // Of a radius: by so much they are grown too large, and may overlap.
constexpr double kFirstSag = 0.01;       // Of a radius, at the bottom.

// Only the normal springs are kept.
Materials without_friction(const Materials& materials) {
  std::vector<Material> named;
  Materials::PairKeys keys;
  for (MaterialIndex b = Materials::kPlain; b < materials.of_walkers(); ++b) {
    if (b > Materials::kPlain) {
      named.push_back(materials[b]);
      named.back().contact = {};
    }
    for (MaterialIndex a = 0; a <= b; ++a) {
      const ContactKeys& own = materials.pair(a, b).keys;
      keys[{a, b}] = {.normal = own.normal,
                      .normal_force = own.normal_force,
                      .stiffness = own.stiffness,
                      .restitution = 0.8,
                      .friction = 0,
                      .softened_stiffness = own.softened_stiffness};
    }
  }
  return {std::move(named), std::move(keys)};
}

// True if the region takes in the whole of the periodic cell along this unit vector. It has no faces there.
bool spans_cell(const Bounds& region, const PeriodicCell& cell, const Vec3& direction) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (abs(direction[axis]) > 1 - 1e-9)
      return cell.period[axis] > 0 && region.size()[axis] >= cell.period[axis] * (1 - 1e-9);
  }
  return false;
}

// They stand back by a hair, so that a surface of the scene in the same place carries the grains.
Surface wall_of(Shape shape, const Pose& pose, const Packing& packing, const PeriodicCell& cell) {
  const auto widened = [&](double half, const Vec3& axis) {
    const bool is_open = spans_cell(packing.region.bounds(), cell, pose.direction_to_world(axis));
    return is_open ? 4 * half + length(pose.position - cell.low) : half * (1 + 1e-9);
  };
  if (auto* box = std::get_if<BoxShape>(&shape)) {
    const auto [x, y, z] = box->half_size;
    box->half_size = {widened(x, {1, 0, 0}), widened(y, {0, 1, 0}), widened(z, {0, 0, 1})};
  }
  if (auto* cylinder = std::get_if<CylinderShape>(&shape)) {
    cylinder->radius *= 1 + 1e-9;
    cylinder->half_length = widened(cylinder->half_length, {0, 0, 1});
  }
  std::visit(
      [&](auto& own) {
        if constexpr (requires { own.inside; }) {
          own.inside = true;
        } else if (!std::holds_alternative<MeshShape>(shape)) {
          packing.origin.refuse("a region that is settled must be a box, a cylinder, a sphere or a mesh");
        }
      },
      shape);
  return {.name = "region", .origin = packing.origin, .shape = std::move(shape), .motion = {pose}};
}

Model model_for_settling(const Packing& packing, const Model& model) {
  Model trial{.world = {.origin = model.world.origin, .gravity = {}, .cell = model.world.cell},
              .library = model.library,
              .materials = without_friction(model.materials)};
  trial.clump_shapes = model.clump_shapes;
  trial.grain_sets = {{"settling", packing.origin, "", 0, kLargestClumpId}};
  for (const Surface& surface : model.surfaces) {
    if (!surface.period.holds(0)) continue;
    trial.surfaces.push_back({.name = surface.name,
                              .origin = surface.origin,
                              .shape = surface.shape,
                              .material = surface.material,
                              .motion = {surface.motion.start}});
  }
  const PeriodicCell& cell = model.world.cell;
  const Bounds& box = packing.region.bounds();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double period = cell.period[axis], low = box.low[axis] - cell.low[axis], size = box.size()[axis];
    if (period > 0 && size < period * (1 - 1e-9) &&
        (low < -1e-9 * period || low + size > period * (1 + 1e-9)))
      packing.origin.refuse("a region that is settled must lie within the periodic cell, or span it");
  }
  trial.surfaces.push_back(
      wall_of(BoxShape{0.5 * box.size(), true}, {0.5 * (box.low + box.high)}, packing, cell));
  if (const std::optional<Shape>& shape = packing.region.shape())
    trial.surfaces.push_back(wall_of(*shape, packing.region.pose(), packing, cell));
  return trial;
}

class Settling {
 public:
  Settling(const Packing& packing, const Model& model, const Present& present)
      : packing_(packing), model_(model), present_(present), trial_(model_for_settling(packing, model)) {
    for (const Draw& draw : packing.draws) volume_ += sphere_volume(draw.radius);
  }

  std::vector<Grain> run(Random& random) {
    const double solid = packing_.clump_shape
                             ? volume_ * model_.clump_shapes[*packing_.clump_shape].volume / sphere_volume(1)
                             : volume_;
    if (solid > 0.9 * packing_.region.volume()) refuse_amount(0.55 * packing_.region.volume() / solid);
    grow_from(place(random));
    if (model_.world.gravity != Vec3{}) sink();
    return std::move(grains_);
  }

 private:
  [[noreturn]] void refuse_amount(double share) const {
    const auto count = static_cast<double>(packing_.draws.size());
    packing_.origin.refuse(fmt::format(
        "{:.0f} grains do not fit into the region, even when packed; about {:.0f} would, a fraction of "
        "{:.2g} "
        "or {:.3g} kg",
        count, std::floor(share * count), std::floor(100 * share * volume_ / packing_.region.volume()) / 100,
        share * count * packing_.mix.mean_mass()));
  }

  // Returns the share of their sizes with which they found room.
  double place(Random& random) {
    double scale = min(1.0, std::cbrt(kLooseFraction * packing_.region.volume() / volume_));
    for (int tries = 0; tries < 4; ++tries, scale *= 0.8) {
      std::vector<double> radii = radii_of(packing_.draws);
      for (double& radius : radii) radius *= scale;
      const std::vector<Vec3> centres = fill_region(packing_.region, radii, model_, present_, random);
      if (centres.size() < radii.size()) continue;
      for (const auto& [radius, k] : packing_.draws) {
        const Ingredient& own = packing_.mix.ingredients[k];
        grains_.push_back({grains_.size() + 1,
                           own.material,
                           radius,
                           own.mass_of(radius),
                           false,
                           centres[grains_.size()],
                           {},
                           packing_.clump_shape ? random_rotation(random) : Quaternion{}});
      }
      return scale;
    }
    packing_.origin.refuse("the region has too little room for these grains, between all that stands in it");
  }

  void grow_from(double scale) {
    constexpr std::uint64_t kStepsToGrow = 400, kStepsToPart = 6000;
    const double growth = 1 + min(0.03, 0.15 * packing_.mix.least() / packing_.mix.most());
    const auto overlap_is_under = [](double share) {
      return [share](const Totals& now, double /*peak*/) { return now.deepest_overlap < share; };
    };
    if (scale == 1) return;
    while ((scale *= growth) < 1) relax(scale, kStepsToGrow, overlap_is_under(0.03));
    const Totals left = relax(1 + kClearance, kStepsToPart, overlap_is_under(kClearance));
    if (left.deepest_overlap < kClearance) return;
    // Spheres that overlap by a share s of a radius have 1.5 s too much volume. The contacts that they had
    // on jamming are about twice as deep as the mean.
    const double mean = left.summed_overlap / static_cast<double>(left.contacts);
    if (mean > kClearance || model_.world.gravity == Vec3{}) refuse_amount(0.97 / (1 + 3 * mean));
  }

  void sink() {
    constexpr double kEasing = 10, kRoughRest = 1e-4, kRest = 1e-6;
    const Vec3 gravity = model_.world.gravity, size = packing_.region.bounds().size();
    const Vec3 down = normalized(gravity);
    const double radius = std::cbrt(packing_.mix.mean_volume() / sphere_volume(1));
    const double height = abs(down.x) * size.x + abs(down.y) * size.y + abs(down.z) * size.z;
    const double layers =
        max(1.0, height * min(1.0, volume_ / (0.6 * packing_.region.volume())) / (2 * radius));
    double carried = kInfinity;
    for (const Ingredient& own : packing_.mix.ingredients)
      carried = min(
          carried,
          trial_.materials.pair(own.material, own.material).spring(0.5 * radius, kFirstSag * radius).force);
    const auto most_steps = static_cast<std::uint64_t>(4000 + 300 * height / (2 * packing_.mix.least()));
    double factor = max(1.0, carried / (layers * packing_.mix.mean_mass() * length(gravity)));
    for (;; factor = max(1.0, factor / kEasing)) {
      trial_.world.gravity = factor * gravity;
      const double share = factor > 1 ? kRoughRest : kRest;
      relax(1, most_steps, [&](const Totals& now, double peak) { return peak < share * now.elastic; });
      if (factor == 1) return;
    }
  }

  [[nodiscard]] Start start_at(double scale) {
    Start start;
    for (Grain grain : grains_) {
      grain.radius *= scale;
      start.grains.add(trial_, grain, packing_.clump_shape);
    }
    start.last_id = grains_.size();
    const Particles& others = present_.grains;
    for (std::size_t i = 0; i < others.size(); ++i) {
      start.grains.add(trial_,
                       {++start.last_id, others.material(i), others.radius(i), others.mass[i], true,
                        others.position[i].xyz},
                       std::nullopt);
    }
    for (Body body : present_.bodies) {
      body.id = ++start.last_id;
      body.fixed = true;
      body.velocity = body.spin = {};
      body.gait.reset();
      body.seat.reset();
      start.bodies.push_back(std::move(body));
    }
    const Statistics statistics(trial_, start.bodies, start.grains);
    for (const MaterialPair& met : statistics.pairs) {
      if (const std::string& fault = model_.materials.pair(met.sphere, met.other).fault; !fault.empty())
        throw InputError(fault);
    }
    start.plan = choose_step(trial_, statistics, 0, start.warnings);
    return start;
  }

  // Runs until `is_done(totals, peak)`, which is told the kinetic energy if that has just peaked.
  Totals relax(double scale, std::uint64_t most_steps,
               const std::function<bool(const Totals&, double)>& is_done) {
    constexpr std::uint64_t kStepsBetweenLooks = 24;
    constexpr double kFarAhead = 1e30;
    Start start = start_at(scale);
    const StepPlan plan = start.plan;
    Run trial(trial_, std::move(start), Hardware{1});
    Totals now = totals_of(trial);
    for (double peak = kInfinity; !is_done(now, peak) && trial.state().clock.count() < most_steps;) {
      const double before = peak < kInfinity ? 0 : now.kinetic;
      trial.advance(kFarAhead, kStepsBetweenLooks);
      now = totals_of(trial);
      peak = now.kinetic < before ? before : kInfinity;
      if (peak == kInfinity) continue;
      Particles& moving = trial.begin_edit().grains;
      for (std::size_t i = 0; i < moving.size(); ++i) moving.velocity[i].xyz = moving.spin[i].xyz = {};
      for (Clump& clump : moving.clumps) clump.motion = {};
      trial.end_edit(plan);
    }
    const Particles& moved = trial.state().particles;
    for (std::size_t i = 0; i < moved.size(); ++i) {
      if (moved.is_fixed(i) || !moved.stands_for_grain(i)) continue;
      const Grain grain = moved.grain(trial_, i);
      grains_[grain.id - 1].position = trial_.world.cell.wrap(grain.position);
      grains_[grain.id - 1].rotation = grain.rotation;
    }
    return now;
  }

  const Packing& packing_;
  const Model& model_;
  const Present& present_;
  Model trial_;
  double volume_ = 0;          // Of the spheres that hold the grains.
  std::vector<Grain> grains_;  // At their full sizes.
};

}  // namespace

std::vector<Grain> settle(const Packing& packing, const Model& model, const Present& present,
                          Random& random) {
  if (packing.draws.empty()) return {};
  try {
    return Settling(packing, model, present).run(random);
  } catch (const RunError& error) {
    packing.origin.refuse(fmt::format("the grains could not be settled: {}", error.what()));
  }
}

}  // namespace trundle
