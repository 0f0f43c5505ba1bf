// Joints, whose handles cross to Python as their places in the scene; held forces; and contacts.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "arrays.hpp"
#include "simulation.hpp"

namespace trundle::python {
namespace {

void bind_joints(nb::module_& module, nb::class_<Guarded>& simulation) {
  nb::class_<JointState>(module, "JointState")
      .def_ro("name", &JointState::name)
      .def_ro("type", &JointState::type)
      .def_ro("motor", &JointState::motor)
      .def_ro("position", &JointState::position)
      .def_ro("speed", &JointState::speed)
      .def_ro("effort", &JointState::effort)
      .def_ro("force", &JointState::force)
      .def_ro("torque", &JointState::torque)
      .def_ro("target", &JointState::target);
  simulation
      .def("joints",
           [](Guarded& self) {
             nb::list numbers;
             for (const JointId id : self.borrow()->joints()) numbers.append(static_cast<std::uint32_t>(id));
             return numbers;
           })
      .def("find_joint",
           [](Guarded& self, std::string_view name) {
             return static_cast<std::uint32_t>(self.borrow()->find_joint(name));
           })
      .def("joint", [](Guarded& self, std::uint32_t id) { return self.borrow()->joint(JointId{id}); })
      .def(
          "set_target",
          [](Guarded& self, std::uint32_t id, std::optional<double> target) {
            self.borrow()->set_target(JointId{id}, target);
          },
          nb::arg("joint"), nb::arg("target").none());
}

// The surfaces are given by their places in the scene, counted from 1.
nb::tuple contact_columns(Guarded& guarded) {
  const std::vector<ContactState> all = guarded.borrow()->contacts();
  std::vector<std::uint32_t> surfaces(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].surface) surfaces[i] = static_cast<std::uint32_t>(*all[i].surface) + 1;
  }
  return nb::make_tuple(column(all, &ContactState::id), column(all, &ContactState::other_id),
                        to_numpy<std::uint32_t>(std::move(surfaces), {all.size()}),
                        column(all, &ContactState::point), column(all, &ContactState::normal),
                        column(all, &ContactState::force));
}

}  // namespace

void bind_control(nb::module_& module, nb::class_<Guarded>& simulation) {
  bind_joints(module, simulation);
  simulation
      .def("load",
           [](Guarded& self, std::uint64_t id) {
             const BodyLoad load = self.borrow()->load(BodyId{id});
             return nb::make_tuple(load.force, load.torque);
           })
      .def("set_load", [](Guarded& self, std::uint64_t id, const Vector& force,
                          const Vector& torque) { self.borrow()->set_load(BodyId{id}, {force, torque}); })
      .def("contacts", &contact_columns);
}

}  // namespace trundle::python
