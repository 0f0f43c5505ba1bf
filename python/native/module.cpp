#include <nanobind/stl/string.h>

#include <cstring>

#include "bindings.hpp"
#include "trundle/trundle.hpp"

namespace trundle::python {
namespace {

// Not nb::exception, which loses a message that holds a file name in another encoding than UTF-8.
template <class Error>
void bind_error(nb::module_& module, const std::string& name, PyObject* base, const char* doc) {
  PyObject* type = PyErr_NewExceptionWithDoc(("trundle." + name).c_str(), doc, base, nullptr);
  module.attr(name.c_str()) = nb::handle(type);
  const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const auto length = static_cast<Py_ssize_t>(std::strlen(error.what()));
      const nb::object message = nb::steal(PyUnicode_DecodeUTF8(error.what(), length, "backslashreplace"));
      PyErr_SetObject(static_cast<PyObject*>(python_type), message.ptr());
    }
  };
  nb::register_exception_translator(translate, type);
}

}  // namespace
}  // namespace trundle::python

NB_MODULE(_core, module) {
  using namespace trundle::python;
  // A daemon thread may still hold a simulation when Python exits, and that is no fault.
  nb::set_leak_warnings(false);
  bind_error<trundle::InputError>(module, "InputError", PyExc_ValueError,
                                  "A scene, file or argument is wrong.");
  bind_error<trundle::RunError>(module, "RunError", PyExc_RuntimeError,
                                "A run blew up, or its results could not be written.");
  module.def("version", &trundle::version);
  bind_scene(module);
  bind_simulation(module);
  bind_studies(module);
  bind_trait(module);
}
