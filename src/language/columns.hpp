#pragma once

#include <cstddef>
#include <vector>

namespace trundle::lang {

/// The values of one input slot: one a point, or one for all points. Null for a slot that is not used.
template <class Real>
struct Column {
  const Real* values = nullptr;
  bool is_uniform = false;
};

/// Working memory for evaluating many points. Keep one a thread: it grows on first use and serves any
/// formula.
template <class Real>
struct Scratch {
  /// Where a register's values for the present block lie. A uniform one has a single vector, which a mask of
  /// 0 maps every index to.
  struct Lanes {
    const Real* values = nullptr;
    std::size_t index_mask = 0;
  };
  std::vector<Lanes> registers;
  std::vector<Real> memory;
};

}  // namespace trundle::lang
