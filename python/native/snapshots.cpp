#include "simulation.hpp"

namespace trundle::python {
namespace {

nb::bytes to_bytes(const Snapshot& snapshot) {
  const std::vector<char> bytes = snapshot.to_bytes();
  return nb::bytes(bytes.data(), bytes.size());
}

Snapshot from_bytes(const nb::bytes& bytes, const nb::list& functions) {
  std::vector<ForceFunction> wrapped;
  for (const nb::handle function : functions) wrapped.push_back(force_function(function));
  return Snapshot::from_bytes({bytes.c_str(), bytes.size()}, std::move(wrapped));
}

}  // namespace

void bind_snapshots(nb::module_& module, nb::class_<Guarded>& simulation) {
  nb::class_<Snapshot>(module, "Snapshot")
      .def("time", &Snapshot::time)
      .def("to_bytes", &to_bytes)
      .def_static("from_bytes", &from_bytes);
  simulation
      .def("__init__",
           [](Guarded* place, const Snapshot& snapshot) { new (place) Guarded(Simulation(snapshot)); })
      .def("snapshot", [](Guarded& self) { return self.borrow()->snapshot(); })
      .def("restore", [](Guarded& self, const Snapshot& snapshot) { self.borrow()->restore(snapshot); });
}

}  // namespace trundle::python
