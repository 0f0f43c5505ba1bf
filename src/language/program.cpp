#include "language/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "language/entry.hpp"
#include "language/field_values.hpp"
#include "language/limits.hpp"
#include "language/parser.hpp"
#include "trundle/errors.hpp"

namespace trundle::lang {
namespace {

using Sizes = std::map<std::string, std::vector<std::size_t>>;

[[noreturn]] void refuse_unknown(std::string_view what, std::string_view name,
                                 const std::vector<std::string>& known) {
  throw InputError(
      fmt::format("the program has no {} {}; {}", what, quoted_text(name), suggestion(name, known)));
}

void require_known_lattices(const Module& module, const Sizes& sizes) {
  std::vector<std::string> lattices;
  for (const Object& object : module.objects) {
    if (object.is_lattice) lattices.push_back(module.name_space + std::string(object.name.text));
  }
  for (const auto& [name, extents] : sizes) {
    if (std::ranges::count(lattices, name) == 0) refuse_unknown("lattice", name, lattices);
  }
}

std::size_t site_count(const Object& object, const std::string& name, const Sizes& sizes) {
  if (!object.is_lattice) return 1;
  const auto found = sizes.find(name);
  if (found == sizes.end() || found->second.size() != 1 || found->second[0] == 0 ||
      found->second[0] > kMostValues) {
    fail(object.name, fmt::format("the size of {} must be given as one number from 1 to {}",
                                  quoted_text(name), kMostValues));
  }
  return found->second[0];
}

}  // namespace

class Program::State {
 public:
  struct LiveField {
    std::string name;
    FieldValues values;
    bool awaits_store = false;  ///< A host field has no value until it is given one.
  };

  State(const Module& module, std::vector<Function> entries, const Sizes& sizes, const Library& library) {
    for (Function& function : entries) {
      const std::string name = function.full_name();
      if (entries_.contains(name) || library.find_law(name))
        fail(function.name, quoted_text(name) + " is already defined");
      entries_.emplace(name, compile_entry(std::move(function), module.objects, library));
    }
    require_known_lattices(module, sizes);
    for (const Object& object : module.objects) {
      const std::string name = module.name_space + std::string(object.name.text);
      const std::size_t sites = site_count(object, name, sizes);
      for (const Field& field : object.fields) {
        fields_.push_back({fmt::format("{}.{}", name, field.name.text), {field.type, sites}, field.is_host});
      }
    }
  }

  LiveField& field(const FieldName& wanted) {
    const std::string name = wanted.object + "." + wanted.field;
    std::vector<std::string> known;
    for (LiveField& field : fields_) {
      if (field.name == name) return field;
      known.push_back(field.name);
    }
    refuse_unknown("field", name, known);
  }

  const Entry& ready_entry(const std::string& name) const {
    const auto found = entries_.find(name);
    if (found == entries_.end()) {
      std::vector<std::string> known;
      known.reserve(entries_.size());
      for (const auto& [other, entry] : entries_) known.push_back(other);
      refuse_unknown("void function", name, known);
    }
    for (const std::size_t index : found->second.fields_read) {
      if (!fields_[index].awaits_store) continue;
      throw InputError(fmt::format("{} reads the host field {}; store a value in it first", quoted_text(name),
                                   quoted_text(fields_[index].name)));
    }
    return found->second;
  }

  // New values go to spare columns, which are then swapped in, because the old ones are still being read.
  void step(const Entry& entry) {
    if (entry.targets.empty()) return;
    const std::size_t sites = fields_[entry.targets[0].field].values.sites();
    inputs_.clear();
    for (const LiveField& field : fields_) field.values.append_columns_to(inputs_);
    outputs_.clear();
    spares_.resize(entry.targets.size());
    for (std::vector<float>& spare : spares_) {
      spare.resize(sites);
      outputs_.push_back(spare.data());
    }
    run_columns(entry.tape, inputs_, outputs_, sites, scratch_);
    for (std::size_t i = 0; i < spares_.size(); ++i) {
      fields_[entry.targets[i].field].values.column(entry.targets[i].slot).swap(spares_[i]);
    }
  }

 private:
  std::map<std::string, Entry> entries_;
  std::vector<LiveField> fields_;

  std::vector<Column<float>> inputs_;
  std::vector<float*> outputs_;
  std::vector<std::vector<float>> spares_;
  Scratch<float> scratch_;
};

Program::Program(const std::vector<std::string>& files, std::string_view text, const Sizes& sizes) {
  Library library;
  for (const std::string& file : files) library.load_file(file);
  Module module = parse_module(file_source(text, "program"), ModuleKind::kProgram);
  std::vector<Function> entries = std::move(module.entries);
  const Module& loaded = library.add(std::move(module));
  state_ = std::make_unique<State>(loaded, std::move(entries), sizes, library);
}

Program::Program(Program&& other) noexcept = default;
Program& Program::operator=(Program&& other) noexcept = default;
Program::~Program() = default;

void Program::store(const std::string& object, const std::string& field, std::span<const double> values) {
  State::LiveField& target = state_->field({object, field});
  target.values.set_rows(values, target.name);
  target.awaits_store = false;
}

Array Program::load(const std::string& object, const std::string& field) const {
  const FieldValues& values = state_->field({object, field}).values;
  Array array{values.shape()};
  values.append_rows_to(array.values);
  return array;
}

std::vector<Array> Program::steps(const std::string& entry, std::size_t count,
                                  const std::vector<FieldName>& recorded,
                                  const std::function<void()>& after_step) {
  const Entry& compiled = state_->ready_entry(entry);
  std::vector<const FieldValues*> sources;
  std::vector<Array> records;
  for (const FieldName& name : recorded) {
    const FieldValues& values = *sources.emplace_back(&state_->field(name).values);
    const std::size_t row = values.sites() * values.slots();
    if (count > kMostValues / row) {
      throw InputError(
          fmt::format("recording {} for {} steps takes more than {} numbers; run fewer steps at a time",
                      quoted_text(name.field), count, kMostValues));
    }
    Array& record = records.emplace_back(Array{values.shape()});
    record.shape.insert(record.shape.begin(), count);
    record.values.reserve(count * row);
  }
  for (std::size_t step = 0; step < count; ++step) {
    state_->step(compiled);
    for (std::size_t i = 0; i < records.size(); ++i) sources[i]->append_rows_to(records[i].values);
    if (after_step) after_step();
  }
  return records;
}

}  // namespace trundle::lang
