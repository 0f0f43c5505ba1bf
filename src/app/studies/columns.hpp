// Columns of the tables of results, by name. Their rows come from the code that writes the files.
#pragma once

#include <map>
#include <optional>

#include "app/results/rows.hpp"
#include "core/units/quantity.hpp"

namespace trundle::studies {

/// One column of the rows that have one name.
struct NamedColumn {
  std::string table, name, column;
  std::optional<bool> slides;  ///< For a joint's, if that is known.

  /// Its SI unit, if the column's name settles it.
  [[nodiscard]] std::optional<Quantity> unit() const;
};

/// The tables that a scene has rows in.
class Catalogue {
 public:
  Catalogue() = default;
  explicit Catalogue(const RunView& run);

  /// "NAME.COLUMN", or "TABLE.NAME.COLUMN". Refuses at `where` what is not there.
  [[nodiscard]] NamedColumn find(const std::string& dotted, const Location& where) const;
  /// An empty name will do if only one has the column.
  [[nodiscard]] NamedColumn find(const std::string& name, const std::string& column,
                                 const Location& where) const;
  /// Every column once, without a name.
  [[nodiscard]] std::vector<NamedColumn> columns() const;

 private:
  [[nodiscard]] std::string only_name_with(const std::string& column, const Location& where) const;

  [[nodiscard]] std::optional<bool> slides(const std::string& joint) const;

  std::vector<NamedRows> tables_;
  std::map<std::string, bool> sliders_;  // Whether each joint is one.
};

/// Follows some columns through a run.
class LastValues {
 public:
  explicit LastValues(std::span<const NamedColumn> columns);

  /// Takes the rows of this moment. Means go back to the last look that `is_row` of the results.
  void look(const RunView& run, bool is_row);
  /// NaN until there has been a row.
  [[nodiscard]] double operator[](std::size_t column) const { return values_[column]; }

 private:
  std::span<const NamedColumn> columns_;
  std::multimap<std::string_view, std::size_t> by_name_;
  std::vector<double> values_;
  LoadMark mark_;
};

}  // namespace trundle::studies
