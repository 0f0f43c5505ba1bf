#pragma once

#include <span>
#include <utility>

#include "solvers/rigid/impulse_problem.hpp"

namespace trundle::rigid {

/// A sparse symmetric matrix with a row of 6 by 6 tiles for each body. Eliminating whole tiles is several
/// times quicker than a general sparse Cholesky at these sizes, and costs a tree of joints no more than its
/// length.
class TileMatrix {
 public:
  using Tile = std::array<Six, 6>;
  using Edge = std::pair<std::uint32_t, std::uint32_t>;

  /// Makes room for the bodies that `edges` join. That is free if they are the same as last time.
  void lay_out(std::uint32_t bodies, const std::vector<Edge>& edges);
  [[nodiscard]] std::size_t tile_count() const { return bodies_ + others_.size(); }
  /// Of the tile that joins two bodies. The first `bodies` tiles are those of the diagonal, of which only the
  /// upper halves are read.
  [[nodiscard]] std::uint32_t index_of(std::uint32_t a, std::uint32_t b) const {
    if (!leads(a, b)) std::swap(a, b);
    std::uint32_t place = starts_[ranks_[a]];
    while (others_[place] != b) ++place;
    return bodies_ + place;
  }
  /// Whether the rows of that tile belong to `a`.
  [[nodiscard]] bool leads(std::uint32_t a, std::uint32_t b) const { return ranks_[a] < ranks_[b]; }

  /// Replaces `tiles` by their factors. Returns false unless the matrix is positive definite.
  bool factorise();
  void solve(std::span<Six> values) const;

  std::vector<Tile> tiles;

 private:
  void choose_order();

  std::uint32_t bodies_ = 0;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> order_, ranks_;
  // By rank: where the later bodies that it is joined to stand in `others_`, by ascending rank.
  std::vector<std::uint32_t> starts_, others_;
};

}  // namespace trundle::rigid
