#pragma once

#include "scene/census.hpp"

namespace trundle {

/// The one validator: checks a document and loads its files. Throws InputError. With `peers`, the start holds
/// only this process's share of the grains.
Setup read_setup(const Document& document, Peers* peers = nullptr);

/// The checks that hold for a scene's spheres as a whole, at the start and when one is added.
void check_spheres(const Model& model, const Census& census);

}  // namespace trundle
