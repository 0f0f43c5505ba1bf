#pragma once

#include "scene/census.hpp"

namespace trundle {

/// The one validator: checks a document and loads its files. Throws InputError.
Setup read_setup(const Document& document);

/// The checks that hold for a scene's spheres as a whole, at the start and when one is added.
void check_spheres(const Model& model, const Census& census);

}  // namespace trundle
