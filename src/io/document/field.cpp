#include "io/document/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/suggest.hpp"
#include "core/units/quantity.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

// Far beyond anything physical, and small enough that products of a few inputs cannot overflow.
constexpr double kLargest = 1e50;

template <class Parse>
Quantity parse_at(const Field& field, const Parse& parse) {
  try {
    return parse(field.text());
  } catch (const InputError& error) {
    field.refuse(error.what());
  }
}

Quantity quantity_of(const Field& field, Dimension dimension) {
  const Quantity quantity = parse_at(field, parse_quantity);
  if (quantity.dimension != dimension) {
    field.refuse(fmt::format("{} is {}, but this must be {}", quoted_text(field.text()),
                             describe(quantity.dimension), describe(dimension)));
  }
  return quantity;
}

}  // namespace

Field::Field(const Node& node, std::string name, std::string key)
    : node_(&node), name_(std::move(name)), key_(std::move(key)) {}

Field Field::child(const std::string& name, const Node& node) const {
  const bool is_bare =
      !name.empty() && name.size() < 60 &&
      std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; });
  return {node, name, (key_.empty() ? "" : key_ + ".") + (is_bare ? name : quoted_text(name))};
}

template <class T>
const T& Field::as(std::string_view wanted) const {
  if (const T* value = std::get_if<T>(&node_->value)) return *value;
  constexpr std::array kKinds{"a table", "a list", "a number", "true or false", "text"};
  refuse(fmt::format("must be {}, not {}", wanted, kKinds.at(node_->value.index())));
}

double Field::checked(double value, Dimension dimension, Range range) const {
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds) refuse(fmt::format("must be {}, but is {}", rule, si_text(value, dimension)));
  };
  require(abs(value) <= kLargest, "finite and at most 1e50 in size");
  if (range == Range::kNotNegative) require(value >= 0, "0 or more");
  if (range == Range::kPositive) require(value > 0, "above 0");
  if (range == Range::kPositive) require(value >= 1 / kLargest, "at least 1e-50");
  if (range == Range::kZeroToOne) require(value >= 0 && value <= 1, "between 0 and 1");
  return value;
}

double Field::number(Dimension dimension, Range range) const {
  if (!is_text()) return checked(as<double>(describe(dimension)), dimension, range);
  const Quantity quantity = quantity_of(*this, dimension);
  if (quantity.counts_cycles && dimension == dim::kRate)
    refuse("Hz could mean turns or radians; use rpm or rad/s");
  return checked(quantity.value, dimension, range);
}

double Field::bound(Dimension dimension) const {
  const double* plain = std::get_if<double>(&node_->value);
  return plain != nullptr && std::isinf(*plain) ? *plain : number(dimension);
}

double Field::constant(Dimension dimension) const {
  return is_text() ? checked(quantity_of(*this, dimension).value, dimension, Range::kAny) : number(dimension);
}

Dimension Field::dimension() const {
  return is_text() ? parse_at(*this, parse_quantity).dimension : dim::kNone;
}

double Field::frequency() const {
  if (!is_text()) return number(dim::kRate, Range::kNotNegative);
  const Quantity quantity = quantity_of(*this, dim::kRate);
  return checked(quantity.angle_power == 1 ? quantity.value / (2 * kPi) : quantity.value, dim::kRate,
                 Range::kNotNegative);
}

std::uint64_t Field::whole_number(std::uint64_t most) const {
  const double value = as<double>("a whole number");
  if (!(value >= 0 && value <= static_cast<double>(most) && value == std::floor(value))) {
    refuse(fmt::format("must be a whole number from 0 to {}, but is {}", most, value));
  }
  return static_cast<std::uint64_t>(value);
}

Vec3 Field::vector(Dimension dimension, Range range) const {
  const std::vector<Field> items = list(3);
  return {items[0].number(dimension, range), items[1].number(dimension, range),
          items[2].number(dimension, range)};
}

Vec3 Field::direction() const {
  const Vec3 given = vector(dim::kNone);
  if (length_squared(given) == 0) refuse("a direction cannot be [0, 0, 0]");
  return normalized(given);
}

Quaternion Field::rotation() const {
  if (is_table()) {
    const Table turn = table({"axis", "angle"});
    const Vec3 axis = turn.get("axis").direction();
    return rotation_by(turn.get("angle").number(dim::kNone) * axis);
  }
  if (!is_list() || list().size() != 4)
    refuse("must be { axis = [x, y, z], angle = .. } or a quaternion [w, x, y, z]");
  const std::vector<Field> items = list();
  const auto part = [&](std::size_t i) { return items[i].number(dim::kNone); };
  const Quaternion q{part(0), {part(1), part(2), part(3)}};
  if (q.w * q.w + length_squared(q.v) == 0)
    refuse("a quaternion cannot be all zero; no rotation is [1, 0, 0, 0]");
  return normalized(q);
}

double Field::length_unit() const {
  const Quantity unit = parse_at(*this, parse_unit);
  if (unit.dimension != dim::kLength) {
    refuse(fmt::format("{} is {}, but this must be a unit of length, such as \"mm\"", quoted_text(text()),
                       describe(unit.dimension)));
  }
  return unit.value;
}

bool Field::flag() const { return as<bool>("true or false"); }

const std::string& Field::text() const { return as<std::string>("text in quotes"); }

std::size_t Field::choice(const std::vector<std::string>& words, std::string_view what) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end())
    refuse(fmt::format("unknown {} {}; {}", what, quoted_text(text()), suggestion(text(), words)));
  return static_cast<std::size_t>(found - words.begin());
}

std::vector<Field> Field::list(std::optional<std::size_t> count) const {
  const auto& items = as<Node::List>(count ? fmt::format("a list of {} values", *count) : "a list");
  if (count && items.size() != *count)
    refuse(fmt::format("must have {} values, but has {}", *count, items.size()));
  std::vector<Field> fields;
  fields.reserve(items.size());
  for (const Node& item : items) fields.emplace_back(item, name_, key_);
  return fields;
}

std::vector<Field> Field::entries() const {
  std::vector<Field> fields;
  for (const auto& [name, node] : as<Node::Table>("a table")) fields.push_back(child(name, node));
  std::ranges::sort(fields, {}, [](const Field& field) { return field.node_->order; });
  return fields;
}

Table Field::table(const std::vector<std::string>& keys) const {
  for (const Field& entry : entries()) {
    if (std::ranges::find(keys, entry.name()) == keys.end())
      entry.refuse("unknown key; " + suggestion(entry.name(), keys));
  }
  return Table(*this);
}

std::optional<Field> Table::find(const std::string& key) const {
  const auto& table = std::get<Node::Table>(node_->value);
  const auto found = table.find(key);
  if (found == table.end()) return std::nullopt;
  return child(key, found->second);
}

Field Table::get(const std::string& key) const {
  std::optional<Field> field = find(key);
  if (!field) refuse(fmt::format("needs '{}'", key));
  return *std::move(field);
}

std::vector<Field> Table::entries_of(const std::string& key) const {
  const std::optional<Field> field = find(key);
  if (!field) return {};
  std::vector<Field> named = field->entries();
  for (const Field& entry : named) {
    if (!entry.is_table()) entry.refuse(fmt::format("must be in a table with a name, as in [{}.NAME]", key));
  }
  return named;
}

std::optional<double> Table::number_if(const std::string& key, Dimension dimension, Range range) const {
  const std::optional<Field> field = find(key);
  return field ? std::optional(field->number(dimension, range)) : std::nullopt;
}

Vec3 Table::vector_or(const std::string& key, Dimension dimension, const Vec3& otherwise) const {
  const std::optional<Field> field = find(key);
  return field ? field->vector(dimension) : otherwise;
}

bool Table::flag_or(const std::string& key, bool otherwise) const {
  const std::optional<Field> field = find(key);
  return field ? field->flag() : otherwise;
}

void Table::forbid(std::initializer_list<const char*> keys, std::string_view reason) const {
  for (const char* key : keys) {
    if (const std::optional<Field> field = find(key)) field->refuse(reason);
  }
}

}  // namespace trundle
