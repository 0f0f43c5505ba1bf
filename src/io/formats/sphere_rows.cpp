#include "io/formats/sphere_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/location.hpp"

namespace trundle {

// Later spheres are numbered on from a file's, and frames hold ids as signed numbers.
constexpr std::uint64_t kLargestId = std::uint64_t{1} << 62;
namespace {

constexpr std::uint64_t kMostSpheres = 500'000'000;  // As many as a scene may have.

}  // namespace

Dimension dimension_of(SphereField field) {
  if (field <= SphereField::kZ || field == SphereField::kRadius || field == SphereField::kDiameter)
    return dim::kLength;
  if (field <= SphereField::kVz) return dim::kSpeed;
  if (field <= SphereField::kWz) return dim::kRate;
  if (field == SphereField::kMass) return dim::kMass;
  return field == SphereField::kDensity ? dim::kDensity : dim::kNone;
}

bool has_field(const Columns& columns, SphereField field) {
  return std::ranges::any_of(columns, [field](const Column& column) { return column.field == field; });
}

void check_sphere_count(const LineReader& lines, std::uint64_t count, std::size_t cells_in_row) {
  if (count > kMostSpheres) {
    lines.refuse(fmt::format("{} spheres are more than the limit of {}", count, kMostSpheres));
  }
  // A cell and its separator take two bytes at least.
  if (count * cells_in_row * 2 > lines.file().size()) {
    lines.refuse(fmt::format("{} spheres cannot fit in a file of {} bytes; is the file cut off?", count,
                             lines.file().size()));
  }
}

std::vector<std::uint32_t> order_by_id(const std::vector<std::uint64_t>& ids) {
  std::vector<std::uint32_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(ids)) {
    std::ranges::stable_sort(order, {}, [&](std::uint32_t place) { return ids[place]; });
  }
  return order;
}

SphereRows::SphereRows(const LineReader& lines, Columns columns, std::size_t expected, Portion portion)
    : lines_(lines), columns_(std::move(columns)), portion_(portion) {
  places_.fill(kAbsent);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const SphereField field = columns_[i].field;
    if (field == SphereField::kIgnored) continue;
    if (has(field)) {
      lines_.refuse(fmt::format("the columns {} and {} mean the same; remove or rename one",
                                quoted_text(columns_[place(field)].name), quoted_text(columns_[i].name)));
    }
    places_[static_cast<std::size_t>(field)] = i;
  }
  check_columns();
  const std::size_t all = std::min<std::size_t>(expected, kMostSpheres);
  reserve(std::min(all, (all + all / 16) / portion.parts));
}

void SphereRows::check_columns() const {
  constexpr std::array<std::pair<SphereField, std::string_view>, 3> kVectors{
      {{SphereField::kX, "position"}, {SphereField::kVx, "velocity"}, {SphereField::kWx, "spin"}}};
  for (const auto& [first, meaning] : kVectors) {
    const bool is_needed = first == SphereField::kX || has(first) || has(first + 1) || has(first + 2);
    for (std::size_t axis = 0; is_needed && axis < 3; ++axis) {
      if (has(first + axis)) continue;
      lines_.refuse(
          fmt::format("no column gives the {} along {}; it needs all of x, y and z", meaning, "xyz"[axis]));
    }
  }
  for (std::size_t part = 1; part < 4; ++part) {
    if (has(SphereField::kQw + part) != has(SphereField::kQw))
      lines_.refuse("a rotation needs all of the columns qw, qx, qy and qz");
  }
}

void SphereRows::reserve(std::size_t count) {
  spheres_.position.reserve(count);
  spheres_.line.reserve(count);
  if (has(SphereField::kVx)) spheres_.velocity.reserve(count);
  if (has(SphereField::kWx)) spheres_.spin.reserve(count);
  if (has(SphereField::kQw)) spheres_.rotation.reserve(count);
  if (has(SphereField::kRadius) || has(SphereField::kDiameter)) spheres_.radius.reserve(count);
  if (has(SphereField::kMass)) spheres_.mass.reserve(count);
  if (has(SphereField::kDensity)) spheres_.density.reserve(count);
  if (has(SphereField::kId)) spheres_.id.reserve(count);
  if (has(SphereField::kType)) spheres_.type.reserve(count);
  if (has(SphereField::kFixed)) spheres_.fixed.reserve(count);
  if (has(SphereField::kMaterial)) spheres_.material.reserve(count);
}

void SphereRows::add(const Cells& row) {
  check_width(row);
  if (spheres_.count == kMostSpheres) check_sphere_count(lines_, kMostSpheres + 1, row.size());
  spheres_.line.push_back(lines_.number());
  spheres_.position.push_back(vector(row, SphereField::kX));
  if (has(SphereField::kVx)) spheres_.velocity.push_back(vector(row, SphereField::kVx));
  if (has(SphereField::kWx)) spheres_.spin.push_back(vector(row, SphereField::kWx));
  if (has(SphereField::kQw)) spheres_.rotation.push_back(rotation(row));
  if (has(SphereField::kRadius) || has(SphereField::kDiameter)) spheres_.radius.push_back(radius(row));
  if (has(SphereField::kMass)) {
    // final.csv gives a fixed point no mass.
    const bool needs_none = has(SphereField::kFixed) && is_fixed(row) && number(row, SphereField::kMass) == 0;
    spheres_.mass.push_back(needs_none ? 0 : positive(row, SphereField::kMass));
  }
  if (has(SphereField::kDensity)) spheres_.density.push_back(positive(row, SphereField::kDensity));
  if (has(SphereField::kId)) spheres_.id.push_back(whole_number(row, SphereField::kId, kLargestId));
  if (has(SphereField::kType)) spheres_.type.push_back(whole_number(row, SphereField::kType, INT32_MAX));
  if (has(SphereField::kFixed)) spheres_.fixed.push_back(is_fixed(row));
  if (has(SphereField::kMaterial)) spheres_.material.push_back(material(row));
  if (has(SphereField::kId)) {
    const std::uint64_t id = spheres_.id.back();
    const auto [lowest, highest] = spheres_.id_range.value_or(std::pair(id, id));
    spheres_.id_range = {std::min(lowest, id), std::max(highest, id)};
  }
  if (!portion_.is_all()) keep_last_if_in_portion();
  ++spheres_.count;
}

// Every row is read, so that a bad one gets the same message whichever portion is wanted.
void SphereRows::keep_last_if_in_portion() {
  SphereFile& all = spheres_;
  if (portion_.has(all.id.empty() ? all.count : all.id.back())) return all.row.push_back(all.count);
  const auto drop_last = [](auto&... columns) { ((columns.empty() ? void() : columns.pop_back()), ...); };
  drop_last(all.line, all.position, all.velocity, all.spin, all.rotation, all.radius, all.mass, all.density,
            all.id, all.type, all.fixed, all.material);
}

SphereFile SphereRows::finish() && {
  marks_.check(lines_);
  check_distinct_ids();
  return std::move(spheres_);
}

void SphereRows::check_width(const Cells& row) const {
  std::size_t width = row.size();
  while (width > columns_.size() && row[width - 1].empty()) --width;
  if (width == columns_.size()) return;
  std::string names;
  for (const Column& column : columns_) names += (names.empty() ? "" : " ") + column.name;
  lines_.refuse(fmt::format("expected {} values ({}), but the row has {}{}", columns_.size(),
                            quoted_text(names), width, width < columns_.size() ? "; is it cut off?" : ""));
}

void SphereRows::check_distinct_ids() const {
  const std::vector<std::uint32_t> order = order_by_id(spheres_.id);
  for (std::size_t i = 1; i < order.size(); ++i) {
    const std::uint32_t first = order[i - 1], second = order[i];
    if (spheres_.id[first] != spheres_.id[second]) continue;
    lines_.refuse_at(spheres_.line[second], fmt::format("the id {} is already used on line {}",
                                                        spheres_.id[first], spheres_.line[first]));
  }
}

void SphereRows::refuse_cell(const Cells& row, SphereField field, std::string_view wanted) const {
  const std::string_view text = cell(row, field);
  lines_.refuse(fmt::format("column {} must be {}, but is {}", quoted_text(columns_[place(field)].name),
                            wanted, text.empty() ? "empty" : quoted_text(text)));
}

double SphereRows::number(const Cells& row, SphereField field) {
  const std::optional<double> written = marks_.read(cell(row, field), lines_.number());
  if (!written) refuse_cell(row, field, "a number");
  const Column& column = columns_[place(field)];
  // Adding an offset of zero would turn -0 into 0, and results must read back to the same bits.
  const double value = column.offset == 0 ? column.scale * *written : column.offset + column.scale * *written;
  if (!std::isfinite(value)) refuse_cell(row, field, "finite");
  return value;
}

double SphereRows::positive(const Cells& row, SphereField field) {
  const double value = number(row, field);
  if (value <= 0) refuse_cell(row, field, "above 0");
  return value;
}

Vec3 SphereRows::vector(const Cells& row, SphereField first) {
  return {number(row, first), number(row, first + 1), number(row, first + 2)};
}

Quaternion SphereRows::rotation(const Cells& row) {
  constexpr double kRounding = 0.01, kLastBits = 1e-13;
  const Quaternion q{number(row, SphereField::kQw), vector(row, SphereField::kQx)};
  const double size = sqrt(q.w * q.w + length_squared(q.v));
  if (!(abs(size - 1) <= kRounding))
    lines_.refuse(
        fmt::format("qw, qx, qy and qz are no rotation: their length is {:.4g}, and must be 1", size));
  // Results must read back to the same bits.
  return abs(size - 1) <= kLastBits ? q : normalized(q);
}

double SphereRows::radius(const Cells& row) {
  const SphereField field = has(SphereField::kRadius) ? SphereField::kRadius : SphereField::kDiameter;
  const double size = number(row, field);
  if (size < 0) refuse_cell(row, field, "0 or more");
  if (field == SphereField::kDiameter) return size / 2;
  constexpr double kRounding = 0.01;
  if (has(SphereField::kDiameter) && abs(number(row, SphereField::kDiameter) / 2 - size) > kRounding * size) {
    refuse_cell(row, SphereField::kDiameter, "twice the radius");
  }
  return size;
}

std::uint64_t SphereRows::whole_number(const Cells& row, SphereField field, std::uint64_t largest) const {
  const std::optional<std::uint64_t> value = parse_whole_number(cell(row, field));
  if (!value) refuse_cell(row, field, "a whole number, 0 or more");
  if (*value > largest) refuse_cell(row, field, fmt::format("at most {}", largest));
  return *value;
}

bool SphereRows::is_fixed(const Cells& row) const {
  const std::string word = lower_case(cell(row, SphereField::kFixed));
  if (const auto flag = parse_whole_number(word); flag && *flag <= 1) return *flag == 1;
  if (word == "true" || word == "yes") return true;
  if (word != "false" && word != "no") refuse_cell(row, SphereField::kFixed, "0, 1, true, false, yes or no");
  return false;
}

std::uint16_t SphereRows::material(const Cells& row) {
  std::vector<std::string>& names = spheres_.material_names;
  const auto [entry, is_new] =
      material_of_name_.try_emplace(cell_text(row[place(SphereField::kMaterial)]), names.size());
  if (is_new) {
    if (names.size() == UINT16_MAX)
      lines_.refuse(fmt::format("a file may name {} materials at most", UINT16_MAX));
    if (entry->first.find(kUndecoded) != std::string::npos)
      refuse_cell(row, SphereField::kMaterial, "a name");
    names.push_back(entry->first);
  }
  return entry->second;
}

}  // namespace trundle
