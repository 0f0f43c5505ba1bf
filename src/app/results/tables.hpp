#pragma once

#include <chrono>

#include "app/results/bookmark.hpp"
#include "io/formats/csv_writer.hpp"
#include "solvers/run.hpp"

namespace trundle {

// The live viewer makes these tables too.
inline constexpr const char* kBodyColumns = "t,name,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz,fx,fy,fz";
inline constexpr const char* kWalkerColumns = "t,name,heading,turn_rate,speed,forward_force,side_force";
inline constexpr const char* kTotalColumns = "t,spheres,contacts,kinetic,potential,elastic,dissipated,work";
inline constexpr const char* kSurfaceColumns = "t,name,fx,fy,fz,tx,ty,tz";
inline constexpr const char* kJointColumns = "t,name,position,speed,effort,fx,fy,fz,tx,ty,tz";
inline constexpr const char* kOutletColumns = "t,name,count,mass";
inline constexpr const char* kCurveColumns = "impact,t,depth,force";

/// The CSV files that grow during a run.
class Tables {
 public:
  /// Adds to the files that are there, and enters them in the bookmark, which must outlive this.
  Tables(const Model& model, const std::filesystem::path& folder, Bookmark& bookmark);

  void add_rows(const RunView& run);
  void add_impacts(std::span<const Impact> impacts);
  void flush();

 private:
  const Model& model_;
  Bookmark& bookmark_;
  CsvWriter bodies_, totals_, loads_, surfaces_, outlets_, impacts_, impact_curves_, walkers_, joints_;
  std::chrono::steady_clock::time_point flushed_;
};

/// final.csv.
void write_final_spheres(const std::filesystem::path& folder, const Model& model, const RunView& run);

}  // namespace trundle
