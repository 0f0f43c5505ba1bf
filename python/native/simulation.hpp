#pragma once

#include "threads.hpp"
#include "trundle/simulation.hpp"

namespace trundle::python {

using Guarded = Exclusive<Simulation>;

/// The caller keeps `function` alive, and has it return two arrays with a row for each sphere.
ForceFunction force_function(nb::handle function);

void bind_snapshots(nb::module_& module, nb::class_<Guarded>& simulation);
void bind_surfaces(nb::module_& module, nb::class_<Guarded>& simulation);
void bind_handles(nb::module_& module, nb::class_<Guarded>& simulation);
void bind_control(nb::module_& module, nb::class_<Guarded>& simulation);
void bind_spheres(nb::class_<Guarded>& simulation);

}  // namespace trundle::python
