#pragma once

#include <map>

#include "collision/bounds.hpp"
#include "io/formats/vtk_writer.hpp"
#include "systems/loads.hpp"

namespace trundle {

/// How much of a growing file is part of the run.
struct FileMark {
  std::uint64_t length = 0;
  std::uint64_t checksum = 0;  ///< Of the last few thousand bytes of that.
};

/// How far the results have come. With the solver's state, it is all that a run needs to go on.
struct Bookmark {
  double seconds = 0;                      ///< On the clock, over all sittings.
  double time = 0;                         ///< Simulated.
  double last_row = -1, last_frame = -1;   ///< Their times; -1 before the first.
  std::map<std::string, FileMark> tables;  ///< By file name.
  std::uint64_t impacts = 0;
  LoadMark loads_at_row, loads_at_frame;  ///< The means run from these.

  std::uint64_t frames = 0;
  std::vector<PvdEntry> frame_files;
  Bounds seen;  ///< All spheres in frames so far: planes are drawn this large.
};

}  // namespace trundle
