#include "systems/loads.hpp"

#include "contact/surface_load.hpp"

namespace trundle {
namespace {

bool has_wear(const Model& model) {
  return std::ranges::any_of(model.measures.maps,
                             [](const std::optional<SurfaceMap>& map) { return map && map->wear; });
}

// Rigid ones book their own impulses.
bool bodies_are_on_springs(const State& state) { return state.stepping.plan.rigid_step == 0; }

// A look costs a sixth of a step for each grain on a surface, and one for spots thrice that. Even a hard
// impact lasts for about as many steps as lie between two looks.
std::uint64_t steps_between_looks(const Model& model, std::size_t particles) {
  constexpr std::uint64_t kMostSteps = 24, kParticlesForStep = 48;
  return model.output.sample_steps.value_or(
      std::clamp<std::uint64_t>(particles / kParticlesForStep, 1, kMostSteps));
}

[[gnu::noinline]] void add_spot_of_body(const Model& model, const State& state, std::size_t i,
                                        const LoggedContact& contact, double factor, LoadSums& sums) {
  const Surfaces& surfaces = state.surfaces;
  const std::uint32_t k = contact.surface;
  const Vec3& centre = state.bodies.all[i].position;
  Motion relative = relative_motion(surfaces.bodies[k].now, centre + contact.shift,
                                    state.bodies.motion_now(i, state.clock), contact.normal, 0.0);
  relative.velocity += cross(relative.spin, contact.friction_shift);  // Where its friction acts.
  Spot spot = spot_of(contact, centre, relative, surfaces.placed[k].pose, mesh_of((*surfaces.shapes)[k]),
                      state.bodies.dynamics[i].faces);
  find_triangles(model.measures, {&spot, 1});
  sums.add({&spot, 1}, factor);
}

[[gnu::flatten]] void add_loads_of_bodies(const Model& model, const State& state, double factor,
                                          LoadSums& sums) {
  std::size_t i = 0;
  for (const BodyDynamics& own : state.bodies.dynamics) {
    for (const LoggedContact& contact : own.contacts) {
      const std::uint32_t k = contact.surface;
      sums.surfaces[k].include(sum_of(state.surfaces.bodies[k], state.bodies.all[i].position, contact),
                               factor);
      if (model.measures.map_of(k) != nullptr) add_spot_of_body(model, state, i, contact, factor, sums);
    }
    ++i;
  }
}

}  // namespace

void book_loads_of_bodies(const Model& model, State& state, double duration) {
  if (bodies_are_on_springs(state)) add_loads_of_bodies(model, state, duration, state.loads.sums);
}

void sample_loads_of_grains(const Model& model, State& state, const ParticleBackend& particles) {
  LoadBook& book = state.loads;
  const Clock& clock = state.clock;
  const bool follows_change = clock.lag() == 0;
  if (clock.count() < book.next_look && !follows_change) return;
  // A step's forces act from the instant of the velocities on.
  const double now = clock.time() - clock.lag();
  const std::uint64_t steps = steps_between_looks(model, particles.size());
  const bool with_spots =
      !model.measures.maps.empty() && (follows_change || clock.count() >= book.next_spots);
  LoadSample sample = particles.size() > 0 ? particles.sample_loads(with_spots) : LoadSample{};
  book.sums.add(book.held.surfaces, now - std::exchange(book.surfaces_since, now));
  book.held.surfaces = std::move(sample.surfaces);
  book.next_look = clock.count() + steps;
  if (!with_spots) return;
  book.sums.add(book.held.spots, now - std::exchange(book.spots_since, now));
  book.held.spots = std::move(sample.spots);
  // A map that nobody has asked for must cost next to nothing.
  constexpr std::uint64_t kLooksForSpots = 5;
  const bool is_fine = steps == 1 || model.output.sample_steps || has_wear(model);
  book.next_spots = clock.count() + (is_fine ? 1 : kLooksForSpots) * steps;
}

LoadMark mark_loads(const RunView& run, bool with_triangles) {
  const LoadBook& book = run.state.loads;
  const Clock& clock = run.state.clock;
  LoadMark mark{clock.time(), with_triangles ? book.sums : LoadSums{book.sums.surfaces}};
  mark.sums.add(book.held.surfaces, mark.time - book.surfaces_since);
  mark.sums.add(book.held.spots, mark.time - book.spots_since);
  mark.sums.add(book.ahead);
  if (clock.lag() > 0 && bodies_are_on_springs(run.state))
    add_loads_of_bodies(run.model, run.state, clock.lag(), mark.sums);
  return mark;
}

LoadSums present_loads(const RunView& run, bool with_triangles) {
  LoadSums loads = LoadSums::of(run.model, with_triangles);
  add_loads_of_bodies(run.model, run.state, 1, loads);
  if (!loads.surfaces.empty() && run.particles.size() > 0)
    loads.add(run.particles.sample_loads(!loads.triangles.empty()));
  return loads;
}

LoadSums take_mean_loads(const RunView& run, LoadMark& mark, bool with_triangles) {
  const LoadMark before = std::exchange(mark, mark_loads(run, with_triangles));
  if (before.time < 0 || mark.time <= before.time) return present_loads(run, with_triangles);
  const double rate = 1 / (mark.time - before.time);
  const auto average = [&](auto& means, const auto& last, const auto& first) {
    for (std::size_t k = 0; k < means.size(); ++k) {
      auto gain = last[k];
      gain.include(first[k], -1);
      means[k].include(gain, rate);
    }
  };
  LoadSums means = LoadSums::of(run.model, with_triangles);
  average(means.surfaces, mark.sums.surfaces, before.sums.surfaces);
  for (std::size_t k = 0; k < means.triangles.size(); ++k)
    average(means.triangles[k], mark.sums.triangles[k], before.sums.triangles[k]);
  return means;
}

std::vector<double> worn_volumes(const RunView& run) {
  std::vector<double> volumes(run.model.surfaces.size());
  if (!has_wear(run.model)) return volumes;
  const LoadMark mark = mark_loads(run, false);
  for (std::size_t k = 0; k < volumes.size(); ++k) {
    if (const SurfaceMap* map = run.model.measures.map_of(k))
      volumes[k] = laws::worn_volume(map->wear.value_or(0), mark.sums.surfaces[k].rubbing);
  }
  return volumes;
}

}  // namespace trundle
