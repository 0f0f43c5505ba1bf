#include "app/api/given_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "io/formats/checksum.hpp"

namespace trundle {
namespace {

// Why something cannot be taken, or null.
using Objection = const char*;

Vec3 as_vec3(const Vector& a) { return {a[0], a[1], a[2]}; }

template <class Given>
Objection object_to_motion(const Given& state, bool fixed) {
  const Vec3 velocity = as_vec3(state.velocity), spin = as_vec3(state.spin);
  if (!is_finite(as_vec3(state.position)) || !is_finite(velocity) || !is_finite(spin))
    return "the position, velocity and spin must be finite";
  if (fixed && (velocity != Vec3{} || spin != Vec3{})) return "a fixed sphere cannot have a velocity or spin";
  return nullptr;
}

template <class Given>
Objection object_to_motion(const Given& state, const Body& body) {
  constexpr double kRounding = 1e-6;
  if (const Objection objection = object_to_motion(state, body.fixed)) return objection;
  const Vec3 velocity = as_vec3(state.velocity), spin = as_vec3(state.spin);
  if (body.rail && spin != Vec3{}) return "a rail keeps it from turning, so it cannot have a spin";
  if (body.rail && length(tangential(velocity, body.rail->axis)) > kRounding * length(velocity))
    return "its velocity must lie along the rail's axis";
  if (body.gait && (abs(velocity.z) > kRounding * length(velocity) || spin.x != 0 || spin.y != 0))
    return "a walker stays upright on the ground, so its velocity must be level and its spin vertical";
  return nullptr;
}

void refuse_other_build(const SphereState& state, double radius, double mass, bool fixed) {
  // No free sphere is without mass, so this state gives only an id and a motion.
  if (state.radius == 0 && state.mass == 0 && !state.fixed) return;
  const auto keep = [&](const char* what, auto given, auto own) {
    if (given == own) return;
    refuse({},
           fmt::format("sphere {}: {} cannot be changed, from {} to {}; set it in the scene, or remove the "
                       "ball and add another",
                       state.id, what, own, given));
  };
  keep("'radius'", state.radius, radius);
  keep("'mass'", state.mass, mass);
  keep("'fixed'", state.fixed, fixed);
}

template <class Value>
void add_bits(const Value& value, Checksum& checksum) {
  checksum.add(std::bit_cast<std::array<char, sizeof value>>(value));
}

template <class Given>
void add_motion(std::uint64_t id, const Given& state, Checksum& checksum) {
  add_bits(id, checksum);
  add_bits(std::array{state.position, state.velocity, state.spin}, checksum);
}

// One checksum stands for all that has been given, since a program may steer at every step.
void chain(Checksum& checksum, Fingerprint& print) {
  std::string& so_far = print[kGivenMotion];
  checksum.add(so_far);
  so_far = fmt::format("{:016x}", checksum.value());
}

}  // namespace

void check_given(const BodyState& state, const Body& body, std::span<const Body> all_bodies) {
  if (const Objection objection = object_to_motion(state, body))
    refuse({}, fmt::format("{}: {}", body.title(), objection));
  // The name of another body only tells where the state was copied from.
  if (!state.name.empty() && state.name != body.name &&
      std::ranges::find(all_bodies, state.name, &Body::name) == all_bodies.end())
    refuse({}, fmt::format("{}: cannot be renamed to {}", body.title(), quoted_text(state.name)));
}

void check_given(const SphereState& state, const Body& body) {
  refuse_other_build(state, body.radius, body.mass, body.fixed);
  if (const Objection objection = object_to_motion(state, body))
    refuse({}, fmt::format("sphere {}: {}", state.id, objection));
}

void check_given(const SphereState& state, const Grain& grain) {
  refuse_other_build(state, grain.radius, grain.mass, grain.fixed);
  if (const Objection objection = object_to_motion(state, grain.fixed))
    refuse({}, fmt::format("sphere {}: {}", state.id, objection));
}

void refuse_repeated_ids(std::span<const SphereState> states) {
  std::vector<std::uint64_t> ids(states.size());
  std::ranges::transform(states, ids.begin(), &SphereState::id);
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
    refuse({}, fmt::format("sphere {} is given twice", *twice));
}

void note_given(std::uint64_t id, const BodyState& state, Fingerprint& print) {
  Checksum checksum;
  add_motion(id, state, checksum);
  add_bits(state.rotation, checksum);
  chain(checksum, print);
}

void note_given(std::uint64_t surface, const SurfaceState& state, Fingerprint& print) {
  Checksum checksum;
  add_motion(surface, state, checksum);
  add_bits(state.belt, checksum);
  chain(checksum, print);
}

void note_given(std::span<const SphereState> states, Fingerprint& print) {
  Checksum checksum;
  for (const SphereState& state : states) add_motion(state.id, state, checksum);
  chain(checksum, print);
}

void note_order(const std::string& kind, std::uint64_t id, std::span<const double> numbers,
                Fingerprint& print) {
  Checksum checksum;
  checksum.add(kind);
  add_bits(id, checksum);
  for (const double number : numbers) add_bits(number, checksum);
  chain(checksum, print);
}

}  // namespace trundle
