#pragma once

#include "io/document/document.hpp"
#include "state/start.hpp"

namespace trundle {

class Peers;
class SharedInputs;

/// The one validator: checks a document and loads its files. Throws InputError. With `peers`, the start holds
/// only this process's share of the grains. With `shared`, shapes and files are taken from earlier setups.
Setup read_setup(const Document& document, Peers* peers = nullptr, SharedInputs* shared = nullptr);

/// Checks the spheres of a run after they have been changed, and returns the step that they need.
StepPlan check_changes(const Model& model, double time, const std::vector<Body>& bodies,
                       const Particles& grains);

}  // namespace trundle
