#include "io/formats/checksum.hpp"

#include <xxhash.h>

#include <vector>

namespace trundle {

Checksum::Checksum() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

void Checksum::add(std::span<const char> bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t Checksum::value() const { return XXH3_64bits_digest(state_.get()); }

std::uint64_t checksum_of(InputFile& file, std::uint64_t begin, std::uint64_t end) {
  constexpr std::uint64_t kPiece = 1 << 16;
  Checksum checksum;
  std::vector<char> piece(std::min(kPiece, end - begin));
  file.seek(begin);
  for (std::uint64_t at = begin; at < end; at += kPiece)
    checksum.add({piece.data(), file.read({piece.data(), std::min(kPiece, end - at)})});
  return checksum.value();
}

}  // namespace trundle
