#pragma once

#include "threads.hpp"
#include "trundle/simulation.hpp"

namespace trundle::python {

using Guarded = Exclusive<Simulation>;

void bind_handles(nb::module_& module, nb::class_<Guarded>& simulation);
void bind_spheres(nb::class_<Guarded>& simulation);

}  // namespace trundle::python
