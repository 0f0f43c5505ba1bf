// Bodies and springs, whose handles cross to Python as plain numbers.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "simulation.hpp"

namespace trundle::python {
namespace {

template <class Id>
std::uint64_t number_of(Id id) {
  return static_cast<std::uint64_t>(id);
}

template <class Id>
nb::list numbers_of(const std::vector<Id>& ids) {
  nb::list numbers;
  for (const Id id : ids) numbers.append(number_of(id));
  return numbers;
}

void bind_bodies(nb::module_& module, nb::class_<Guarded>& simulation) {
  nb::class_<BodyState>(module, "BodyState")
      .def_ro("name", &BodyState::name)
      .def_rw("position", &BodyState::position)
      .def_rw("velocity", &BodyState::velocity)
      .def_rw("spin", &BodyState::spin)
      .def_rw("rotation", &BodyState::rotation)
      .def_ro("surface_force", &BodyState::surface_force)
      .def_ro("rest_since", &BodyState::rest_since);
  simulation.def("bodies", [](Guarded& self) { return numbers_of(self.borrow()->bodies()); })
      .def("find_body",
           [](Guarded& self, std::string_view name) { return number_of(self.borrow()->find_body(name)); })
      .def("body", [](Guarded& self, std::uint64_t id) { return self.borrow()->body(BodyId{id}); })
      .def("motion", [](Guarded& self, std::uint64_t id) { return self.borrow()->motion(BodyId{id}); })
      .def("set_body", [](Guarded& self, std::uint64_t id,
                          const BodyState& state) { self.borrow()->set_body(BodyId{id}, state); })
      .def("add_ball",
           [](Guarded& self, const std::string& name, const nb::list& keys) {
             return number_of(self.borrow()->add_ball(name, to_keys(keys)));
           })
      .def("add_body",
           [](Guarded& self, const std::string& name, const nb::list& keys) {
             return number_of(self.borrow()->add_body(name, to_keys(keys)));
           })
      .def("remove_body", [](Guarded& self, std::uint64_t id) { self.borrow()->remove(BodyId{id}); });
}

void bind_springs(nb::module_& module, nb::class_<Guarded>& simulation) {
  nb::class_<SpringState>(module, "SpringState")
      .def_ro("name", &SpringState::name)
      .def_prop_ro("ends",
                   [](const SpringState& state) {
                     return nb::make_tuple(number_of(state.ends[0]), number_of(state.ends[1]));
                   })
      .def_ro("length", &SpringState::length)
      .def_ro("tension", &SpringState::tension)
      .def_ro("broken_at", &SpringState::broken_at);
  simulation.def("springs", [](Guarded& self) { return numbers_of(self.borrow()->springs()); })
      .def("find_spring",
           [](Guarded& self, std::string_view name) { return number_of(self.borrow()->find_spring(name)); })
      .def("spring", [](Guarded& self, std::uint64_t id) { return self.borrow()->spring(SpringId{id}); })
      .def("add_spring",
           [](Guarded& self, const std::string& name, const nb::list& keys) {
             return number_of(self.borrow()->add_spring(name, to_keys(keys)));
           })
      .def("remove_spring", [](Guarded& self, std::uint64_t id) { self.borrow()->remove(SpringId{id}); });
}

}  // namespace

void bind_handles(nb::module_& module, nb::class_<Guarded>& simulation) {
  bind_bodies(module, simulation);
  bind_springs(module, simulation);
  bind_surfaces(module, simulation);
}

}  // namespace trundle::python
