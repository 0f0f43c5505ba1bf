// All spheres at once, as arrays.
#include <fmt/format.h>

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
                 const VectorsView& velocity, const VectorsView& spin, const ColumnView<double>& radius,
                 const ColumnView<double>& mass, const ColumnView<bool>& fixed) {
  std::vector<SphereState> all(id.size());
  for (const std::size_t rows :
       {position.shape(0), velocity.shape(0), spin.shape(0), radius.size(), mass.size(), fixed.size()}) {
    if (rows != all.size()) throw InputError("each array needs one row for each id");
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {id(i), row_of(position, i), row_of(velocity, i), row_of(spin, i), radius(i), mass(i), fixed(i)};
    // The library would take such a row for one that leaves these three unset.
    if (radius(i) == 0 && mass(i) == 0 && !fixed(i))
      throw InputError(fmt::format("sphere {}: 'radius', 'mass' and 'fixed' cannot be changed", id(i)));
  }
  guarded.borrow()->set_spheres(all);
}

// Its message goes into a run's summary. That of nb::python_error crashes on text that is not valid Unicode.
class RaisedByFunction : public nb::python_error {
 public:
  explicit RaisedByFunction(nb::python_error&& error) : nb::python_error(std::move(error)) {
    const nb::object lines = nb::module_::import_("traceback").attr("format_exception_only")(value());
    const nb::object text = nb::str("").attr("join")(lines).attr("strip")();
    message_ += nb::bytes(text.attr("encode")("utf-8", "backslashreplace")).c_str();
  }
  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_ = "a force function raised ";
};

nb::object ask(nb::handle function, double time, std::span<const SphereState> spheres) {
  try {
    return function(time, columns_of(spheres));
  } catch (nb::python_error& error) {
    throw RaisedByFunction(std::move(error));
  }
}

}  // namespace

ForceFunction force_function(nb::handle function) {
  return [function](double time, std::span<const SphereState> spheres, std::span<Vector> forces,
                    std::span<Vector> torques) {
    const nb::gil_scoped_acquire gil;
    const nb::object answer = ask(function, time, spheres);
    const auto force = nb::cast<VectorsView>(answer[0]), torque = nb::cast<VectorsView>(answer[1]);
    if (force.shape(0) != spheres.size() || torque.shape(0) != spheres.size()) {
      throw InputError("a force function must return one row for each sphere");
    }
    for (std::size_t i = 0; i < spheres.size(); ++i) {
      forces[i] = row_of(force, i);
      torques[i] = row_of(torque, i);
    }
  };
}

void bind_spheres(nb::class_<Guarded>& simulation) {
  simulation.def("spheres", [](Guarded& self) { return columns_of(self.borrow()->spheres()); })
      .def("set_spheres", &set_spheres)
      .def("add_force",
           [](Guarded& self, nb::handle function) { self.borrow()->add_force(force_function(function)); });
}

}  // namespace trundle::python
