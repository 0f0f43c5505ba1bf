#include "backends/mpi/parcel.hpp"

namespace trundle::mpi {

void drop_repeats(std::vector<StoredPair>& pairs) {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, std::size_t>> keys;
  keys.reserve(pairs.size());
  for (const StoredPair& pair : pairs)
    keys.emplace_back(std::min(pair.first, pair.second), std::max(pair.first, pair.second), keys.size());
  std::sort(keys.begin(), keys.end());
  std::vector<bool> is_repeat(pairs.size());
  for (std::size_t k = 1; k < keys.size(); ++k) {
    const auto [low, high, place] = keys[k];
    is_repeat[place] = low == std::get<0>(keys[k - 1]) && high == std::get<1>(keys[k - 1]);
  }
  std::size_t kept = 0;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (!is_repeat[k]) pairs[kept++] = pairs[k];
  }
  pairs.resize(kept);
}

}  // namespace trundle::mpi
