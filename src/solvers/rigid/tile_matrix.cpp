#include "solvers/rigid/tile_matrix.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <numeric>

namespace trundle::rigid {

void TileMatrix::choose_order() {
  order_.resize(bodies_);
  std::iota(order_.begin(), order_.end(), 0);
  if (bodies_ <= 2) return;
  std::vector<Eigen::Triplet<float>> entries;
  entries.reserve(bodies_ + edges_.size());
  for (const std::uint32_t i : order_) entries.emplace_back(i, i, 1);
  for (const auto& [a, b] : edges_) entries.emplace_back(a, b, 1);
  Eigen::SparseMatrix<float> graph(bodies_, bodies_);
  graph.setFromTriplets(entries.begin(), entries.end());
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(graph, order);
  std::copy_n(order.indices().data(), bodies_, order_.begin());
}

void TileMatrix::lay_out(std::uint32_t bodies, const std::vector<Edge>& edges) {
  if (bodies == bodies_ && edges == edges_) return;
  bodies_ = bodies;
  edges_ = edges;
  choose_order();
  ranks_.resize(bodies);
  for (std::uint32_t rank = 0; rank < bodies; ++rank) ranks_[order_[rank]] = rank;
  std::vector<std::vector<std::uint32_t>> later(bodies);
  for (const auto& [a, b] : edges)
    later[std::min(ranks_[a], ranks_[b])].push_back(std::max(ranks_[a], ranks_[b]));
  starts_.assign(1, 0);
  others_.clear();
  for (std::vector<std::uint32_t>& own : later) {
    std::ranges::sort(own);
    own.erase(std::ranges::unique(own).begin(), own.end());
    // Eliminating a body joins all its neighbours.
    if (own.size() > 1) later[own[0]].insert(later[own[0]].end(), own.begin() + 1, own.end());
    for (const std::uint32_t rank : own) others_.push_back(order_[rank]);
    starts_.push_back(static_cast<std::uint32_t>(others_.size()));
  }
}

namespace {

// Gauss's elimination. The diagonal is left with one over each pivot, and the rows' multipliers below it.
inline bool eliminate(TileMatrix::Tile& own, std::span<TileMatrix::Tile> beside) {
#pragma GCC unroll 6
  for (std::size_t r = 0; r < 6; ++r) {
    if (!(own[r][r] > 0)) return false;
    const Six row = own[r];
    const double inverse = own[r][r] = 1 / row[r];
#pragma GCC unroll 6
    for (std::size_t s = r + 1; s < 6; ++s) {
      const double factor = own[s][r] = row[s] * inverse;
#pragma GCC unroll 6
      for (std::size_t k = s; k < 6; ++k) own[s][k] -= factor * row[k];
    }
  }
  for (TileMatrix::Tile& tile : beside) {
#pragma GCC unroll 6
    for (std::size_t s = 1; s < 6; ++s) {
      Sixfold row = tile[s];
#pragma GCC unroll 6
      for (std::size_t r = 0; r < s; ++r) row.add(-own[s][r], tile[r]);
      row.store(tile[s]);
    }
  }
  return true;
}

inline void take_product(TileMatrix::Tile& target, const TileMatrix::Tile& pivots,
                         const TileMatrix::Tile& left, const TileMatrix::Tile& right) {
  for (std::size_t k = 0; k < 6; ++k) {
    Sixfold row = target[k];
#pragma GCC unroll 6
    for (std::size_t r = 0; r < 6; ++r) row.add(-left[r][k] * pivots[r][r], right[r]);
    row.store(target[k]);
  }
}

}  // namespace

[[gnu::flatten]] bool TileMatrix::factorise() {
  const std::span<Tile> beside = std::span(tiles).subspan(bodies_);
  for (std::uint32_t rank = 0; rank < bodies_; ++rank) {
    const std::uint32_t first = starts_[rank], end = starts_[rank + 1];
    Tile& own = tiles[order_[rank]];
    if (!eliminate(own, beside.subspan(first, end - first))) return false;
    for (std::uint32_t p = first; p < end; ++p) {
      take_product(tiles[others_[p]], own, beside[p], beside[p]);
      std::uint32_t place = starts_[ranks_[others_[p]]];
      for (std::uint32_t q = p + 1; q < end; ++q) {
        while (others_[place] != others_[q]) ++place;
        take_product(beside[place], own, beside[p], beside[q]);
      }
    }
  }
  return true;
}

[[gnu::flatten]] void TileMatrix::solve(std::span<Six> values) const {
  for (std::uint32_t rank = 0; rank < bodies_; ++rank) {
    const Tile& own = tiles[order_[rank]];
    Six value = values[order_[rank]], scaled;
#pragma GCC unroll 6
    for (std::size_t s = 0; s < 6; ++s) {
#pragma GCC unroll 6
      for (std::size_t r = 0; r < s; ++r) value[s] -= own[s][r] * value[r];
      scaled[s] = value[s] * own[s][s];
    }
    values[order_[rank]] = value;
    for (std::uint32_t p = starts_[rank]; p < starts_[rank + 1]; ++p) {
      Sixfold other = values[others_[p]];
#pragma GCC unroll 6
      for (std::size_t r = 0; r < 6; ++r) other.add(-scaled[r], tiles[bodies_ + p][r]);
      other.store(values[others_[p]]);
    }
  }
  for (std::uint32_t rank = bodies_; rank-- > 0;) {
    const Tile& own = tiles[order_[rank]];
    Six value = values[order_[rank]];
    for (std::uint32_t p = starts_[rank]; p < starts_[rank + 1]; ++p) {
#pragma GCC unroll 6
      for (std::size_t r = 0; r < 6; ++r) value[r] -= dot(tiles[bodies_ + p][r], values[others_[p]]);
    }
#pragma GCC unroll 6
    for (std::size_t k = 0; k < 6; ++k) {
      const std::size_t r = 5 - k;
      value[r] *= own[r][r];
#pragma GCC unroll 6
      for (std::size_t s = 5; s > r; --s) value[r] -= own[s][r] * value[s];
    }
    values[order_[rank]] = value;
  }
}

}  // namespace trundle::rigid
