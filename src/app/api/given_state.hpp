// The states that a program gives to set_body and set_spheres. What would not be used is refused.
#pragma once

#include "io/document/fingerprint.hpp"
#include "state/start.hpp"
#include "trundle/results.hpp"

namespace trundle {

/// Each of these throws InputError unless all of `state` can be taken.
void check_given(const BodyState& state, const Body& body, std::span<const Body> all_bodies);
void check_given(const SphereState& state, const Body& body);
void check_given(const SphereState& state, const Grain& grain);
void refuse_repeated_ids(std::span<const SphereState> states);

/// So that a checkpoint of another motion is not resumed in place of this one.
void note_given(std::uint64_t id, const BodyState& state, Fingerprint& print);
void note_given(std::uint64_t surface, const SurfaceState& state, Fingerprint& print);
void note_given(std::span<const SphereState> states, Fingerprint& print);
/// The same for an order of some `kind` to one thing.
void note_order(const std::string& kind, std::uint64_t id, std::span<const double> numbers,
                Fingerprint& print);

}  // namespace trundle
