#pragma once

#include <algorithm>

#include "backends/cuda/engine/row_starts.hpp"
#include "core/archive.hpp"

namespace trundle::cuda {

/// Writes or reads a list of `rows` rows. A reader refuses an entry unless `is_sound`.
template <class T, class IsSound>
void serialise_rows(Archive& archive, std::size_t rows, RowStarts& row_starts, Buffer<T>& list,
                    const IsSound& is_sound) {
  std::vector<std::uint32_t> starts =
      archive.is_reading() ? std::vector<std::uint32_t>() : row_starts.fetch();
  std::vector<T> entries = archive.is_reading() ? std::vector<T>() : list.fetch();
  archive(starts, entries);
  if (!archive.is_reading()) return;
  archive.require(starts.size() == rows + 1 && starts[0] == 0 && std::ranges::is_sorted(starts) &&
                  starts.back() == entries.size() && std::ranges::all_of(entries, is_sound));
  row_starts.assign(starts);
  list.assign(entries);
}

}  // namespace trundle::cuda
