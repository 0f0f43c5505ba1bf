// The module trundle._core. It is a thin layer: the package's Python files give it its public shape.
#pragma once

#include <nanobind/nanobind.h>

#include "trundle/scene.hpp"

namespace trundle::python {

namespace nb = nanobind;

/// From a float, bool, str or list of those.
Value to_value(nb::handle value);
/// From a list of pairs: a dotted key, and a float, bool, str or list of those.
Keys to_keys(const nb::list& pairs);

void bind_scene(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_studies(nb::module_& module);
void bind_trait(nb::module_& module);

}  // namespace trundle::python
