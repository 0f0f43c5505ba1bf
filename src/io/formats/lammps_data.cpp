#include "io/formats/lammps_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/location.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {
namespace {

constexpr std::size_t kAtomCells = 7;
constexpr std::size_t kImageFlags = 3;
constexpr std::size_t kVelocityCells = 7;

Columns atom_columns(double length_unit, bool has_image_flags) {
  Columns columns{{"id", SphereField::kId},
                  {"type", SphereField::kType},
                  {"diameter", SphereField::kDiameter, length_unit},
                  {"density", SphereField::kDensity},
                  {"x", SphereField::kX, length_unit},
                  {"y", SphereField::kY, length_unit},
                  {"z", SphereField::kZ, length_unit}};
  // The flags count a sphere's trips through the periodic cell; its place in the cell is all that matters
  // here.
  if (has_image_flags) columns.insert(columns.end(), {{"ix"}, {"iy"}, {"iz"}});
  return columns;
}

/// Finds spheres by their ids.
class IdIndex {
 public:
  explicit IdIndex(const std::vector<std::uint64_t>& ids) : ids_(ids) {}

  /// Velocities mostly come in the atoms' order, so `guess` is tried before an index is built.
  std::optional<std::size_t> find(std::uint64_t id, std::size_t guess) {
    if (guess < ids_.size() && ids_[guess] == id) return guess;
    if (order_.empty()) order_ = order_by_id(ids_);
    const auto found =
        std::ranges::lower_bound(order_, id, {}, [this](std::uint32_t place) { return ids_[place]; });
    if (found == order_.end() || ids_[*found] != id) return std::nullopt;
    return *found;
  }

 private:
  const std::vector<std::uint64_t>& ids_;
  std::vector<std::uint32_t> order_;
};

class DataReader {
 public:
  DataReader(LineReader& lines, double length_unit, Portion portion)
      : lines_(lines), length_unit_(length_unit), portion_(portion) {}

  SphereFile read() && {
    read_title();
    while (advance() && !at_section()) read_header_line();
    while (!words_.empty()) read_section();
    if (!count_) lines_.refuse_at(0, "the header lacks the number of spheres, a line such as '1000 atoms'");
    if (spheres_.count != *count_) lines_.refuse("the file ends without an Atoms section; is it cut off?");
    return std::move(spheres_);
  }

 private:
  // Moves to the next line that has words. At the end of the file there are none.
  bool advance() {
    words_.clear();
    while (words_.empty() && lines_.next()) split_words(lines_.text(), words_);
    return !words_.empty();
  }

  bool at_section() const { return words_[0][0] >= 'A' && words_[0][0] <= 'Z' && !parse_number(words_[0]); }

  void read_title() {
    lines_.next();
    split_words(lines_.text(), words_);
    if (words_.size() == 2 && words_[1] == "atoms") read_header_line();  // The title has been left out.
    const auto units = std::ranges::find(words_, "units");
    if (words_.end() - units >= 3 && units[1] == "=") check_lammps_units(units[2], lines_);
  }

  void read_header_line() {
    if (words_.size() != 2) return;
    constexpr std::array<std::string_view, 5> kNotSpheres{"bonds", "ellipsoids", "lines", "triangles",
                                                          "bodies"};
    if (words_[0] != "0" && std::ranges::count(kNotSpheres, words_[1]) > 0) {
      lines_.refuse(fmt::format("the file has {}, but only free spheres can be read", words_[1]));
    }
    if (words_[1] != "atoms") return;
    count_ = parse_whole_number(words_[0]);
    if (!count_) lines_.refuse(fmt::format("{} is not a number of atoms", quoted_text(words_[0])));
    check_sphere_count(lines_, *count_, kAtomCells);
  }

  // Ends at the title of the next section, or at the end of the file.
  void read_section() {
    if (!count_) lines_.refuse("the number of spheres, a line such as '1000 atoms', must come before this");
    if (words_[0] == "Atoms" && spheres_.count == 0) {
      read_atoms();
    } else if (words_[0] == "Velocities" && spheres_.count == *count_ && spheres_.velocity.empty()) {
      read_velocities();
    } else if (words_[0] == "Masses" || words_.back() == "Coeffs" || words_.back() == "Labels") {
      while (advance() && !at_section()) continue;
      return;
    } else {
      lines_.refuse(
          fmt::format("did not expect {}; a file has one Atoms section, then perhaps one of Velocities",
                      quoted_text(trimmed(lines_.text()))));
    }
    if (advance() && !at_section()) {
      lines_.refuse(
          fmt::format("the section has more rows than the {} atoms that the header promises", *count_));
    }
  }

  void advance_to_row(std::string_view section, std::size_t done) {
    if (advance() && !at_section()) return;
    lines_.refuse(
        fmt::format("the {} section ends after {} of {} rows; is the file cut off?", section, done, *count_));
  }

  void check_atom_style() const {
    const std::size_t comment = lines_.text().find('#');
    if (comment == std::string_view::npos) return;
    constexpr std::array<std::string_view, 11> kOtherStyles{"angle",      "atomic", "body",     "bond",
                                                            "bpm/sphere", "charge", "dipole",   "ellipsoid",
                                                            "full",       "hybrid", "molecular"};
    const std::string_view style = trimmed(lines_.text().substr(comment + 1));
    if (std::ranges::count(kOtherStyles, style) > 0) {
      lines_.refuse(fmt::format("the atom_style is {}, but only sphere and granular can be read", style));
    }
  }

  void read_atoms() {
    check_atom_style();
    if (*count_ == 0) return;
    advance_to_row("Atoms", 0);
    SphereRows rows(lines_, atom_columns(length_unit_, words_.size() == kAtomCells + kImageFlags), *count_,
                    portion_);
    rows.add(words_);
    for (std::size_t done = 1; done < *count_; ++done) {
      advance_to_row("Atoms", done);
      rows.add(words_);
    }
    spheres_ = std::move(rows).finish();
    if (const auto point = std::ranges::find(spheres_.radius, 0); point != spheres_.radius.end()) {
      lines_.refuse_at(
          spheres_.line[point - spheres_.radius.begin()],
          "the diameter is 0, which in a data file turns the density into a mass; give a diameter");
    }
  }

  void read_velocities() {
    IdIndex index(spheres_.id);
    std::vector<bool> is_given(spheres_.id.size());
    spheres_.velocity.resize(is_given.size());
    spheres_.spin.resize(is_given.size());
    for (std::size_t done = 0, kept = 0; done < *count_; ++done) {
      advance_to_row("Velocities", done);
      if (words_.size() != kVelocityCells) {
        lines_.refuse(fmt::format("expected {} values ('id vx vy vz wx wy wz'), but the row has {}",
                                  kVelocityCells, words_.size()));
      }
      const auto id = parse_whole_number(words_[0]);
      if (id && !portion_.has(*id)) continue;
      const auto place = id ? index.find(*id, kept++) : std::nullopt;
      if (!place) lines_.refuse(fmt::format("no atom has the id {}", quoted_text(words_[0])));
      if (is_given[*place]) lines_.refuse(fmt::format("atom {} already has a velocity", *id));
      is_given[*place] = true;
      spheres_.velocity[*place] = vector_at(1, length_unit_);
      spheres_.spin[*place] = vector_at(4, 1);
    }
  }

  Vec3 vector_at(std::size_t first, double scale) const {
    Vec3 vector{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto value = parse_number(words_[first + axis]);
      if (!value || !std::isfinite(scale * *value)) {
        lines_.refuse(fmt::format("{} is not a finite number", quoted_text(words_[first + axis])));
      }
      vector[axis] = scale * *value;
    }
    return vector;
  }

  LineReader& lines_;
  double length_unit_;
  Portion portion_;
  Cells words_;
  std::optional<std::uint64_t> count_;
  SphereFile spheres_;
};

}  // namespace

bool marks_lammps_data(std::string_view line) {
  Cells words;
  split_words(line, words);
  if (words.size() == 1) return words[0] == "Atoms";
  return (words.size() == 3 && words[1] == "atom" && words[2] == "types") ||
         (words.size() == 4 && words[2] == "xlo" && words[3] == "xhi");
}

SphereFile read_lammps_data(LineReader& lines, double length_unit, Portion portion) {
  return DataReader(lines, length_unit, portion).read();
}

void check_lammps_units(std::string_view style, const LineReader& lines) {
  if (style == "si" || style == "lj") return;
  lines.refuse(
      fmt::format("the file is in the LAMMPS units {}, whose masses and times would be misread; write it "
                  "with 'units si'",
                  quoted_text(style)));
}

}  // namespace trundle
