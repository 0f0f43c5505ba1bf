#include "trundle/studies.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "core/overloaded.hpp"
#include "threads.hpp"

namespace trundle::python {
namespace {

// A message may hold a file's name in another encoding than UTF-8.
nb::object message_of(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

nb::list messages_of(const std::vector<std::string>& texts) {
  nb::list messages;
  for (const std::string& text : texts) messages.append(message_of(text));
  return messages;
}

nb::object from_value(const Value& value) {
  return std::visit(Overloaded{[](const std::vector<Value>& items) -> nb::object {
                                 nb::list list;
                                 for (const Value& item : items) list.append(from_value(item));
                                 return list;
                               },
                               [](const Keys& keys) -> nb::object {
                                 nb::dict table;
                                 for (const auto& [key, item] : keys) table[key.c_str()] = from_value(item);
                                 return table;
                               },
                               [](const auto& plain) -> nb::object { return nb::cast(plain); }},
                    value.content());
}

// From a name and a function or None. The caller keeps the function alive, and has it return numbers, or the
// text of its failure. It gets a snapshot, since Python may keep what it is given.
StudyMeasure to_measure(nb::handle pair) {
  auto name = nb::cast<std::string>(pair[0]);
  const nb::handle function = nb::object(pair[1]).ptr();
  if (function.is_none()) return name;
  return {std::move(name), StudyMeasure::Function([function](Simulation& simulation) {
            Snapshot snapshot = simulation.snapshot();
            const nb::gil_scoped_acquire gil;
            const nb::object answer = function(std::move(snapshot));
            if (nb::isinstance<nb::str>(answer)) throw std::runtime_error(nb::cast<std::string>(answer));
            return nb::cast<std::vector<double>>(answer);
          })};
}

// Calls `study(scene, options)` while other Python threads run. What Ctrl-C or `report` raises waits until
// the folder is in order.
template <class Study>
auto study_watched(const Scene& scene, StudyOptions options, nb::handle report, const Study& study) {
  std::exception_ptr raised;
  options.on_progress = [&](const StudyProgress& progress) {
    const nb::gil_scoped_acquire gil;
    try {
      check_signals();
      return nb::cast<bool>(report(progress.done, progress.total));
    } catch (const nb::python_error&) {
      raised = std::current_exception();
      return false;
    }
  };
  const auto own = std::make_unique<Scene>(scene);  // Another thread may change it.
  auto result = [&] {
    const nb::gil_scoped_release released;
    return study(*own, options);
  }();
  if (raised) std::rethrow_exception(raised);
  return result;
}

// The values of a key are a list, or text as the command takes it.
nb::list run_sweep(const Scene& scene, const nb::list& pairs, const nb::list& measured,
                   const StudyOptions& options, nb::handle report) {
  std::vector<SweptKey> keys;
  for (const auto& [key, value] : to_keys(pairs)) {
    const auto* text = std::get_if<std::string>(&value.content());
    keys.push_back(text != nullptr ? SweptKey::parse(key + "=" + *text)
                                   : SweptKey{key, std::get<std::vector<Value>>(value.content())});
  }
  std::vector<StudyMeasure> measures;
  for (const nb::handle pair : measured) measures.push_back(to_measure(pair));
  const SweepResult result = study_watched(
      scene, options, report,
      [&](const Scene& own, const StudyOptions& how) { return sweep(own, keys, measures, how); });
  nb::list rows;
  for (const SweepRow& row : result.rows) {
    rows.append(nb::make_tuple(from_value(Value(row.values)), row.measures, message_of(row.error),
                               messages_of(row.warnings)));
  }
  return rows;
}

nb::tuple run_fit(const Scene& scene, const nb::list& pairs, std::vector<std::filesystem::path> tracks,
                  const nb::list& targets, const StudyOptions& options, nb::handle report) {
  std::vector<FittedKey> keys;
  for (const auto& [key, value] : to_keys(pairs)) {
    const auto* ends = std::get_if<std::vector<Value>>(&value.content());
    keys.push_back(ends != nullptr ? FittedKey{key, ends->at(0), ends->at(1)}
                                   : FittedKey::parse(key + "=" + std::get<std::string>(value.content())));
  }
  FitData data{std::move(tracks)};
  for (const nb::handle pair : targets) {
    const Value value = to_value(pair[1]);
    const auto* text = std::get_if<std::string>(&value.content());
    FitTarget target = text != nullptr ? FitTarget::parse("target=" + *text) : FitTarget{"", value};
    target.measure = to_measure(pair[0]);
    data.targets.push_back(std::move(target));
  }
  const FitResult result =
      study_watched(scene, options, report,
                    [&](const Scene& own, const StudyOptions& how) { return fit(own, keys, data, how); });
  nb::list values;
  for (const FittedValue& fitted : result.values)
    values.append(nb::make_tuple(fitted.key, fitted.value, fitted.error));
  return nb::make_tuple(values, result.residual, result.noise, result.runs, messages_of(result.warnings));
}

}  // namespace

void bind_studies(nb::module_& module) {
  nb::class_<StudyOptions>(module, "StudyOptions")
      .def("__init__", [](StudyOptions* place, const std::filesystem::path& folder, unsigned threads,
                          bool resume, bool overwrite, std::size_t runs) {
        new (place) StudyOptions{folder, threads, resume,
                                 overwrite ? EarlierResults::kOverwrite : EarlierResults::kKeep, runs};
      });
  module.def("sweep", &run_sweep);
  module.def("fit", &run_fit);
}

}  // namespace trundle::python
