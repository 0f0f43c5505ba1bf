#pragma once

#include <chrono>

#include "app/results/bookmark.hpp"
#include "app/results/rows.hpp"
#include "io/formats/csv_writer.hpp"
#include "solvers/run.hpp"

namespace trundle {

// The live viewer makes these tables too.
inline constexpr const char* kBodyColumns = "t,name,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz,fx,fy,fz";
inline constexpr const char* kWalkerColumns = "t,name,heading,turn_rate,speed,forward_force,side_force";
inline constexpr const char* kTotalColumns = "t,spheres,contacts,kinetic,potential,elastic,dissipated,work";
inline constexpr const char* kCurveColumns = "impact,t,depth,force";

/// The CSV files that grow during a run.
class Tables {
 public:
  /// Adds to the files that are there, and enters them in the bookmark, which must outlive this.
  Tables(const RunView& run, const std::filesystem::path& folder, Bookmark& bookmark);

  void add_rows(const RunView& run);
  void add_impacts(std::span<const Impact> impacts);
  void flush();

 private:
  struct NamedTable {
    CsvWriter file;
    std::size_t columns;  // After the name. A file that an earlier release began has fewer.
  };

  Bookmark& bookmark_;
  std::vector<NamedTable> named_;  // As `named_rows` gives them.
  CsvWriter totals_, loads_, impacts_, impact_curves_, walkers_;
  std::chrono::steady_clock::time_point flushed_;
};

/// final.csv.
void write_final_spheres(const std::filesystem::path& folder, const Model& model, const RunView& run);

}  // namespace trundle
