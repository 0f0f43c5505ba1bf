#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "core/location.hpp"
#include "core/suggest.hpp"
#include "core/units/quantity.hpp"
#include "trundle/trundle.hpp"

namespace trundle::python {
namespace {

Scene example(std::string_view name) {
  std::vector<std::string> names;
  for (const Example& known : examples()) {
    if (known.name == name) return Scene::parse(known.toml);
    names.push_back(known.name);
  }
  throw InputError(fmt::format("there is no example {}; {}", quoted_text(name), suggestion(name, names)));
}

double in_si(std::string_view text, std::string_view unit) {
  const Quantity quantity = parse_quantity(text);
  // Hertz has the dimension of rad/s, but would be wrong by 2 pi.
  if (quantity.dimension != parse_unit(unit).dimension || quantity.counts_cycles) {
    throw InputError(fmt::format("{} cannot be converted to {}", quoted_text(text), unit));
  }
  return quantity.value;
}

}  // namespace

Value to_value(nb::handle value) {
  if (nb::isinstance<nb::dict>(value)) return Value::table(to_keys(nb::borrow<nb::dict>(value).items()));
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  if (!nb::isinstance<nb::list>(value)) return nb::cast<double>(value);
  std::vector<Value> items;
  for (const nb::handle item : value) items.push_back(to_value(item));
  return items;
}

Keys to_keys(const nb::list& pairs) {
  Keys keys;
  for (const nb::handle pair : pairs) keys.emplace_back(nb::cast<std::string>(pair[0]), to_value(pair[1]));
  return keys;
}

void bind_scene(nb::module_& module) {
  module.def("in_si", &in_si);
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<>())
      .def_static("load", &Scene::load)
      .def_static("parse", &Scene::parse)
      .def_static("example", &example)
      .def("copy", [](const Scene& scene) { return scene; })
      .def("add_table", [](Scene& scene, std::string_view table) { scene.add(table, {}); })
      .def("set",
           [](Scene& scene, std::string_view key, nb::handle value) { scene.set(key, to_value(value)); })
      .def("toml", &Scene::toml)
      .def("warnings", &Scene::warnings)
      .def("check", &Scene::check);
}

}  // namespace trundle::python
