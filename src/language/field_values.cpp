#include "language/field_values.hpp"

#include <fmt/format.h>

#include "core/location.hpp"
#include "trundle/errors.hpp"

namespace trundle::lang {

void FieldValues::set_rows(std::span<const double> values, std::string_view name) {
  const bool is_one_row = values.size() == slots();
  if (!is_one_row && values.size() != sites() * slots()) {
    const std::string for_all = sites() == 1 ? "" : fmt::format(", or {} to use everywhere", slots());
    throw InputError(fmt::format("{} is given {} numbers, but takes {}{}", quoted_text(name), values.size(),
                                 sites() * slots(), for_all));
  }
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    for (std::size_t site = 0; site < sites(); ++site) {
      columns_[slot][site] = static_cast<float>(values[is_one_row ? slot : site * slots() + slot]);
    }
  }
}

void FieldValues::append_rows_to(std::vector<double>& values) const {
  for (std::size_t site = 0; site < sites(); ++site) {
    for (const std::vector<float>& column : columns_) values.push_back(column[site]);
  }
}

std::vector<std::size_t> FieldValues::shape() const {
  return slots() == 1 ? std::vector{sites()} : std::vector{sites(), slots()};
}

void FieldValues::append_columns_to(std::vector<Column<float>>& columns) const {
  for (const std::vector<float>& column : columns_) columns.push_back({column.data(), sites() == 1});
}

}  // namespace trundle::lang
