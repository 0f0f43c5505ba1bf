#pragma once

#include <optional>
#include <string>

#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_file.hpp"
#include "io/formats/sphere_rows.hpp"

namespace trundle {

/// The units of a LAMMPS file's numbers, which all follow from one style.
class LammpsUnits {
 public:
  /// `length_unit` is the scene's. Centimetres stand for the style cgs, unless the file declares another.
  explicit LammpsUnits(double length_unit);

  static bool is_style(std::string_view word);
  /// Takes the style that the current line declares. Refuses one of atoms, and one that the scene
  /// contradicts.
  void declare(std::string_view style, const LineReader& lines);

  /// The column, with the scale of its field. Refuses, at the current line, a field whose unit is in doubt.
  [[nodiscard]] Column column(std::string name, SphereField field, const LineReader& lines) const;
  /// Refuses densities that speak against a style that the file did not declare.
  void confirm(const SphereFile& spheres, const LineReader& lines) const;

 private:
  double scene_length_, length_, mass_ = 1, time_ = 1, density_ = 1;
  bool is_declared_ = false;
};

}  // namespace trundle
