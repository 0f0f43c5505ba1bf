#include <fmt/format.h>

#include <algorithm>

#include "io/formats/sieve_file.hpp"
#include "setup/read_flow.hpp"

namespace trundle {
namespace {

struct Sieve {
  Sizes::Passing point;
  Origin origin;
};

double read_radius(const Field& field) { return field.number(dim::kLength, Range::kPositive); }

Sizes::By read_by(const Table& table, Sizes::By otherwise) {
  const std::optional<Field> by = table.find("by");
  return by ? static_cast<Sizes::By>(by->choice({"number", "mass"})) : otherwise;
}

std::pair<double, double> read_limits(const Table& table, double least, double most) {
  least = table.number_if("min", dim::kLength, Range::kPositive).value_or(least);
  most = table.number_if("max", dim::kLength, Range::kPositive).value_or(most);
  if (most < least) table.refuse("'max' cannot be below 'min'");
  return {least, most};
}

Sizes read_log_normal(const Table& table) {
  constexpr double kDeviationsKept = 3, kWidest = 10;
  const double median = read_radius(table.get("median")), spread = table.get("spread").number(dim::kNone);
  if (!(spread > 1 && spread <= kWidest)) {
    table.get("spread").refuse(
        fmt::format("is the geometric standard deviation, and must be above 1 and at most {}, but is {}",
                    kWidest, spread));
  }
  const double reach = std::pow(spread, kDeviationsKept);
  const auto [least, most] = read_limits(table, median / reach, median * reach);
  return {log_normal_curve(median, spread, least, most), read_by(table, Sizes::By::kNumber), least, most};
}

std::vector<Sieve> read_sieves(const Table& table, InputFiles& files) {
  const Field field = table.get("sieve");
  std::vector<Sieve> sieves;
  if (field.is_text()) {
    const std::filesystem::path path = files.resolve(field);
    const std::optional<Field> given = table.find("unit");
    const SieveFile file = read_sieve_file(path, given ? std::optional(given->length_unit()) : std::nullopt);
    if (!file.unit && !given)
      table.refuse("needs a 'unit' for the openings, since the file's header names none");
    const double unit = file.unit.value_or(given ? given->length_unit() : 0);
    for (const auto& [opening, passing, line] : file.rows) {
      sieves.push_back({{0.5 * unit * opening, passing}, {{path.string(), line}, field.origin().key}});
      if (!(unit * opening > 1e-50 && unit * opening < 1e50))
        sieves.back().origin.refuse("an opening must be above 0");
    }
  } else {
    table.forbid({"unit"}, "is for a table from a file");
    for (const Field& row : field.list()) {
      const std::vector<Field> cells = row.list(2);
      sieves.push_back({{0.5 * read_radius(cells[0]), cells[1].number(dim::kNone)}, row.origin()});
    }
  }
  if (sieves.size() < 2)
    field.refuse("needs at least two rows, each an opening and the share that passes it");
  std::ranges::stable_sort(sieves, {}, [](const Sieve& sieve) { return sieve.point.radius; });
  return sieves;
}

std::vector<Sizes::Passing> ascending_curve(const std::vector<Sieve>& sieves) {
  std::vector<Sizes::Passing> curve;
  for (const auto& [point, origin] : sieves) {
    if (point.share < 0 || point.share > 100.5)
      origin.refuse("a share must be from 0 to 1, or from 0 to 100");
    if (!curve.empty() && point.radius == curve.back().radius) origin.refuse("this opening is given twice");
    if (!curve.empty() && point.share < curve.back().share)
      origin.refuse(
          "less passes this sieve than a finer one; give the cumulative share that passes, not what is "
          "retained");
    curve.push_back(point);
  }
  return curve;
}

Sizes read_sieved(const Table& table, InputFiles& files) {
  constexpr double kRounding = 0.005;
  const std::vector<Sieve> sieves = read_sieves(table, files);
  const std::vector<Sizes::Passing> curve = ascending_curve(sieves);
  const double whole = curve.back().share > 1 + kRounding ? 100 : 1;
  if (curve.front().share > kRounding * whole && !table.find("min")) {
    sieves.front().origin.refuse(
        "the size of what passes the finest sieve is unknown; add a row that nothing passes, or leave the "
        "fines out with 'min'");
  }
  if (curve.back().share < (1 - kRounding) * whole && !table.find("max")) {
    sieves.back().origin.refuse(
        "the size of what stays on the coarsest sieve is unknown; add a row that all passes, or leave it out "
        "with 'max'");
  }
  const auto [least, most] = read_limits(table, 0, kInfinity);
  return {curve, read_by(table, Sizes::By::kMass), least, most};
}

}  // namespace

Sizes read_sizes(const Field& field, InputFiles& files) {
  if (!field.is_table()) return {read_radius(field), read_radius(field)};
  const Table table = field.table({"min", "max", "median", "spread", "sieve", "unit", "by"});
  const bool is_sieved = table.find("sieve").has_value();
  if (is_sieved) {
    table.forbid({"median", "spread"}, "a distribution is log-normal or from a 'sieve' table, not both");
  } else {
    table.forbid({"unit"}, "is for a 'sieve' table from a file");
  }
  if (!is_sieved && !table.find("median") && !table.find("spread")) {
    table.forbid({"by"}, "needs a 'median' or a 'sieve'; a plain range is uniform by number");
    const auto [least, most] =
        read_limits(table, read_radius(table.get("min")), read_radius(table.get("max")));
    return {least, most};
  }
  Sizes sizes = is_sieved ? read_sieved(table, files) : read_log_normal(table);
  if (sizes.empty()) field.refuse("no grains are left between 'min' and 'max', which are radii");
  return sizes;
}

}  // namespace trundle
