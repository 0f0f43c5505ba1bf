// All spheres at once, as arrays.
#include "arrays.hpp"
#include "simulation.hpp"

namespace trundle::python {
namespace {

nb::tuple columns_of(std::span<const SphereState> all) {
  return nb::make_tuple(column(all, &SphereState::id), column(all, &SphereState::position),
                        column(all, &SphereState::velocity), column(all, &SphereState::spin),
                        column(all, &SphereState::radius), column(all, &SphereState::mass),
                        column(all, &SphereState::fixed));
}

void set_spheres(Guarded& guarded, const ColumnView<std::uint64_t>& id, const VectorsView& position,
                 const VectorsView& velocity, const VectorsView& spin) {
  std::vector<SphereState> all(id.size());
  if (position.shape(0) != all.size() || velocity.shape(0) != all.size() || spin.shape(0) != all.size()) {
    throw InputError("position, velocity and spin need one row for each id");
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {id(i), row_of(position, i), row_of(velocity, i), row_of(spin, i)};
  }
  guarded.borrow()->set_spheres(all);
}

// The caller keeps `function` alive, and has it return two arrays with a row for each sphere.
void add_force(Guarded& guarded, nb::handle function) {
  guarded.borrow()->add_force([function](double time, std::span<const SphereState> spheres,
                                         std::span<Vector> forces, std::span<Vector> torques) {
    const nb::gil_scoped_acquire gil;
    const nb::object answer = function(time, columns_of(spheres));
    const auto force = nb::cast<VectorsView>(answer[0]), torque = nb::cast<VectorsView>(answer[1]);
    if (force.shape(0) != spheres.size() || torque.shape(0) != spheres.size()) {
      throw InputError("a force function must return one row for each sphere");
    }
    for (std::size_t i = 0; i < spheres.size(); ++i) {
      forces[i] = row_of(force, i);
      torques[i] = row_of(torque, i);
    }
  });
}

}  // namespace

void bind_spheres(nb::class_<Guarded>& simulation) {
  simulation.def("spheres", [](Guarded& self) { return columns_of(self.borrow()->spheres()); })
      .def("set_spheres", &set_spheres)
      .def("add_force", &add_force);
}

}  // namespace trundle::python
