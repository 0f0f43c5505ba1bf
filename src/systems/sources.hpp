#pragma once

#include "backends/particle_backend.hpp"

namespace trundle {

SourceState start_of(const Source& source, std::uint64_t seed);
std::vector<SourceState> make_sources(const Model& model);

/// Adds a batch to the grains that wait, if the source has given less than it has `owed` so far.
void draw_due_grains(const Source& source, double owed, SourceState& state);

/// Sources give small batches, when the lists are made anyway, or else when they have waited long enough.
bool sources_are_due(const State& state, bool lists_are_made);

[[nodiscard]] inline bool sources_have_more(const Flow& flow) {
  return std::ranges::any_of(flow.sources,
                             [](const SourceState& source) { return source.next_time < kInfinity; });
}

/// The grains that are due now, placed clear of what is there, and with their energy booked. The caller adds
/// them. If a source falls behind its rate for want of room, that goes to the warnings, once.
Particles draw_from_sources(const Model& model, State& state, ParticleBackend& particles,
                            bool lists_are_made);

/// For a run that has ended: a warning for each source that has given less than it should.
std::vector<std::string> final_shortfalls(const Model& model, const State& state);

}  // namespace trundle
