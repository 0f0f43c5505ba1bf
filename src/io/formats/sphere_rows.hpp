// What all sphere formats share: the meaning of a column, and turning rows of cells into checked spheres.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/units/dimension.hpp"
#include "io/formats/sphere_file.hpp"
#include "io/formats/table_lines.hpp"

namespace trundle {

/// The components of a vector follow each other, so that `SphereField::kX + axis` is one.
enum class SphereField {
  kX,
  kY,
  kZ,
  kVx,
  kVy,
  kVz,
  kWx,
  kWy,
  kWz,
  kQw,
  kQx,
  kQy,
  kQz,
  kRadius,
  kDiameter,
  kMass,
  kDensity,
  kId,
  kType,
  kFixed,
  kMaterial,
  kIgnored
};

constexpr SphereField operator+(SphereField first, std::size_t axis) {
  return static_cast<SphereField>(static_cast<std::size_t>(first) + axis);
}

Dimension dimension_of(SphereField field);

struct Column {
  std::string name;  ///< As the file has it, for messages.
  SphereField field = SphereField::kIgnored;
  double scale = 1;  ///< The value in SI is offset + scale * the number written.
  double offset = 0;
};

using Columns = std::vector<Column>;

bool has_field(const Columns& columns, SphereField field);

/// Refuses, at the current line, a count of spheres that is past the limit or that the file is too small for.
void check_sphere_count(const LineReader& lines, std::uint64_t count, std::size_t cells_in_row);

/// The places of `ids`, sorted by id.
std::vector<std::uint32_t> order_by_id(const std::vector<std::uint64_t>& ids);

/// Collects one sphere from each row. Whatever is not a possible value is refused at the reader's current
/// line.
class SphereRows {
 public:
  /// Refuses columns that repeat a field or give only part of a vector. Takes memory for `expected` spheres.
  SphereRows(const LineReader& lines, Columns columns, std::size_t expected, Portion portion);

  void add(const Cells& row);
  /// Runs the checks that need all rows.
  SphereFile finish() &&;

 private:
  static constexpr std::size_t kAbsent = SIZE_MAX;

  void check_columns() const;
  void reserve(std::size_t count);
  void keep_last_if_in_portion();
  void check_width(const Cells& row) const;
  void check_distinct_ids() const;

  std::size_t place(SphereField field) const { return places_[static_cast<std::size_t>(field)]; }
  bool has(SphereField field) const { return place(field) != kAbsent; }
  std::string_view cell(const Cells& row, SphereField field) const {
    return trimmed(unquoted(row[place(field)]));
  }
  [[noreturn]] void refuse_cell(const Cells& row, SphereField field, std::string_view wanted) const;

  double number(const Cells& row, SphereField field);
  double positive(const Cells& row, SphereField field);
  Vec3 vector(const Cells& row, SphereField first);
  Quaternion rotation(const Cells& row);
  double radius(const Cells& row);
  std::uint64_t whole_number(const Cells& row, SphereField field, std::uint64_t largest) const;
  bool is_fixed(const Cells& row) const;
  std::uint16_t material(const Cells& row);

  const LineReader& lines_;
  Columns columns_;
  Portion portion_;
  std::array<std::size_t, static_cast<std::size_t>(SphereField::kIgnored)> places_{};
  std::map<std::string, std::uint16_t> material_of_name_;
  DecimalMarks marks_;
  SphereFile spheres_;
};

}  // namespace trundle
