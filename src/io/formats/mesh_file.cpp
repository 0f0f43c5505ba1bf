#include "io/formats/mesh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/location.hpp"
#include "io/formats/cells.hpp"
#include "io/formats/line_reader.hpp"
#include "io/formats/model_file.hpp"
#include "io/formats/obj_file.hpp"

namespace trundle {
namespace {

using Triangle = std::array<Vec3, 3>;

constexpr std::size_t kMostTriangles = 50'000'000;

// Binary STL: 80 bytes of any text and a count; then for each triangle a normal, three corners and two spare
// bytes.
constexpr std::size_t kCountOffset = 80;
constexpr std::size_t kHeadBytes = 84;
constexpr std::size_t kTriangleBytes = 50;
static_assert(std::endian::native == std::endian::little, "binary STL is read by copying its bytes");

template <class T>
T value_at(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Many binary files start with "solid" like a text file. But text has no zero bytes, which the count of all
// but the largest meshes has; and UTF-16 text, which does, starts with a byte-order mark.
bool is_binary(InputFile& file) {
  std::array<char, kHeadBytes> head{};
  if (file.read(head) < head.size()) return false;
  const std::uint64_t count = value_at<std::uint32_t>(&head[kCountOffset]);
  if (file.size() == kHeadBytes + count * kTriangleBytes) return true;
  const std::string_view start(head.data(), head.size());
  return !starts_with_byte_order_mark(start) && !start.starts_with("\x1F\x8B") && head.back() == 0;
}

std::size_t read_binary_count(InputFile& file) {
  std::array<char, sizeof(std::uint32_t)> bytes{};
  file.seek(kCountOffset);
  file.read(bytes);
  const std::size_t count = value_at<std::uint32_t>(bytes.data());
  const std::uint64_t room = (file.size() - kHeadBytes) / kTriangleBytes;
  if (count != room) {
    refuse({file.name()}, fmt::format("as binary STL, the file promises {} triangles but has the size of {}; "
                                      "{} If it is text, save it as UTF-8",
                                      count, room, count > room ? "is it cut off?" : "is it damaged?"));
  }
  if (count > kMostTriangles) {
    refuse({file.name()}, fmt::format("{} triangles are more than the limit of {}", count, kMostTriangles));
  }
  return count;
}

std::vector<Triangle> read_binary_stl(InputFile& file) {
  std::vector<Triangle> triangles(read_binary_count(file));
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    std::array<char, kTriangleBytes> record{};
    if (file.read(record) < record.size())
      refuse({file.name()}, "the file became shorter while it was being read");
    const auto vectors = value_at<std::array<std::array<float, 3>, 4>>(record.data());
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const auto [x, y, z] = vectors[1 + corner];
      triangles[i][corner] = {x, y, z};
    }
    if (!std::ranges::all_of(triangles[i], is_finite)) {
      refuse({file.name()}, fmt::format("triangle {} has a corner that is not finite", i + 1));
    }
  }
  return triangles;
}

/// Reads text STL word by word, since writers differ in where they break lines.
class TextStlReader {
 public:
  explicit TextStlReader(const std::filesystem::path& path) : lines_(path) {}

  std::vector<Triangle> read() && {
    for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
      if (lower_case(word) != "solid") {
        lines_.refuse(
            fmt::format("expected 'solid' but found {}; a mesh must be an STL file, or be named .obj, .dae, "
                        ".gltf, .glb or .ply",
                        quoted_text(word)));
      }
      skip_name();
      read_solid();
      skip_name();
    }
    return std::move(triangles_);
  }

 private:
  // Empty at the end of the file.
  std::string_view next_word() {
    while (next_ == words_.size()) {
      if (!lines_.next()) return {};
      split_words(lines_.text(), words_);
      next_ = 0;
    }
    return words_[next_++];
  }

  std::string_view needed_word() {
    const std::string_view word = next_word();
    if (word.empty()) lines_.refuse("the file ends before 'endsolid'; is it cut off?");
    return word;
  }

  void expect(std::string_view keyword) {
    if (const std::string_view word = needed_word(); word != keyword && lower_case(word) != keyword) {
      lines_.refuse(fmt::format("expected '{}' but found {}", keyword, quoted_text(word)));
    }
  }

  // A name is the rest of its line, unless the whole solid stands on that line.
  void skip_name() {
    const auto starts_facet = [this] {
      return next_ + 1 < words_.size() && lower_case(words_[next_]) == "facet" &&
             lower_case(words_[next_ + 1]) == "normal";
    };
    while (next_ < words_.size() && !starts_facet()) ++next_;
  }

  void read_solid() {
    for (std::string word = lower_case(needed_word()); word != "endsolid"; word = lower_case(needed_word())) {
      if (word != "facet")
        lines_.refuse(fmt::format("expected 'facet' or 'endsolid' but found {}", quoted_text(word)));
      if (triangles_.size() == kMostTriangles) {
        lines_.refuse(fmt::format("the file has more than the limit of {} triangles", kMostTriangles));
      }
      triangles_.push_back(read_facet());
    }
  }

  Triangle read_facet() {
    // The normal follows from the corners, and writers put anything there for a triangle without area.
    expect("normal");
    for (int axis = 0; axis < 3; ++axis) needed_word();
    expect("outer");
    expect("loop");
    Triangle triangle{};
    for (Vec3& corner : triangle) {
      expect("vertex");
      corner = {read_coordinate(), read_coordinate(), read_coordinate()};
    }
    expect("endloop");
    expect("endfacet");
    return triangle;
  }

  double read_coordinate() {
    const std::string_view word = needed_word();
    std::optional<double> value = parse_number(word);
    // Programs write decimal commas under some locales; none groups thousands in STL.
    if (const std::size_t comma = word.find(','); !value && comma != std::string_view::npos) {
      value = parse_number(std::string(word).replace(comma, 1, "."));
    }
    if (!value || !std::isfinite(*value)) {
      lines_.refuse(fmt::format("a vertex needs three finite numbers, but has {}", quoted_text(word)));
    }
    return *value;
  }

  LineReader lines_;
  Cells words_;
  std::size_t next_ = 0;
  std::vector<Triangle> triangles_;
};

}  // namespace

bool mesh_file_has_unit(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  return ending == ".dae" || ending == ".gltf" || ending == ".glb";
}

std::vector<Triangle> read_mesh_file(const std::filesystem::path& path, const std::string& submesh,
                                     std::vector<std::filesystem::path>* companions) {
  InputFile file(path);
  const std::string ending = lower_case(path.extension().string());
  std::vector<Triangle> triangles;
  if (ending == ".obj") {
    triangles = read_obj_file(path, kMostTriangles, submesh);
  } else if (!mesh_file_has_unit(path) && !submesh.empty()) {
    refuse({file.name()}, "only OBJ, COLLADA and glTF files have submeshes");
  } else if (mesh_file_has_unit(path) || ending == ".ply") {
    triangles = read_model_file(path, kMostTriangles, submesh, companions);
  } else {
    triangles = is_binary(file) ? read_binary_stl(file) : TextStlReader(path).read();
  }
  if (triangles.empty()) refuse({file.name()}, "the file has no triangles");
  return triangles;
}

}  // namespace trundle
