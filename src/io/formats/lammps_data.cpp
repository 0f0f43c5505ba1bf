#include "io/formats/lammps_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/location.hpp"
#include "io/formats/lammps_units.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {
namespace {

constexpr std::size_t kAtomCells = 7;
constexpr std::size_t kImageFlags = 3;
constexpr std::size_t kVelocityCells = 7;
constexpr double kMostCharge = 10;  // Of an atom, in units of the electron's.

Columns atom_columns(const LammpsUnits& units, bool has_image_flags, const LineReader& lines) {
  Columns columns{{"id", SphereField::kId},
                  {"type", SphereField::kType},
                  units.column("diameter", SphereField::kDiameter, lines),
                  units.column("density", SphereField::kDensity, lines),
                  units.column("x", SphereField::kX, lines),
                  units.column("y", SphereField::kY, lines),
                  units.column("z", SphereField::kZ, lines)};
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
      : lines_(lines), units_(length_unit), portion_(portion) {}

  SphereFile read() && {
    read_title();
    while (lines_.next()) {
      read_units();
      split_words(lines_.text(), words_);
      if (!words_.empty() && at_section()) break;
      read_header_line();
      words_.clear();
    }
    while (!words_.empty()) read_section();
    if (!count_) lines_.refuse_at(0, "the header lacks the number of spheres, a line such as '1000 atoms'");
    if (spheres_.count != *count_) lines_.refuse("the file ends without an Atoms section; is it cut off?");
    if (has_masses_ && may_be_full_) {
      lines_.refuse_at(0,
                       "with Masses and whole numbers for diameters, this looks like the atom_style full; if "
                       "it is not, write 'Atoms # sphere'");
    }
    return std::move(spheres_);
  }

 private:
  // Moves to the next line that has words. At the end of the file there are none.
  bool advance() {
    words_.clear();
    while (words_.empty() && lines_.next()) split_words(lines_.text(), words_);
    return !words_.empty();
  }

  // A row may start with a type's label, but has a number after it.
  bool at_section() const {
    return words_[0][0] >= 'A' && words_[0][0] <= 'Z' && !parse_number(words_[0]) &&
           (words_.size() == 1 ? !type_of_label_.contains(words_[0]) : count_numbers(words_) == 0);
  }

  void read_title() {
    lines_.next();
    read_units();
    split_words(lines_.text(), words_);
    if (words_.size() == 2 && words_[1] == "atoms") read_header_line();  // The title has been left out.
    words_.clear();
  }

  // LAMMPS ends the title with "units = si", and people write "units cgs" there or in a comment.
  void read_units() {
    std::string text = lower_case(lines_.text());
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("#=:,;()").find(c) != std::string_view::npos; }, ' ');
    Cells words;
    split_words(text, words);
    for (std::size_t i = 1; i < words.size(); ++i) {
      if (words[i - 1] == "units" && LammpsUnits::is_style(words[i])) units_.declare(words[i], lines_);
      if (words[i] == "units" && words[i - 1] == "cgs") units_.declare(words[i - 1], lines_);
    }
  }

  void read_header_line() {
    if (words_.size() == 6 && words_[3] == "xy") refuse_tilt({words_[0], words_[1], words_[2]}, lines_);
    if (words_.size() == 4 && words_[3].size() == 4 && words_[3].ends_with("vec") && words_[3][0] >= 'a' &&
        words_[3][0] <= 'c') {
      const std::size_t axis = words_[3][0] - 'a';
      refuse_tilt({words_[(axis + 1) % 3], words_[(axis + 2) % 3]}, lines_);
    }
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
    } else if (words_ == Cells{"Atom", "Type", "Labels"}) {
      return read_type_labels();
    } else if (words_[0] == "Masses" || words_.back() == "Coeffs" || words_.back() == "Labels") {
      has_masses_ |= words_[0] == "Masses";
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

  void read_type_labels() {
    while (advance() && !at_section()) {
      if (words_.size() != 2 || !parse_whole_number(words_[0]))
        lines_.refuse("expected a type's number and its label");
      type_of_label_.emplace(words_[1], words_[0]);
    }
  }

  // LAMMPS names the style in a comment of one word. True if it is there.
  bool check_atom_style() const {
    const std::size_t comment = lines_.text().find('#');
    if (comment == std::string_view::npos) return false;
    const std::string text = lower_case(lines_.text().substr(comment + 1));
    Cells words;
    split_words(text, words);
    if (words.empty()) return false;
    const std::string_view style = words[0];
    if (style == "sphere" || style == "sphere/kk" || style == "granular" || style == "spheres") return true;
    constexpr std::array<std::string_view, 6> kWithArguments{"body", "bpm/sphere", "hybrid",
                                                             "tdpd", "template",   "full"};
    if (words.size() == 1 || std::ranges::count(kWithArguments, style) > 0)
      lines_.refuse(fmt::format("the atom_style is {:.60}, but only sphere and granular can be read", style));
    return false;
  }

  void read_atoms() {
    may_be_full_ = !check_atom_style() && *count_ > 0;
    if (*count_ == 0) return;
    advance_to_row("Atoms", 0);
    SphereRows rows(lines_, atom_columns(units_, words_.size() == kAtomCells + kImageFlags, lines_), *count_,
                    portion_);
    for (std::size_t done = 0; done < *count_; ++done) {
      if (done > 0) advance_to_row("Atoms", done);
      const auto label = words_.size() > 1 ? type_of_label_.find(words_[1]) : type_of_label_.end();
      if (label != type_of_label_.end()) words_[1] = label->second;
      rows.add(words_);
      // The style full has as many columns, with the type where a sphere has its diameter.
      may_be_full_ = may_be_full_ && words_[2].find_first_not_of("0123456789") == std::string_view::npos &&
                     parse_number(words_[3]) < kMostCharge;
    }
    spheres_ = std::move(rows).finish();
    units_.confirm(spheres_, lines_);
    if (const auto point = std::ranges::find(spheres_.radius, 0); point != spheres_.radius.end()) {
      lines_.refuse_at(
          spheres_.line[point - spheres_.radius.begin()],
          "the diameter is 0, which in a data file turns the density into a mass; give a diameter");
    }
  }

  void read_velocities() {
    const double speed = units_.column("vx", SphereField::kVx, lines_).scale;
    const double rate = units_.column("wx", SphereField::kWx, lines_).scale;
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
      spheres_.velocity[*place] = vector_at(1, speed);
      spheres_.spin[*place] = vector_at(4, rate);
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
  LammpsUnits units_;
  Portion portion_;
  Cells words_;
  std::optional<std::uint64_t> count_;
  std::map<std::string, std::string, std::less<>> type_of_label_;
  bool has_masses_ = false, may_be_full_ = false;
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

void refuse_tilt(const Cells& tilts, const LineReader& lines) {
  if (std::ranges::all_of(tilts, [](std::string_view tilt) { return parse_number(tilt) == 0.0; })) return;
  lines.refuse(
      "the box is tilted, but a periodic cell here has right angles; write the spheres from a box without "
      "tilt");
}

}  // namespace trundle
