#include "language/entry.hpp"

#include <fmt/format.h>

#include "language/checker.hpp"
#include "language/lowering.hpp"

namespace trundle::lang {
namespace {

// Lowering gives what every slot becomes. Those that stay as they are need not be written.
Entry without_unchanged_slots(const Code& code, const std::vector<Parameter>& fields) {
  Builder builder(Precision::kBinary32);
  const std::vector<Term> terms = builder.splice(code);
  std::vector<Term> outputs;
  std::vector<std::size_t> field_of_input;
  Entry entry;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    for (std::size_t slot = 0; slot < fields[field].type.slots(); ++slot) {
      const std::size_t input = field_of_input.size();
      field_of_input.push_back(field);
      const Term after = terms[code.outputs[input]];
      if (after.id == builder.input(input).id) continue;
      outputs.push_back(after);
      entry.targets.push_back({field, slot});
    }
  }
  entry.tape = make_tape(builder.finish(outputs, code.input_count));
  for (const std::size_t input : entry.tape.used_inputs) entry.fields_read.push_back(field_of_input[input]);
  return entry;
}

void require_one_lattice(const Entry& entry, const std::vector<const Object*>& owners, const Span& name) {
  std::vector<std::size_t> touched = entry.fields_read;
  for (const Entry::Target& target : entry.targets) touched.push_back(target.field);
  const Object* first = nullptr;
  for (const std::size_t field : touched) {
    const Object* owner = owners[field];
    if (!owner->is_lattice) continue;
    if (first && owner != first) {
      fail(name, fmt::format("this uses both {} and {}; two lattices in one function are not covered",
                             quoted_text(first->name.text), quoted_text(owner->name.text)));
    }
    first = owner;
  }
}

}  // namespace

Entry compile_entry(Function function, const std::vector<Object>& objects, const Library& library) {
  std::vector<const Object*> owners;
  for (const Object& object : objects) {
    for (const Field& field : object.fields) {
      function.parameters.push_back(
          {fmt::format("{}.{}", object.name.text, field.name.text), field.type, field.name, !field.is_host});
      owners.push_back(&object);
    }
  }
  check(function, library);
  Entry entry = without_unchanged_slots(lower(function, Precision::kBinary32), function.parameters);
  require_one_lattice(entry, owners, function.name);
  return entry;
}

}  // namespace trundle::lang
