#include "io/formats/obj_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/location.hpp"
#include "core/suggest.hpp"
#include "io/formats/cells.hpp"
#include "io/formats/line_reader.hpp"

namespace trundle {
namespace {

using Triangle = std::array<Vec3, 3>;

// Cutting a face up takes time that grows with the cube of this, at worst.
constexpr std::size_t kMostCorners = 1000;
constexpr std::array<std::string_view, 11> kIgnored{"vn", "vt",     "vp",     "s",   "l",     "p",
                                                    "mg", "mtllib", "usemtl", "lod", "usemap"};

bool turns_left(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& normal) {
  return dot(cross(b - a, c - b), normal) >= 0;
}

// An ear is a corner that can be cut off: it is convex, and its triangle holds no other corner.
bool is_ear(const Triangle& ear, const std::vector<Vec3>& corners, const Vec3& normal) {
  const auto is_inside = [&](const Vec3& point) {
    return std::ranges::count(ear, point) == 0 && turns_left(ear[0], ear[1], point, normal) &&
           turns_left(ear[1], ear[2], point, normal) && turns_left(ear[2], ear[0], point, normal);
  };
  return turns_left(ear[0], ear[1], ear[2], normal) && std::ranges::none_of(corners, is_inside);
}

// A fan of triangles would cover the notches of a face that is not convex. False if the face crosses itself.
bool cut_into_triangles(std::vector<Vec3>& corners, std::vector<Triangle>& triangles) {
  Vec3 normal{};
  bool has_area = false;
  for (std::size_t k = 2; k < corners.size(); ++k) {
    const Vec3 part = cross(corners[k - 1] - corners[0], corners[k] - corners[0]);
    normal += part;
    has_area |= part != Vec3{};
  }
  // The halves of a bow tie cancel.
  if (normal == Vec3{} && corners.size() > 3) return !has_area;
  for (std::size_t k = 0, tries = 0; corners.size() > 3; k %= corners.size()) {
    const std::size_t tip = (k + 1) % corners.size();
    const Triangle ear{corners[k], corners[tip], corners[(k + 2) % corners.size()]};
    if (is_ear(ear, corners, normal)) {
      triangles.push_back(ear);
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
      tries = 0;
    } else if (++tries > corners.size()) {
      return false;
    }
    ++k;
  }
  triangles.push_back({corners[0], corners[1], corners[2]});
  return true;
}

class ObjReader {
 public:
  ObjReader(const std::filesystem::path& path, std::size_t most, std::string submesh)
      : lines_(path), most_(most), submesh_(std::move(submesh)) {}

  std::vector<Triangle> read() && {
    while (next_statement()) {
      if (words_.empty() || std::ranges::count(kIgnored, words_[0]) > 0) continue;
      if (words_[0] == "v") {
        read_vertex();
      } else if (words_[0] == "f") {
        if (submesh_.empty() || in_object_ || in_group_) read_face();
      } else if (words_[0] == "o" || words_[0] == "g") {
        read_names();
      } else {
        lines_.refuse(fmt::format("{} is not understood; an OBJ mesh must be of vertices and flat faces",
                                  quoted_text(words_[0])));
      }
      if (vertices_.size() > most_ || triangles_.size() > most_)
        lines_.refuse(fmt::format("the file has more than the limit of {} vertices or triangles", most_));
    }
    if (!submesh_.empty() && !names_.contains(submesh_)) {
      lines_.refuse(fmt::format(
          "there is no submesh {}; {}", quoted_text(submesh_),
          names_.empty() ? "the file names none" : suggestion(submesh_, {names_.begin(), names_.end()})));
    }
    return std::move(triangles_);
  }

 private:
  // A backslash continues a line.
  bool next_statement() {
    if (!lines_.next()) return false;
    statement_ = lines_.text();
    while (statement_.ends_with('\\') && statement_.find('#') == std::string::npos && lines_.next()) {
      statement_.back() = ' ';
      statement_ += lines_.text();
      if (statement_.size() > LineReader::kLongestLine) lines_.refuse("this line is continued for too long");
    }
    split_words(statement_, words_);
    return true;
  }

  // A line may list several groups, and writers also put spaces in one name.
  void read_names() {
    if (submesh_.empty()) return;
    std::string whole;
    for (const std::string_view word : std::span(words_).subspan(1))
      whole.append(whole.empty() ? "" : " ").append(word);
    const bool is_wanted =
        whole == submesh_ || (words_[0] == "g" && std::count(words_.begin() + 1, words_.end(), submesh_) > 0);
    in_group_ = is_wanted;
    if (words_[0] == "o") in_object_ = is_wanted;
    names_.insert(is_wanted ? submesh_ : whole);
  }

  // A weight or a colour may follow the coordinates.
  void read_vertex() {
    if (words_.size() < 4) lines_.refuse("a vertex needs three finite numbers");
    Vec3& vertex = vertices_.emplace_back();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::string word(words_[axis + 1]);
      std::ranges::replace(word, ',', '.');
      const std::optional<double> value = parse_number(word);
      if (!value || !std::isfinite(*value))
        lines_.refuse(
            fmt::format("a vertex needs three finite numbers, but has {}", quoted_text(words_[axis + 1])));
      vertex[axis] = *value;
    }
  }

  // Vertices count from 1, or back from -1.
  const Vec3& vertex_of(std::string_view corner) const {
    const std::string_view digits = corner.substr(0, corner.find('/'));
    std::ptrdiff_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    const std::ptrdiff_t count = std::ssize(vertices_), index = number < 0 ? count + number : number - 1;
    if (error != std::errc{} || end != digits.end() || index < 0 || index >= count)
      lines_.refuse(fmt::format("{} is not one of the {} vertices so far", quoted_text(corner), count));
    return vertices_[static_cast<std::size_t>(index)];
  }

  void read_face() {
    if (words_.size() < 4 || words_.size() > kMostCorners + 1)
      lines_.refuse(fmt::format("a face needs 3 to {} corners, but has {}", kMostCorners, words_.size() - 1));
    corners_.clear();
    for (std::size_t k = 1; k < words_.size(); ++k) corners_.push_back(vertex_of(words_[k]));
    if (!cut_into_triangles(corners_, triangles_))
      lines_.refuse("this face crosses itself; export the mesh as triangles");
  }

  LineReader lines_;
  std::size_t most_;
  std::string submesh_, statement_;
  std::set<std::string> names_;
  bool in_object_ = false, in_group_ = false;
  Cells words_;
  std::vector<Vec3> vertices_, corners_;
  std::vector<Triangle> triangles_;
};

}  // namespace

std::vector<Triangle> read_obj_file(const std::filesystem::path& path, std::size_t most_triangles,
                                    const std::string& submesh) {
  return ObjReader(path, most_triangles, submesh).read();
}

}  // namespace trundle
