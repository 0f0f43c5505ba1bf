// Reading back the ParaView frames of a results folder. Every failure is an InputError.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "app/report/grains.hpp"
#include "io/formats/input_file.hpp"

namespace trundle::report {

struct FrameEntry {
  double time;
  std::filesystem::path file;
};

/// The files of one part that frames.pvd lists and that are there; none if there is no such file.
std::vector<FrameEntry> list_frames(const std::filesystem::path& folder, std::string_view part);

class FrameFile {
 public:
  explicit FrameFile(const std::filesystem::path& path);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The spheres whose ids are wanted. Only the ids of the others are read, and none is held.
  std::vector<Grain> read(const std::function<bool(std::uint64_t)>& is_wanted);

  /// Of a frame of triangles: the surface of each, counted from 0, and an array with a value for each.
  std::vector<std::size_t> surfaces_of_triangles();
  std::vector<double> values_of_triangles(const std::string& array);

 private:
  template <class T>
  void read_values(const std::string& array, std::size_t first, std::size_t count, std::vector<T>& values);
  template <class T, class Take>
  void gather(const std::string& array, const std::vector<std::size_t>& indices, const Take& take);

  InputFile file_;
  std::size_t size_ = 0;
  std::map<std::string, std::uint64_t> starts_;  // Where each array's values begin in the file.
};

}  // namespace trundle::report
