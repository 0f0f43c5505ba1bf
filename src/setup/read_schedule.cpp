#include "setup/read_schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/units/quantity.hpp"
#include "setup/read_formula.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

const std::vector<lang::Input> kTimeInput{{"t", lang::Type::scalar(dim::kTime)}};

bool is_quantity_of(const std::string& text, Dimension dimension) {
  try {
    return parse_quantity(text).dimension == dimension;
  } catch (const InputError&) {
    return false;
  }
}

template <class T, class ReadValue>
Schedule<T> read_timetable(const Field& field, const ReadValue& read_value) {
  const Table table = field.table({"times", "values"});
  std::vector<double> times;
  for (const Field& item : table.get("times").list()) {
    const double time = item.number(dim::kTime);
    if (!times.empty() && time < times.back()) {
      item.refuse(fmt::format("must ascend, but {} follows {}", si_text(time, dim::kTime),
                              si_text(times.back(), dim::kTime)));
    }
    if (times.size() > 1 && time == times[times.size() - 2])
      item.refuse(fmt::format("has {} three times; twice makes a jump", si_text(time, dim::kTime)));
    times.push_back(time);
  }
  if (times.empty()) table.get("times").refuse("needs at least one time");
  std::vector<T> values;
  for (const Field& item : table.get("values").list(times.size())) values.push_back(read_value(item));
  return {std::move(times), std::move(values)};
}

template <class T>
Schedule<T> checked_at_start(const Field& field, const lang::Formula& formula) {
  std::vector<double> start(formula.output_count());
  formula.evaluate(std::vector{0.0}, start);
  if (!std::ranges::all_of(start, [](double value) { return std::isfinite(value); }))
    field.refuse("the formula has no finite value at t = 0");
  return {formula, field.origin()};
}

}  // namespace

// "5 t/h" is a quantity, and "5 kg/s2 * t" a formula. Text that is neither gets the message of the one that
// it resembles.
bool holds_formula(const Field& field, Dimension dimension) {
  if (!field.is_text()) return false;
  const std::string& text = field.text();
  if (is_quantity_of(text, dimension)) return false;
  return text.find_first_of("*(?") != std::string::npos || text.find(" / ") != std::string::npos ||
         std::isalpha(static_cast<unsigned char>(text[text.starts_with('-') ? 1 : 0])) != 0;
}

Schedule<double> read_schedule(const Field& field, Dimension dimension, const lang::Library& library,
                               Range range) {
  if (field.is_table()) {
    const Range each = range == Range::kPositive ? Range::kNotNegative : range;
    return read_timetable<double>(field, [&](const Field& item) { return item.number(dimension, each); });
  }
  if (!holds_formula(field, dimension)) return field.number(dimension, range);
  Schedule<double> schedule = checked_at_start<double>(
      field, read_formula(field, kTimeInput, lang::Type::scalar(dimension), library));
  if (range != Range::kAny && schedule.at(0) < 0)
    field.refuse(fmt::format("must be 0 or more, but starts at {}", si_text(schedule.at(0), dimension)));
  return schedule;
}

Schedule<Vec3> read_vector_schedule(const Field& field, Dimension dimension, const lang::Library& library) {
  if (field.is_table())
    return read_timetable<Vec3>(field, [&](const Field& item) { return item.vector(dimension); });
  if (field.is_text())
    return checked_at_start<Vec3>(field,
                                  read_formula(field, kTimeInput, lang::Type::vector(dimension), library));
  const std::vector<Field> items = field.list(3);
  if (std::ranges::none_of(items, [&](const Field& item) { return holds_formula(item, dimension); }))
    return field.vector(dimension);
  std::vector<lang::Formula> parts;
  parts.reserve(items.size());
  for (const Field& item : items) {
    parts.push_back(holds_formula(item, dimension)
                        ? read_formula(item, kTimeInput, lang::Type::scalar(dimension), library)
                        : lang::compile_formula(fmt::format("{}", item.number(dimension)), {}, "", kTimeInput,
                                                lang::Type::scalar(), library));
  }
  return checked_at_start<Vec3>(field, lang::Formula::join(parts));
}

}  // namespace trundle
