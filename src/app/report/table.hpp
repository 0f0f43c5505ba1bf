#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>

#include "app/page/data.hpp"

namespace trundle::report {

/// Rows on their way to the page. A text stands as its index among the table's texts.
class Table {
 public:
  /// With the names of the columns between commas.
  explicit Table(std::string_view header);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return values_.size() / columns_.size(); }

  Table& number(double value);
  Table& numbers(std::span<const double> values);
  Table& text(const std::string& value);

  /// Drops the rows for which `is_kept`, called for each in turn, is false.
  void filter(const std::function<bool(std::span<const double>)>& is_kept);

  /// Columns in base64: in single precision if the table is large, but for its times.
  [[nodiscard]] page::Json json() const;

 private:
  std::vector<std::string> columns_;
  std::map<std::string, std::size_t> texts_;
  std::vector<double> values_;
};

struct TableExtract {
  Table table;
  std::size_t stride = 1;  ///< One time in so many is kept, and the last.
  bool is_cut = false;     ///< Rows at the end are left out.
};

/// Says which values of the column `name` to keep.
using NameFilter = std::function<bool(const std::string&)>;

/// Reads a CSV file of the results into about `most_values` numbers. A table whose first column is `t` is
/// thinned to fit, and any other is cut short. Throws InputError.
TableExtract read_table(const std::filesystem::path& path, std::size_t most_values,
                        const NameFilter& is_wanted);

}  // namespace trundle::report
