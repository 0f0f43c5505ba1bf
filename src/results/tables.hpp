#pragma once

#include <chrono>

#include "formats/csv_writer.hpp"
#include "results/bookmark.hpp"
#include "solvers/solver.hpp"

namespace trundle {

/// The CSV files that grow during a run.
class Tables {
 public:
  /// Adds to the files that are there, and enters them in the bookmark, which must outlive this.
  Tables(const Model& model, const std::filesystem::path& folder, Bookmark& bookmark);

  void add_rows(const Solver& solver);
  void add_impacts(std::span<const Impact> impacts);
  void flush();

 private:
  const Model& model_;
  Bookmark& bookmark_;
  CsvWriter bodies_, totals_, loads_, surfaces_, outlets_, impacts_, impact_curves_, walkers_;
  std::chrono::steady_clock::time_point flushed_;
};

/// final.csv.
void write_final_spheres(const std::filesystem::path& folder, const Model& model, const Solver& solver);

}  // namespace trundle
