#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace trundle {

struct SieveRow {
  double opening;
  double passing;
  std::uint32_t line;
};

/// Reads a table of two numbers a row, in the file's own units. Rows of words before the first are passed
/// over. Throws InputError with the file and line.
std::vector<SieveRow> read_sieve_file(const std::filesystem::path& path);

}  // namespace trundle
