#include <fmt/format.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "language/field_values.hpp"
#include "language/library.hpp"
#include "language/lowering.hpp"
#include "language/program.hpp"
#include "language/tape.hpp"

namespace trundle::lang {
namespace {

using NamedArguments = std::map<std::string, std::vector<double>>;

const Function& law_named(const Module& module, const std::string& name, const Location& file) {
  std::vector<std::string> known;
  for (const Function& law : module.laws) {
    if (law.name.text == name || law.full_name() == name) return law;
    known.emplace_back(law.name.text);
  }
  refuse(file, fmt::format("there is no law {}; {}", quoted_text(name), suggestion(name, known)));
}

void require_every_argument(const Function& law, const NamedArguments& arguments) {
  std::vector<std::string> names;
  names.reserve(law.parameters.size());
  for (const Parameter& parameter : law.parameters) names.push_back(parameter.name);
  for (const auto& [name, values] : arguments) {
    if (std::ranges::count(names, name) > 0) continue;
    fail(law.name,
         fmt::format("this law has no parameter {}; {}", quoted_text(name), suggestion(name, names)));
  }
  for (const Parameter& parameter : law.parameters) {
    if (!arguments.contains(parameter.name))
      fail(parameter.span, "no value is given for " + quoted_text(parameter.name));
  }
}

// Set by the first argument that has other than a single value.
std::size_t point_count(const Function& law, const NamedArguments& arguments) {
  for (const Parameter& parameter : law.parameters) {
    const std::size_t numbers = arguments.at(parameter.name).size();
    const std::size_t slots = parameter.type.slots();
    if (numbers != slots) return (numbers + slots - 1) / slots;
  }
  return 1;
}

}  // namespace

Array call_law(const std::string& file, const std::string& law, const NamedArguments& arguments) {
  Library library;
  const Function& function = law_named(library.load_file(file), law, {file});
  require_every_argument(function, arguments);
  const std::size_t count = point_count(function, arguments);

  std::vector<FieldValues> values;
  for (const Parameter& parameter : function.parameters) {
    const std::vector<double>& given = arguments.at(parameter.name);
    values.emplace_back(parameter.type, given.size() == parameter.type.slots() ? 1 : count)
        .set_rows(given, parameter.name);
  }
  std::vector<Column<float>> inputs;
  for (const FieldValues& argument : values) argument.append_columns_to(inputs);

  FieldValues result(function.result.value(), count);
  std::vector<float*> outputs;
  outputs.reserve(result.slots());
  for (std::size_t slot = 0; slot < result.slots(); ++slot) outputs.push_back(result.column(slot).data());
  Scratch<float> scratch;
  run_columns(make_tape(lower(function, Precision::kBinary32)), inputs, outputs, count, scratch);

  Array array{result.shape()};
  result.append_rows_to(array.values);
  return array;
}

}  // namespace trundle::lang
