#include "io/formats/vtk_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "io/formats/output_file.hpp"

namespace trundle {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(Vec3) == 3 * sizeof(double),
              "values are written by copying their bytes");

template <class T>
std::string_view bytes_of(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;  // XML cannot hold most control characters.
    }
  }
  return escaped;
}

std::string file_start(std::string_view type) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"{}\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n",
      type);
}

}  // namespace

template <class T>
VtpWriter::Array VtpWriter::make_array(std::string name, const char* type, int components, std::size_t count,
                                       ValueAt<T> value) {
  auto write_values = [count, value = std::move(value)](AtomicOutputFile& file) {
    std::array<T, 1024> block;
    for (std::size_t first = 0; first < count; first += block.size()) {
      const std::size_t size = std::min(block.size(), count - first);
      for (std::size_t i = 0; i < size; ++i) block[i] = value(first + i);
      file.write(bytes_of(block.data(), size));
    }
  };
  return {std::move(name), type, components, count * sizeof(T), std::move(write_values)};
}

VtpWriter::Array VtpWriter::make_sequence(std::string name, std::size_t count, std::size_t first,
                                          std::size_t stride) {
  const auto term = [first, stride](std::size_t i) { return first + i * stride; };
  if (term(count) <= INT32_MAX) return make_array<std::int32_t>(std::move(name), "Int32", 1, count, term);
  return make_array<std::int64_t>(std::move(name), "Int64", 1, count, term);
}

VtpWriter::VtpWriter(std::size_t points, ValueAt<Vec3> position)
    : point_count_(points),
      cell_count_(points),
      cell_kind_("Verts"),
      positions_(make_array("position", "Float64", 3, points, std::move(position))),
      cells_{make_sequence("connectivity", points, 0, 1), make_sequence("offsets", points, 1, 1)} {}

VtpWriter::VtpWriter(std::size_t points, ValueAt<Vec3> position, std::size_t triangles,
                     ValueAt<Corners> corners)
    : point_count_(points),
      cell_count_(triangles),
      cell_kind_("Polys"),
      positions_(make_array("position", "Float64", 3, points, std::move(position))),
      cells_{make_array("connectivity", "UInt32", 1, triangles, std::move(corners)),
             make_sequence("offsets", triangles, 3, 3)} {}

VtpWriter VtpWriter::lines(std::size_t count, ValueAt<Vec3> position) {
  VtpWriter writer(2 * count, std::move(position));
  writer.cell_count_ = count;
  writer.cell_kind_ = "Lines";
  writer.cells_.back() = make_sequence("offsets", count, 2, 2);
  return writer;
}

VtpWriter& VtpWriter::scalars(std::string name, ValueAt<double> value) {
  point_data_.push_back(make_array(std::move(name), "Float64", 1, point_count_, std::move(value)));
  return *this;
}

VtpWriter& VtpWriter::vectors(std::string name, ValueAt<Vec3> value) {
  point_data_.push_back(make_array(std::move(name), "Float64", 3, point_count_, std::move(value)));
  return *this;
}

VtpWriter& VtpWriter::integers(std::string name, ValueAt<std::int64_t> value) {
  point_data_.push_back(make_array(std::move(name), "Int64", 1, point_count_, std::move(value)));
  return *this;
}

VtpWriter& VtpWriter::cell_scalars(std::string name, ValueAt<double> value) {
  cell_data_.push_back(make_array(std::move(name), "Float64", 1, cell_count_, std::move(value)));
  return *this;
}

void VtpWriter::write(const std::filesystem::path& path) const {
  AtomicOutputFile file(path);
  std::vector<const Array*> appended;
  std::uint64_t offset = 0;
  const auto declare = [&](std::string_view element, std::span<const Array> arrays) {
    file.write(fmt::format("<{}>\n", element));
    for (const Array& array : arrays) {
      file.write(fmt::format(
          R"(  <DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
          "\n",
          xml_escaped(array.name), array.type, array.components, offset));
      offset += sizeof array.bytes + array.bytes;
      appended.push_back(&array);
    }
    file.write(fmt::format("</{}>\n", element));
  };

  file.write(file_start("PolyData"));
  file.write(fmt::format("<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOf{}=\"{}\">\n", point_count_,
                         cell_kind_, cell_count_));
  declare("PointData", point_data_);
  if (!cell_data_.empty()) declare("CellData", cell_data_);
  declare("Points", {&positions_, 1});
  declare(cell_kind_, cells_);
  file.write("</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
  for (const Array* array : appended) {
    file.write(bytes_of(&array->bytes, 1));
    array->write_values(file);
  }
  file.write("\n</AppendedData>\n</VTKFile>\n");
  file.commit();
}

void write_pvd(const std::filesystem::path& path, std::span<const PvdEntry> entries) {
  AtomicOutputFile file(path);
  file.write(file_start("Collection") + "<Collection>\n");
  for (const PvdEntry& entry : entries) {
    file.write(fmt::format("  <DataSet timestep=\"{}\" part=\"{}\" name=\"{}\" file=\"{}\"/>\n", entry.time,
                           entry.part, xml_escaped(entry.name), xml_escaped(entry.file)));
  }
  file.write("</Collection>\n</VTKFile>\n");
  file.commit();
}

}  // namespace trundle
