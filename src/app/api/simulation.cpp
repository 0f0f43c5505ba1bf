#include "trundle/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "app/api/engine.hpp"
#include "app/api/given_state.hpp"
#include "app/api/values.hpp"
#include "app/results/pacer.hpp"
#include "app/results/run.hpp"
#include "core/suggest.hpp"
#include "io/formats/checksum.hpp"
#include "setup/read_body.hpp"
#include "setup/readers.hpp"

namespace trundle {
namespace {

template <class Given>
void take_motion(const Given& state, Body& ball) {
  ball.position = from_public(state.position);
  ball.velocity = from_public(state.velocity);
  ball.spin = from_public(state.spin);
}

// `read` makes a body from the table whose key is `prefix + name`.
BodyId add_named(auto& engine, const char* prefix, const std::string& name, const Keys& keys,
                 const auto& read) {
  if (std::ranges::find(engine.balls(), name, &Body::name) != engine.balls().end())
    refuse({}, fmt::format("there is already a body named {}", quoted_text(name)));
  const Node table = to_node(keys);
  InputFiles files(engine.scene_file());
  const Field field(table, name, prefix + name);
  // Only one that stands on something needs to know where the others are now.
  const std::span<const Body> others =
      Table(field).find("on") ? engine.edit().bodies : std::span<const Body>();
  const BodyId id =
      engine.add(read(field, Surroundings{engine.present_model(), files, engine.time(), others}));
  for (const std::filesystem::path& file : files.all()) {
    if (file == engine.scene_file()) continue;
    InputFile input(file);
    engine.note(fmt::format("a file with the checksum {:016x}", checksum_of(input, 0, input.size())));
  }
  engine.note(prefix + name, table);
  return id;
}

}  // namespace

Simulation::Simulation(const Scene& scene, unsigned threads, Device device) {
  Hardware hardware = hardware_for(threads, device);
  auto [recipe, start] = read_recipe(*scene.document_, threads, device, hardware);
  engine_ = std::make_unique<Engine>(std::move(recipe), std::move(start), hardware);
}

Simulation::Simulation(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::uint64_t count) {
  engine_->advance([&](Run& run) { return run.advance(kInfinity, count); });
}

bool Simulation::advance_to(double time, const ProgressCallback& on_progress) {
  if (!std::isfinite(time) ||
      time < this->time() - max(step_size(), engine_->settled().state().clock.tick())) {
    refuse({}, fmt::format("cannot advance to {} s: the simulation is at {} s", time, this->time()));
  }
  return engine_->advance([&](Run& run) { return Pacer(run, time, on_progress).advance_to(time); });
}

bool Simulation::run(const std::filesystem::path& folder, const ProgressCallback& on_progress,
                     EarlierResults earlier) {
  return engine_->run(folder, false, earlier, on_progress);
}

bool Simulation::resume(const std::filesystem::path& folder, const ProgressCallback& on_progress) {
  return engine_->run(folder, true, EarlierResults::kKeep, on_progress);
}

double Simulation::time() const { return time_of(engine_->settled()); }
double Simulation::step_size() const { return engine_->settled().state().stepping.plan.step; }
std::uint64_t Simulation::steps() const { return engine_->settled().state().clock.count(); }
bool Simulation::at_rest() const { return engine_->settled().at_rest(); }
Totals Simulation::totals() const { return totals_of(engine_->settled()); }
std::vector<SurfaceLoad> Simulation::surface_loads() const {
  return trundle::surface_loads(engine_->settled());
}
std::vector<std::string> Simulation::warnings() const { return run_warnings(engine_->settled()); }
std::string Simulation::hash() const { return state_hash(engine_->settled()); }
std::vector<Impact> Simulation::take_impacts() { return engine_->settled().take_impacts(); }

std::vector<BodyId> Simulation::bodies() const {
  std::vector<BodyId> ids;
  for (const Body& ball : engine_->balls()) ids.push_back(BodyId{ball.id});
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

BodyState Simulation::body(BodyId id) const { return body_state(engine_->settled(), engine_->index_of(id)); }

BodyState Simulation::motion(BodyId id) const {
  if (!engine_->has_open_changes()) {
    BodyState state = body(id);
    state.surface_force = {};
    state.rest_since.reset();
    return state;
  }
  const Body& own = engine_->balls()[engine_->index_of(id)];
  const auto& [w, v] = own.rotation;
  return {own.name,
          to_public(engine_->model().world.cell.wrap(own.position)),
          to_public(own.velocity),
          to_public(own.spin),
          {w, v.x, v.y, v.z}};
}

void Simulation::set_body(BodyId id, const BodyState& state) {
  const std::size_t index = engine_->index_of(id);
  const std::string whose = engine_->balls()[index].title();
  check_given(state, engine_->balls()[index], engine_->balls());
  const auto [w, x, y, z] = state.rotation;
  const Quaternion rotation = normalized(Quaternion{w, {x, y, z}});
  if (!std::isfinite(rotation.w) || !is_finite(rotation.v))
    refuse({}, whose + ": the rotation must be a quaternion");
  Body& ball = engine_->edit().bodies[index];
  take_motion(state, ball);
  ball.rotation = rotation;
  note_given(ball.id, state, engine_->fingerprint());
}

BodyId Simulation::add_ball(const std::string& name, const Keys& keys) {
  return add_named(*engine_, "ball.", name, keys, read_ball);
}

BodyId Simulation::add_body(const std::string& name, const Keys& keys) {
  return add_named(*engine_, "body.", name, keys, read_body);
}

void Simulation::remove(BodyId id) {
  const auto index = static_cast<std::ptrdiff_t>(engine_->index_of(id));
  std::vector<Body>& balls = engine_->edit().bodies;
  engine_->note("without body " + balls[index].name);
  balls.erase(balls.begin() + index);
}

std::vector<SphereState> Simulation::spheres() const {
  const RunView run = engine_->settled();
  std::vector<SphereState> spheres;
  spheres.reserve(sphere_count(run));
  for_each_sphere(run, [&](const SphereReport& sphere) { spheres.push_back(sphere); });
  std::ranges::sort(spheres, {}, &SphereState::id);
  return spheres;
}

void Simulation::set_spheres(std::span<const SphereState> spheres) {
  auto [balls, grains] = engine_->edit();
  const Model& model = engine_->model();
  std::unordered_map<std::uint64_t, std::size_t> index;  // Particles, then balls.
  for (std::size_t i = 0; i < grains.size(); ++i) index.emplace(grain_id(grains.id[i]), i);
  for (std::size_t i = 0; i < balls.size(); ++i) index.emplace(balls[i].id, grains.size() + i);
  for (const SphereState& sphere : spheres) {
    const auto found = index.find(sphere.id);
    if (found == index.end()) refuse({}, fmt::format("there is no sphere with the id {}", sphere.id));
    const std::size_t i = found->second;
    i < grains.size() ? check_given(sphere, grains.grain(model, i))
                      : check_given(sphere, balls[i - grains.size()]);
  }
  refuse_repeated_ids(spheres);
  note_given(spheres, engine_->fingerprint());
  for (const SphereState& sphere : spheres) {
    const std::size_t i = index.at(sphere.id);
    if (i >= grains.size()) {
      take_motion(sphere, balls[i - grains.size()]);
      continue;
    }
    Grain grain = grains.grain(model, i);
    grain.position = from_public(sphere.position);
    grain.motion = {from_public(sphere.velocity), from_public(sphere.spin)};
    grains.set_motion(model, i, grain);
  }
}

}  // namespace trundle
