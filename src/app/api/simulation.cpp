#include "trundle/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "app/api/engine.hpp"
#include "app/api/given_state.hpp"
#include "app/api/values.hpp"
#include "app/results/pacer.hpp"
#include "app/results/run.hpp"
#include "backends/cuda/device_grains.hpp"
#include "backends/cuda/limits.hpp"
#include "backends/cuda/open_gpu.hpp"
#include "core/suggest.hpp"
#include "setup/read_body.hpp"
#include "setup/readers.hpp"

namespace trundle {
namespace {

template <class State>
void take_motion(const State& state, Body& ball) {
  ball.position = from_public(state.position);
  ball.velocity = from_public(state.velocity);
  ball.spin = from_public(state.spin);
}

void refuse_known_name(std::span<const Body> balls, const std::string& name) {
  if (std::ranges::find(balls, name, &Body::name) != balls.end()) {
    refuse({}, fmt::format("there is already a body named {}", quoted_text(name)));
  }
}

}  // namespace

Simulation::Simulation(const Scene& scene, unsigned threads, Device device) : device_(device) {
  Hardware hardware{threads};
  bool is_on_gpu = false;
  if (device == Device::kCuda) {
    hardware.make_backend = [&](const Model& model, const Particles& grains, const Workers& workers) {
      cuda::check_for_gpu(model);
      is_on_gpu = true;
      return cuda::make_cuda_backend(cuda::open_gpu(), model, grains, workers);
    };
  }
  engine_ = std::make_unique<Engine>(*scene.document_, hardware);
  if (device == Device::kCpu || is_on_gpu) return;
  // The precise solver asks for no engine, and a run that is shared among processes brings its own.
  cuda::check_for_gpu(engine_->model());
  refuse({}, "a GPU cannot run as one of several processes; leave out mpirun, or use the device \"cpu\"");
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::uint64_t count) {
  engine_->advance([&](Solver& solver) { return solver.advance(kInfinity, count); });
}

bool Simulation::advance_to(double time, const ProgressCallback& on_progress) {
  if (!std::isfinite(time) || time < this->time() - step_size()) {
    refuse({}, fmt::format("cannot advance to {} s: the simulation is at {} s", time, this->time()));
  }
  return engine_->advance([&](Solver& solver) { return Pacer(solver, time, on_progress).advance_to(time); });
}

bool Simulation::run(const std::filesystem::path& folder, const ProgressCallback& on_progress,
                     EarlierResults earlier) {
  return engine_->run(folder, false, earlier, on_progress);
}

bool Simulation::resume(const std::filesystem::path& folder, const ProgressCallback& on_progress) {
  return engine_->run(folder, true, EarlierResults::kKeep, on_progress);
}

double Simulation::time() const { return engine_->solver().time(); }
double Simulation::step_size() const { return engine_->solver().step(); }
std::uint64_t Simulation::steps() const { return engine_->solver().steps(); }
bool Simulation::at_rest() const { return engine_->solver().at_rest(); }
Totals Simulation::totals() const { return engine_->solver().totals(); }
std::vector<SurfaceLoad> Simulation::surface_loads() const { return engine_->solver().surface_loads(); }
std::vector<std::string> Simulation::warnings() const {
  return run_warnings(engine_->model(), engine_->solver());
}
std::string Simulation::hash() const { return state_hash(engine_->solver()); }
std::vector<Impact> Simulation::take_impacts() { return engine_->solver().take_impacts(); }

std::vector<BodyId> Simulation::bodies() const {
  std::vector<BodyId> ids;
  for (const Body& ball : engine_->balls()) {
    if (!ball.is_grain) ids.push_back(BodyId{ball.id});
  }
  return ids;
}

BodyId Simulation::find_body(std::string_view name) const {
  const std::span<const Body> balls = engine_->balls();
  if (const auto found = std::ranges::find(balls, name, &Body::name); found != balls.end())
    return BodyId{found->id};
  std::vector<std::string> names(balls.size());
  std::ranges::transform(balls, names.begin(), &Body::name);
  refuse({}, fmt::format("unknown body {}; {}", quoted_text(name), suggestion(name, names)));
}

BodyState Simulation::body(BodyId id) const { return engine_->solver().body(engine_->index_of(id)); }

void Simulation::set_body(BodyId id, const BodyState& state) {
  const std::size_t index = engine_->index_of(id);
  const std::string whose = engine_->balls()[index].title();
  check_given(state, engine_->balls()[index], engine_->balls());
  const auto [w, x, y, z] = state.rotation;
  const Quaternion rotation = normalized(Quaternion{w, {x, y, z}});
  if (!std::isfinite(rotation.w) || !is_finite(rotation.v))
    refuse({}, whose + ": the rotation must be a quaternion");
  Body& ball = engine_->edit().balls[index];
  take_motion(state, ball);
  ball.rotation = rotation;
  note_given(ball.id, state, engine_->fingerprint());
}

BodyId Simulation::add_ball(const std::string& name, const Keys& keys) {
  refuse_known_name(engine_->balls(), name);
  const Node table = to_node(keys);
  const BodyId id =
      engine_->add(read_ball(Field(table, name, "ball." + name), engine_->model(), engine_->time()));
  engine_->note("ball." + name, table);
  return id;
}

BodyId Simulation::add_body(const std::string& name, const Keys& keys) {
  refuse_known_name(engine_->balls(), name);
  const Node table = to_node(keys);
  const BodyId id =
      engine_->add(read_body(Field(table, name, "body." + name), engine_->model(), engine_->time()));
  engine_->note("body." + name, table);
  return id;
}

void Simulation::remove(BodyId id) {
  const auto index = static_cast<std::ptrdiff_t>(engine_->index_of(id));
  std::vector<Body>& balls = engine_->edit().balls;
  engine_->note("without body " + balls[index].name);
  balls.erase(balls.begin() + index);
}

std::vector<SphereState> Simulation::spheres() const {
  const Solver& solver = engine_->solver();
  std::vector<SphereState> spheres(solver.sphere_count());
  for (std::size_t i = 0; i < spheres.size(); ++i) spheres[i] = solver.sphere(i);
  std::ranges::sort(spheres, {}, &SphereState::id);
  return spheres;
}

void Simulation::set_spheres(std::span<const SphereState> spheres) {
  auto [balls, grains] = engine_->edit();
  std::unordered_map<std::uint64_t, std::size_t> index;  // Grains, then balls.
  for (const std::uint64_t id : grains.id) index.emplace(id, index.size());
  for (const Body& ball : balls) index.emplace(ball.id, index.size());
  for (const SphereState& sphere : spheres) {
    const auto found = index.find(sphere.id);
    if (found == index.end()) refuse({}, fmt::format("there is no sphere with the id {}", sphere.id));
    const std::size_t i = found->second;
    i < grains.size() ? check_given(sphere, grains, i) : check_given(sphere, balls[i - grains.size()]);
  }
  refuse_repeated_ids(spheres);
  note_given(spheres, engine_->fingerprint());
  for (const SphereState& sphere : spheres) {
    const std::size_t i = index.at(sphere.id);
    if (i >= grains.size()) {
      take_motion(sphere, balls[i - grains.size()]);
      continue;
    }
    grains.position[i].xyz = from_public(sphere.position);
    grains.velocity[i].xyz = from_public(sphere.velocity);
    grains.spin[i].xyz = from_public(sphere.spin);
  }
}

}  // namespace trundle
