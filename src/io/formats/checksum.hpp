#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/formats/input_file.hpp"

struct XXH3_state_s;

namespace trundle {

/// The 64-bit XXH3 hash of bytes that come in pieces.
class Checksum {
 public:
  Checksum();

  void add(std::span<const char> bytes);
  [[nodiscard]] std::uint64_t value() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

/// Of a file's bytes from `begin` up to `end`.
std::uint64_t checksum_of(InputFile& file, std::uint64_t begin, std::uint64_t end);

}  // namespace trundle
