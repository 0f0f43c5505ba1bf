#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "language/law_files.hpp"
#include "language/program.hpp"
#include "threads.hpp"

namespace trundle::python {
namespace {

using GuardedProgram = Exclusive<lang::Program>;
using Numbers = ColumnView<double>;

nb::object to_array(lang::Array array) { return to_numpy<double>(std::move(array.values), array.shape); }

nb::list steps(GuardedProgram& guarded, const std::string& entry, std::size_t count,
               const std::vector<std::pair<std::string, std::string>>& recorded) {
  std::vector<lang::Program::FieldName> names;
  names.reserve(recorded.size());
  for (const auto& [object, field] : recorded) names.push_back({object, field});
  Pulse pulse;
  const auto after_step = [&] {
    if (pulse.is_due()) check_signals();
  };
  std::vector<lang::Array> records = guarded.without_gil(
      [&](lang::Program& program) { return program.steps(entry, count, names, after_step); });
  nb::list arrays;
  for (lang::Array& record : records) arrays.append(to_array(std::move(record)));
  return arrays;
}

nb::object call_law(const std::string& file, const std::string& law,
                    const std::map<std::string, Numbers>& arguments) {
  std::map<std::string, std::vector<double>> copies;
  for (const auto& [name, values] : arguments)
    copies[name].assign(values.data(), values.data() + values.size());
  return to_array(lang::call_law(file, law, copies));
}

}  // namespace

void bind_trait(nb::module_& module) {
  module.def("law_source", [](const std::string& file) { return lang::law_source(file); });
  module.def("call_law", &call_law);
  nb::class_<GuardedProgram>(module, "Program")
      .def("__init__",
           [](GuardedProgram* place, const std::vector<std::string>& files, std::string_view text,
              const std::map<std::string, std::vector<std::size_t>>& sizes) {
             new (place) GuardedProgram(lang::Program(files, text, sizes));
           })
      .def("store",
           [](GuardedProgram& self, const std::string& object, const std::string& field,
              const Numbers& values) { self.borrow()->store(object, field, {values.data(), values.size()}); })
      .def("load", [](GuardedProgram& self, const std::string& object,
                      const std::string& field) { return to_array(self.borrow()->load(object, field)); })
      .def("steps", &steps);
}

}  // namespace trundle::python
