// The rows that the results' tables get at one time, with no need of files.
#pragma once

#include "systems/loads.hpp"

namespace trundle {

/// Those of a table that has a row for each named thing.
struct NamedRows {
  std::string table;                 ///< As "surfaces", for surfaces.csv.
  std::vector<std::string> columns;  ///< Those after `t` and `name`.
  std::vector<std::string> names;
  std::vector<double> values;  ///< Row by row.

  [[nodiscard]] std::span<const double> row(std::size_t k) const {
    return std::span(values).subspan(k * columns.size(), columns.size());
  }
  /// The table's first row.
  [[nodiscard]] std::string header() const;
  /// `parts` are lists of numbers.
  template <class... Parts>
  void add(const std::string& name, const Parts&... parts) {
    names.push_back(name);
    (values.insert(values.end(), parts.begin(), parts.end()), ...);
  }
};

NamedRows body_rows(const RunView& run);
NamedRows joint_rows(const RunView& run);
/// The means run from `mark`, which then moves on to the present. From a new mark they are the present loads.
NamedRows surface_rows(const RunView& run, LoadMark& mark);
/// Of the surfaces whose motion is not steady.
NamedRows pose_rows(const RunView& run);
/// With columns for each material that the scene names if it names several, and `by_material`.
NamedRows outlet_rows(const RunView& run, bool by_material = true);
NamedRows probe_rows(const RunView& run);

/// All of those. The tables and their columns depend on the model alone.
std::vector<NamedRows> named_rows(const RunView& run, LoadMark& mark);

}  // namespace trundle
