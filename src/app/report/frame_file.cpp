#include "app/report/frame_file.hpp"

#include <pugixml.hpp>

#include "core/location.hpp"

namespace trundle::report {
namespace {

constexpr std::size_t kLongestHeader = 4096;
constexpr std::size_t kIdsAtOnce = 8192;
// Reading this many spheres' values to get at a few costs no more than a second call of the system.
constexpr std::size_t kWindow = 512;

[[noreturn]] void refuse_frame(const std::string& file) {
  refuse({file}, "is not a whole frame of Trundle's results");
}

}  // namespace

std::vector<FrameEntry> list_frames(const std::filesystem::path& folder, std::string_view part) {
  const std::filesystem::path path = folder / "frames.pvd";
  if (!std::filesystem::exists(path)) return {};
  pugi::xml_document collection;
  if (const pugi::xml_parse_result result = collection.load_file(path.c_str()); !result)
    refuse({path.string()}, std::string("cannot be read: ") + result.description());
  std::vector<FrameEntry> frames;
  for (const pugi::xml_node& entry : collection.child("VTKFile").child("Collection").children("DataSet")) {
    if (std::string_view(entry.attribute("name").value()) != part) continue;
    // Only the name counts, so that a collection cannot lead out of its folder.
    const std::filesystem::path name = std::filesystem::path(entry.attribute("file").value()).filename();
    // Removing frames is how people make room on a full disk.
    if (!std::filesystem::exists(folder / "frames" / name)) continue;
    frames.push_back({entry.attribute("timestep").as_double(), folder / "frames" / name});
  }
  return frames;
}

FrameFile::FrameFile(const std::filesystem::path& path) : file_(path) {
  std::string text(kLongestHeader, '\0');
  text.resize(file_.read(text));
  const std::size_t header_end = text.find("<AppendedData"), mark = text.find('_', header_end);
  pugi::xml_document header;
  if (mark == std::string::npos || !header.load_string((text.substr(0, header_end) + "</VTKFile>").c_str()))
    refuse_frame(file_.name());
  const pugi::xml_node piece = header.child("VTKFile").child("PolyData").child("Piece");
  size_ = piece.attribute("NumberOfPoints").as_ullong();
  if (size_ > file_.size()) refuse_frame(file_.name());
  for (const char* section : {"PointData", "CellData", "Points"}) {
    for (const pugi::xml_node& array : piece.child(section).children("DataArray")) {
      // Each array starts with its length.
      starts_[array.attribute("Name").value()] =
          mark + 1 + array.attribute("offset").as_ullong() + sizeof(std::uint64_t);
    }
  }
}

template <class T>
void FrameFile::read_values(const std::string& array, std::size_t first, std::size_t count,
                            std::vector<T>& values) {
  if (!starts_.contains(array)) refuse_frame(file_.name());
  values.resize(count);
  file_.seek(starts_.at(array) + first * sizeof(T));
  const std::span<char> bytes(reinterpret_cast<char*>(values.data()), count * sizeof(T));
  if (file_.read(bytes) != bytes.size()) refuse_frame(file_.name());
}

template <class T, class Take>
void FrameFile::gather(const std::string& array, const std::vector<std::size_t>& indices, const Take& take) {
  std::vector<T> values;
  for (std::size_t begin = 0, end = 0; begin < indices.size(); begin = end) {
    const std::size_t first = indices[begin];
    while (end < indices.size() && indices[end] < first + kWindow) ++end;
    read_values(array, first, indices[end - 1] - first + 1, values);
    for (std::size_t k = begin; k < end; ++k) take(k, values[indices[k] - first]);
  }
}

std::vector<Grain> FrameFile::read(const std::function<bool(std::uint64_t)>& is_wanted) {
  std::vector<Grain> grains;
  std::vector<std::size_t> indices;
  std::vector<std::uint64_t> ids;
  for (std::size_t first = 0; first < size_; first += kIdsAtOnce) {
    read_values("id", first, std::min(kIdsAtOnce, size_ - first), ids);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!is_wanted(ids[i])) continue;
      indices.push_back(first + i);
      grains.push_back({.id = ids[i]});
    }
  }
  gather<double>("radius", indices,
                 [&](std::size_t k, double value) { grains[k].radius = static_cast<float>(value); });
  gather<Vec3>("velocity", indices, [&](std::size_t k, const Vec3& value) {
    grains[k].speed = static_cast<float>(length(value));
  });
  gather<Vec3>("spin", indices, [&](std::size_t k, const Vec3& value) { grains[k].spin = value; });
  gather<std::int64_t>("material", indices, [&](std::size_t k, std::int64_t value) {
    grains[k].material = static_cast<std::uint8_t>(value);
  });
  gather<Vec3>("position", indices, [&](std::size_t k, const Vec3& value) { grains[k].position = value; });
  return grains;
}

std::vector<std::size_t> FrameFile::surfaces_of_triangles() {
  std::vector<std::size_t> of_corners, surfaces(size_ / 3);
  read_values("surface", 0, size_, of_corners);
  for (std::size_t k = 0; k < surfaces.size(); ++k) surfaces[k] = of_corners[3 * k] - 1;
  return surfaces;
}

std::vector<double> FrameFile::values_of_triangles(const std::string& array) {
  std::vector<double> values;
  read_values(array, 0, size_ / 3, values);
  return values;
}

}  // namespace trundle::report
