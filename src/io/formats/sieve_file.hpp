#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace trundle {

struct SieveRow {
  double opening;
  double passing;
  std::uint32_t line;
};

struct SieveFile {
  std::vector<SieveRow> rows;
  std::optional<double> unit;  ///< Of the openings, in metres, if the header names one.
};

/// Reads a table of sieves' openings and the shares that pass them. Without a header those are its two
/// columns. `unit` is the scene's, in metres; unless the header names its own, titles and comments must agree
/// with it. Throws InputError with the file and line.
SieveFile read_sieve_file(const std::filesystem::path& path, std::optional<double> unit = {});

}  // namespace trundle
