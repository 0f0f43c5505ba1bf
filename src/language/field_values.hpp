#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "language/columns.hpp"
#include "language/type.hpp"

namespace trundle::lang {

/// A scalar or vector at each of some sites, in binary32, held as one column a slot.
class FieldValues {
 public:
  /// Starts at zero.
  FieldValues(const Type& type, std::size_t sites) : columns_(type.slots(), std::vector<float>(sites)) {}

  std::size_t slots() const { return columns_.size(); }
  std::size_t sites() const { return columns_[0].size(); }
  std::vector<float>& column(std::size_t slot) { return columns_[slot]; }

  /// Takes one row a site, or one row for all. Throws InputError, naming `name`, for any other count.
  void set_rows(std::span<const double> values, std::string_view name);
  void append_rows_to(std::vector<double>& values) const;
  /// [sites] or [sites, 3].
  std::vector<std::size_t> shape() const;

  /// A single site serves as the value for every point.
  void append_columns_to(std::vector<Column<float>>& columns) const;

 private:
  std::vector<std::vector<float>> columns_;
};

}  // namespace trundle::lang
