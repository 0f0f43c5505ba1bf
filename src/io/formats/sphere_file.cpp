#include "io/formats/sphere_file.hpp"

#include "io/formats/lammps_data.hpp"
#include "io/formats/lammps_dump.hpp"
#include "io/formats/line_reader.hpp"
#include "io/formats/sphere_table.hpp"

namespace trundle {
namespace {

using Reader = SphereFile (*)(LineReader&, double length_unit, Portion);

// Null for a table, which has no mark of its own.
Reader choose_reader(LineReader& lines) {
  constexpr std::uint32_t kLinesToInspect = 200;
  while (lines.number() < kLinesToInspect && lines.next()) {
    if (marks_lammps_dump(lines.text())) return read_lammps_dump;
    if (marks_lammps_data(lines.text())) return read_lammps_data;
  }
  return nullptr;
}

}  // namespace

SphereFile read_sphere_file(const std::filesystem::path& path, std::optional<double> length_unit,
                            Portion portion) {
  LineReader lines(path);
  const Reader read = choose_reader(lines);
  lines.rewind();
  return read != nullptr ? read(lines, length_unit.value_or(1), portion)
                         : read_sphere_table(lines, length_unit, portion);
}

}  // namespace trundle
