// Surfaces, whose handles cross to Python as their places in the scene.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "simulation.hpp"

namespace trundle::python {

void bind_surfaces(nb::module_& module, nb::class_<Guarded>& simulation) {
  using Given = std::optional<Vector>;
  nb::class_<SurfaceState>(module, "SurfaceState")
      .def_ro("name", &SurfaceState::name)
      .def_ro("position", &SurfaceState::position)
      .def_ro("rotation", &SurfaceState::rotation)
      .def_ro("pivot", &SurfaceState::pivot)
      .def_ro("velocity", &SurfaceState::velocity)
      .def_ro("spin", &SurfaceState::spin)
      .def_ro("belt", &SurfaceState::belt);
  simulation.def("surface_count", [](Guarded& self) { return self.borrow()->surfaces().size(); })
      .def("find_surface",
           [](Guarded& self, std::string_view name) {
             return static_cast<std::uint32_t>(self.borrow()->find_surface(name));
           })
      .def("surface", [](Guarded& self, std::uint32_t id) { return self.borrow()->surface(SurfaceId{id}); })
      .def(
          "steer",
          [](Guarded& self, std::uint32_t id, const Given& velocity, const Given& spin, const Given& belt) {
            self.borrow()->steer(SurfaceId{id}, {velocity, spin, belt});
          },
          nb::arg("surface"), nb::arg("velocity") = nb::none(), nb::arg("spin") = nb::none(),
          nb::arg("belt") = nb::none());
}

}  // namespace trundle::python
