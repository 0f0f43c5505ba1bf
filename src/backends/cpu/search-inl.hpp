// The neighbour search among grains. Highway includes this file once for each instruction set.
#if defined(TRUNDLE_CPU_SEARCH_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TRUNDLE_CPU_SEARCH_INL_HPP
#undef TRUNDLE_CPU_SEARCH_INL_HPP
#else
#define TRUNDLE_CPU_SEARCH_INL_HPP
#endif

#include "backends/cpu/kernels.hpp"
#include "backends/cpu/lane_lists.hpp"
#include "core/math/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trundle::HWY_NAMESPACE {

/// Each grain looks along its own row of cells and four of the eight rows beside it, so a pair is found once.
class LevelSearch {
 public:
  LevelSearch(const SearchInput& input, const GridLevel& level, Candidates& found)
      : input_(input), level_(level), found_(found), starts_(input.grid->cell_starts()) {
    for (std::size_t k = 0; k < 3; ++k) metres_[k] = Wide<float>(level.axes[k].period * 0x1p-32);
  }

  void search(std::uint32_t grain) {
    grain_ = grain;
    const std::uint32_t first_found = found_.count;
    const auto cell_along = [&](std::size_t k) { return level_.axes[k].cell(input_.phase[k][grain]); };
    enter_row(cell_along(0), cell_along(1));
    const std::uint32_t cell = cell_along(2), cells = level_.axes[2].cells;
    const std::uint32_t from = cell - (cell > 0 ? 1 : 0), to = std::min(cell + 2, cells);
    scan(grain + 1, own_row_[to]);
    for (std::size_t k = 0; k < row_count_; ++k) scan(rows_[k][from], rows_[k][to]);
    if (cells > 1 && (cell == 0 || cell == cells - 1)) {
      const std::uint32_t far_end = cells - 1 - cell;
      if (cell > 0) scan(own_row_[0], own_row_[1]);
      for (std::size_t k = 0; k < row_count_; ++k) scan(rows_[k][far_end], rows_[k][far_end + 1]);
    }
    if (level_.folded || input_.grains->is_fixed(grain)) drop_false_pairs(first_found);
    for (const GridLevel* lower = &level_ + 1; lower <= &input_.grid->levels().back(); ++lower)
      search_smaller(*lower);
  }

 private:
  void enter_row(std::uint32_t slow, std::uint32_t middle) {
    const std::uint32_t* row = starts_ + level_.row(slow, middle);
    if (row == own_row_) return;
    own_row_ = row;
    row_count_ = 0;
    const std::uint32_t slows = level_.axes[0].cells, middles = level_.axes[1].cells;
    const auto add = [&](std::uint32_t s, std::uint32_t m) {
      rows_[row_count_++] = starts_ + level_.row(s % slows, m % middles);
    };
    if (middles > 1) add(slow, middle + 1);
    if (slows > 1 && middles > 1) add(slow + 1, middle + middles - 1);
    if (slows > 1) add(slow + 1, middle);
    if (slows > 1 && middles > 1) add(slow + 1, middle + 1);
  }

  void make_room(std::size_t more) {
    if (found_.count + more + kSpare > found_.second.size()) [[unlikely]] {
      found_.second.resize(2 * (found_.count + more + kSpare));
    }
  }

  void scan(std::uint32_t begin, std::uint32_t end) {
    constexpr std::uint32_t kWidth = kLanes<float>;
    const Tag<float> floats;
    const Tag<std::int32_t> integers;
    make_room(end - begin);
    std::uint32_t* out = found_.second.data() + found_.count;
    std::uint32_t other = begin;
    do {  // Once even for an empty stretch, which is cheaper than a mispredicted branch.
      const auto offset = [&](std::size_t k) {
        const auto* phase = reinterpret_cast<const std::int32_t*>(input_.phase[k]);
        const auto steps = hn::Sub(hn::LoadU(integers, phase + other), hn::Set(integers, phase[grain_]));
        return Wide<float>(hn::ConvertTo(floats, steps)) * metres_[k];
      };
      const Wide<float> reach =
          hn::Add(hn::LoadU(floats, input_.reach + other), hn::Set(floats, input_.reach[grain_]));
      const std::uint32_t near =
          bits_of(length_squared(Vector3<Wide<float>>{offset(0), offset(1), offset(2)}) < reach * reach);
      out = append_set_lanes<kWidth>(near & ((1U << std::min(end - other, kWidth)) - 1), other, out);
      other += kWidth;
    } while (other < end);
    found_.count = static_cast<std::uint32_t>(out - found_.second.data());
  }

  [[nodiscard]] bool is_pair(std::uint32_t other) const {
    const Particles& grains = *input_.grains;
    const Vec3 offset = input_.cell.shortest(grains.position[grain_].xyz - grains.position[other].xyz);
    return length_squared(offset) < square(grains.radius(grain_) + grains.radius(other) + input_.skin) &&
           !(grains.is_fixed(grain_) && grains.is_fixed(other));
  }

  HWY_NOINLINE void drop_false_pairs(std::uint32_t first_found) {
    std::uint32_t* list = found_.second.data();
    const auto* end = std::remove_if(list + first_found, list + found_.count,
                                     [&](std::uint32_t other) { return !is_pair(other); });
    found_.count = static_cast<std::uint32_t>(end - list);
  }

  HWY_NOINLINE void search_smaller(const GridLevel& lower) {
    const auto& [centre, radius] = input_.grains->position[grain_];
    input_.grid->for_each_near(lower, centre, radius + input_.skin, [&](std::uint32_t other) {
      if (!is_pair(other)) return;
      make_room(1);
      found_.second[found_.count++] = other;
    });
  }

  const SearchInput& input_;
  const GridLevel& level_;
  Candidates& found_;
  const std::uint32_t* starts_;
  std::array<Wide<float>, 3> metres_;  // In one step of phase.
  std::uint32_t grain_ = 0;
  const std::uint32_t* own_row_ = nullptr;
  std::array<const std::uint32_t*, 4> rows_{};
  std::size_t row_count_ = 0;
};

inline HWY_FLATTEN void search_block(const SearchInput& input, std::uint32_t begin, std::uint32_t end,
                                     Candidates& found) {
  found.count = 0;
  found.row_start.assign(end - begin + 1, 0);
  std::uint32_t grain = begin;
  for (const GridLevel& level : input.grid->levels()) {
    LevelSearch search(input, level, found);
    for (; grain < std::min(end, level.end); ++grain) {
      search.search(grain);
      found.row_start[grain - begin + 1] = found.count;
    }
  }
  std::fill(found.row_start.begin() + (grain - begin) + 1, found.row_start.end(), found.count);  // Points.

  // Rows are short, and writing eight entries whatever their length saves a mispredicted branch on each.
  found.first.resize(std::max<std::size_t>(found.first.size(), found.count + kSpare));
  for (grain = begin; grain < end; ++grain) {
    std::uint32_t at = found.row_start[grain - begin];
    do {
      std::fill_n(&found.first[at], 8, grain);
      at += 8;
    } while (at < found.row_start[grain - begin + 1]);
  }
}

}  // namespace trundle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
