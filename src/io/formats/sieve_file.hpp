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
/// columns. Throws InputError with the file and line.
SieveFile read_sieve_file(const std::filesystem::path& path);

}  // namespace trundle
