// The part of Simulation that deals with springs and force functions.
#include <fmt/format.h>

#include "app/api/engine.hpp"
#include "app/api/values.hpp"
#include "backends/cuda/limits.hpp"
#include "core/suggest.hpp"
#include "setup/read_forces.hpp"
#include "systems/forces/spring_ends.hpp"

namespace trundle {
namespace {

auto find_by_id(const std::vector<Spring>& springs, SpringId id) {
  const auto found = std::ranges::lower_bound(springs, static_cast<std::uint64_t>(id), {}, &Spring::id);
  if (found == springs.end() || SpringId{found->id} != id)
    refuse({}, "this handle is stale: its spring has been removed");
  return found;
}

}  // namespace

std::vector<SpringId> Simulation::springs() const {
  std::vector<SpringId> ids;
  for (const Spring& spring : engine_->springs()) ids.push_back(SpringId{spring.id});
  return ids;
}

SpringId Simulation::find_spring(std::string_view name) const {
  std::vector<std::string> names;
  for (const Spring& spring : engine_->springs()) {
    if (spring.name == name) return SpringId{spring.id};
    names.push_back(spring.name);
  }
  refuse({}, fmt::format("unknown spring {}; {}", quoted_text(name), suggestion(name, names)));
}

SpringState Simulation::spring(SpringId id) const {
  const Spring& spring = *find_by_id(engine_->springs(), id);
  const std::array ends{BodyId{spring.ends[0]}, BodyId{spring.ends[1]}};
  const State& state = engine_->settled().state();
  const auto [first, second] = ends_of(spring, state.bodies.all).value();
  const auto velocity_of = [&](const SpringEnd& end) {
    if (end.body == nullptr) return Vec3{};
    return end.velocity(state.bodies.motion_now(end.body - state.bodies.all.data(), state.clock));
  };
  const PeriodicCell& cell = engine_->model().world.cell;
  const Vec3 offset = cell.shortest(second.place - first.place);
  const double tension =
      laws::spring_force(spring.law, offset, velocity_of(second) - velocity_of(first)).tension;
  const std::optional<double> broken = broken_at(state, spring);
  return {spring.name, ends, length(offset), broken ? 0 : tension, broken};
}

SpringId Simulation::add_spring(const std::string& name, const Keys& keys) {
  if (std::ranges::find(engine_->springs(), name, &Spring::name) != engine_->springs().end()) {
    refuse({}, fmt::format("there is already a spring named {}", quoted_text(name)));
  }
  const Node table = to_node(keys);
  const auto find_body = [&](const Field& field) -> const Body* {
    const auto found = std::ranges::find(engine_->balls(), field.text(), &Body::name);
    return found != engine_->balls().end() ? &*found : BodyNames(engine_->balls()).get_or_world(field);
  };
  Spring spring = read_spring(Field(table, name, "spring." + name), find_body, engine_->model().world);
  spring.id = engine_->new_id();
  engine_->note("spring." + name, table);
  return SpringId{engine_->edit_forces().springs.emplace_back(std::move(spring)).id};
}

void Simulation::remove(SpringId id) {
  const auto spring = find_by_id(engine_->springs(), id);
  engine_->note("without spring " + spring->name);
  engine_->edit_forces().springs.erase(spring);
}

void Simulation::add_force(ForceFunction function) {
  if (!function) refuse({}, "a force function cannot be empty");
  if (engine_->device() == Device::kCuda) cuda::check_function_for_gpu(engine_->model());
  engine_->add_function(std::move(function));
}

}  // namespace trundle
