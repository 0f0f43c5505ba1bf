#include "app/studies/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "app/api/engine.hpp"
#include "app/results/pacer.hpp"
#include "app/results/row_times.hpp"
#include "app/results/run.hpp"
#include "app/studies/amounts.hpp"
#include "setup/setup.hpp"

namespace trundle::studies {
namespace {

// A last value is that of the last row which `trundle run` would write. The rows before it matter only to
// columns that are means since the row before, and to bodies that leave; and they cost more than a putt does.
bool needs_earlier_rows(const Readings& readings, const Run& run) {
  const bool can_leave = !run.model().outlets.empty() || !walker_reports(run).empty();
  const auto is_mean = [](const NamedColumn& own) { return own.column.starts_with("mean_"); };
  return std::ranges::any_of(readings.columns, is_mean) ||
         std::ranges::any_of(readings.lasts, [&](const Readings::Last& last) {
           if (last.measure.function) return false;
           const std::string& table = readings.columns[last.column].table;
           return can_leave && (table == "bodies" || table == "joints");
         });
}

// False if it was stopped.
bool read_columns(Run& run, const Readings& readings, const std::atomic<bool>& stops,
                  std::vector<double>& numbers) {
  const World& world = run.model().world;
  const double end = max(readings.lasts.empty() ? 0 : *world.duration,
                         readings.samples.empty() ? 0 : readings.samples.back().time);
  const bool follows_rows = needs_earlier_rows(readings, run), keeps_impacts = readings.has_function();
  const ProgressCallback goes_on = [&](const Progress&) { return !stops; };
  const auto after_batch = [&] {
    if (!keeps_impacts) run.take_impacts();
  };
  Pacer pacer(run, end, goes_on);
  LastValues last(readings.columns);
  // A track may go on beyond the duration, at which the last values are taken all the same.
  bool needs_lasts = !readings.lasts.empty();
  double next_row = 0;
  for (auto sample = readings.samples.begin();;) {
    const bool is_at_rest = run.has_ended_at_rest(), is_row = run.has_reached(next_row);
    last.look(run, is_row);
    if (is_row) next_row = follows_rows ? next_row_time(run, time_of(run)) : kInfinity;
    for (; sample != readings.samples.end() && (is_at_rest || run.has_reached(sample->time)); ++sample)
      numbers[sample->place] = last[sample->column];
    if (needs_lasts && (is_at_rest || run.has_reached(*world.duration))) {
      needs_lasts = false;
      for (const Readings::Last& one : readings.lasts) {
        if (!one.measure.function) numbers[one.place] = last[one.column];
      }
    }
    if (is_at_rest || run.has_reached(end)) return true;
    const double target = std::min({sample != readings.samples.end() ? sample->time : end, next_row,
                                    needs_lasts ? *world.duration : end});
    if (!pacer.advance_to(reachable_time(run, target, end), after_batch)) return false;
  }
}

void call_functions(Simulation& simulation, const Readings& readings, std::vector<double>& numbers) {
  for (const auto& [measure, column, place, count] : readings.lasts) {
    if (!measure.function) continue;
    const std::vector<double> returned = measure.function(simulation);
    if (returned.size() != count) {
      throw std::runtime_error(
          fmt::format("{} gave {} numbers, but must give {}", measure.name, returned.size(), count));
    }
    std::ranges::copy(returned, numbers.begin() + static_cast<std::ptrdiff_t>(place));
  }
}

}  // namespace

void Readings::add_last(const StudyMeasure& measure, std::size_t numbers, const Catalogue& catalogue,
                        const char* source) {
  if (!measure.function && numbers != 1) refuse({source}, measure.name + ": is one number, not a list");
  lasts.push_back({measure, columns.size(), count, numbers});
  if (!measure.function) columns.push_back(catalogue.find(measure.name, {source}));
  count += numbers;
}

bool Readings::has_function() const {
  return std::ranges::any_of(lasts, [](const Last& last) { return last.measure.function != nullptr; });
}

Cases::Cases(const Scene& scene, const std::vector<std::string>& keys, const Case& example)
    : document_(*scene.document_) {
  for (std::size_t k = 0; k < keys.size(); ++k) {
    VariedKey key(document_.root, keys[k], std::holds_alternative<std::vector<Value>>(example[k].content()));
    for (const VariedKey& other : keys_) {
      if (key.overlaps(other))
        refuse({kVary}, fmt::format("{}: is already varied as {}", keys[k], other.key()));
    }
    keys_.push_back(std::move(key));
  }
}

Document Cases::document_of(const Case& values) const {
  Document document = document_;
  for (std::size_t k = 0; k < keys_.size(); ++k) keys_[k].set(document.root, values[k]);
  return document;
}

Simulation Cases::simulation_of(const Case& values, unsigned threads, bool is_handed_out) const {
  Document document = document_of(values);
  Setup setup = read_setup(document, nullptr, &shared_);
  // Only snapshots need it, and it would read every file again.
  Fingerprint fingerprint = is_handed_out ? fingerprint_of(document, setup.model.input_files) : Fingerprint{};
  if (is_handed_out && !document.file.empty()) document.file = std::filesystem::absolute(document.file);
  auto recipe = std::make_shared<const Recipe>(
      Recipe{std::move(document), threads, Device::kCpu, std::move(setup.model), std::move(fingerprint)});
  return Simulation(std::make_unique<Simulation::Engine>(std::move(recipe), std::move(setup.start),
                                                         hardware_for(threads, Device::kCpu)));
}

std::optional<std::string> Cases::check(const Case& values) {
  try {
    const Simulation simulation = simulation_of(values, 1, false);
    catalogue_ = Catalogue(simulation.engine_->settled());
    model_.emplace(simulation.engine_->model());
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  } catch (const RunError& error) {
    return error.what();
  }
}

std::optional<Outcome> Cases::run(const Case& values, const Readings& readings, unsigned threads,
                                  const std::atomic<bool>& stops) const {
  const auto began = std::chrono::steady_clock::now();
  Outcome outcome;
  try {
    Simulation simulation = simulation_of(values, threads, readings.has_function());
    std::vector<double> numbers(readings.count);
    if (!simulation.engine_->advance([&](Run& own) { return read_columns(own, readings, stops, numbers); }))
      return std::nullopt;
    outcome.warnings = simulation.warnings();
    outcome.is_repeatable = false;
    call_functions(simulation, readings, numbers);
    outcome.is_repeatable = true;
    std::ranges::replace_if(numbers, [](double number) { return !std::isfinite(number); }, NAN);
    outcome.numbers = std::move(numbers);
  } catch (const std::bad_alloc&) {
    outcome = {.error = "out of memory", .is_repeatable = false};
  } catch (const std::exception& error) {
    outcome.error = *error.what() != '\0' ? error.what() : "failed";
  } catch (...) {
    outcome.error = "one of the program's functions threw an exception";
  }
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return outcome;
}

}  // namespace trundle::studies
