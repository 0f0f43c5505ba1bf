// Files for ParaView. Each appears whole or not at all; a failure to write one is a RunError.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/math/vec3.hpp"

namespace trundle {

class AtomicOutputFile;

/// Gives the value for an index. It is called during write(), for 0, 1, 2, .. in turn.
template <class T>
using ValueAt = std::function<T(std::size_t)>;

/// A binary .vtp file. Values go straight from their callbacks to the file, so a frame of any size takes no
/// memory.
class VtpWriter {
 public:
  using Corners = std::array<std::uint32_t, 3>;

  /// Points, each of them a vertex cell.
  VtpWriter(std::size_t points, ValueAt<Vec3> position);
  /// Triangles between points.
  VtpWriter(std::size_t points, ValueAt<Vec3> position, std::size_t triangles, ValueAt<Corners> corners);

  /// Lines, each from a point of even index to the next.
  static VtpWriter lines(std::size_t count, ValueAt<Vec3> position);

  /// These three add an array with one value for each point.
  VtpWriter& scalars(std::string name, ValueAt<double> value);
  VtpWriter& vectors(std::string name, ValueAt<Vec3> value);
  VtpWriter& integers(std::string name, ValueAt<std::int64_t> value);
  /// Adds an array with one value for each triangle.
  VtpWriter& cell_scalars(std::string name, ValueAt<double> value);

  void write(const std::filesystem::path& path) const;

 private:
  struct Array {
    std::string name;
    const char* type;
    int components;
    std::uint64_t bytes;
    std::function<void(AtomicOutputFile&)> write_values;
  };

  template <class T>
  static Array make_array(std::string name, const char* type, int components, std::size_t count,
                          ValueAt<T> value);
  /// The whole numbers `first`, `first + stride`, .., in the smallest type that holds them.
  static Array make_sequence(std::string name, std::size_t count, std::size_t first, std::size_t stride);

  std::size_t point_count_;
  std::size_t cell_count_;
  const char* cell_kind_;  ///< "Verts", "Lines" or "Polys".
  Array positions_;
  std::vector<Array> cells_;
  std::vector<Array> point_data_, cell_data_;
};

/// One .vtp file of a collection.
struct PvdEntry {
  double time = 0;
  int part = 0;      ///< Files of one time are shown together, each as its own part.
  std::string name;  ///< Of the part, in ParaView's list of blocks.
  std::string file;  ///< Relative to the .pvd file.
};

/// Writes a .pvd collection, which lets ParaView play the files in time.
void write_pvd(const std::filesystem::path& path, std::span<const PvdEntry> entries);

}  // namespace trundle
