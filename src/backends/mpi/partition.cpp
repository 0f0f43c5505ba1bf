#include "backends/mpi/partition.hpp"

#include <algorithm>

#include "core/math/random.hpp"

namespace trundle::mpi {
namespace {

constexpr std::uint64_t kLeastSample = 16384, kSampleOfRank = 512;

// One point from each equal stretch of the weight. Grains lie sorted by place, so this errs far less than as
// many free draws would.
std::vector<Vec3> take_sample(Team& team, std::size_t count, const Partition::Weigher& weigh) {
  std::uint64_t weight = 0;
  for (std::size_t i = 0; i < count; ++i) weight += weigh(i).second;
  weight = team.spread(team.reduce(weight, [](std::uint64_t& sum, std::uint64_t more) { sum += more; }));
  const double stretch =
      max(1.0, static_cast<double>(weight) /
                   static_cast<double>(std::max(kLeastSample, kSampleOfRank * team.size())));
  Random random(0, team.rank());
  std::vector<Vec3> sample;
  double passed = 0, next = stretch * random.between(0, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [point, own] = weigh(i);
    for (passed += own; next < passed;) {
      sample.push_back(point);
      next = stretch * (static_cast<double>(sample.size()) + random.between(0, 1));
    }
  }
  return team.gather(std::move(sample));
}

// Moves the `count` lowest along an axis to the front, and returns the coordinate of the next.
double select(std::span<Vec3> points, std::size_t axis, std::size_t count) {
  const auto nth = points.begin() + static_cast<std::ptrdiff_t>(count);
  std::nth_element(points.begin(), nth, points.end(),
                   [axis](const Vec3& a, const Vec3& b) { return a[axis] < b[axis]; });
  return (*nth)[axis];
}

// Stragglers are left out, or one that falls for ever would make slabs of all boxes.
std::size_t longest_axis(std::span<Vec3> points) {
  const std::size_t tail = points.size() / 10;
  Vec3 extent{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double high = select(points, axis, points.size() - 1 - tail);
    extent[axis] = high - select(points, axis, tail);
  }
  return extent.x >= max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
}

}  // namespace

Partition::Partition(Team& team, std::size_t count, const Weigher& weigh) : cuts_(team.size() - 1) {
  std::vector<Vec3> sample = take_sample(team, count, weigh);
  if (team.is_first()) cut(0, team.size(), sample);
  cuts_ = team.spread(std::move(cuts_));
}

void Partition::cut(int first, int count, std::span<Vec3> sample) {
  if (count == 1) return;
  const std::size_t below = sample.size() * (count / 2) / count;
  Cut& own = cuts_[first + count / 2 - 1];
  own = {0, 0};
  if (!sample.empty()) {
    own.axis = longest_axis(sample);
    own.at = select(sample, own.axis, below);
  }
  cut(first, count / 2, sample.first(below));
  cut(first + count / 2, count - count / 2, sample.subspan(below));
}

Bounds Partition::box(int rank, const PeriodicCell& cell) const {
  Bounds box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = cell.period[axis] > 0 ? cell.low[axis] : -kInfinity;
    box.high[axis] = cell.period[axis] > 0 ? cell.low[axis] + cell.period[axis] : kInfinity;
  }
  for (int first = 0, count = ranks(); count > 1;) {
    const auto [axis, at] = cuts_[first + count / 2 - 1];
    if (rank < first + count / 2) {
      box.high[axis] = min(box.high[axis], at);
      count /= 2;
    } else {
      box.low[axis] = max(box.low[axis], at);
      first += count / 2;
      count -= count / 2;
    }
  }
  return box;
}

void Partition::serialise(Archive& archive) {
  for (Cut& cut : cuts_) {
    archive(cut.axis, cut.at);
    archive.require(cut.axis < 3);
  }
}

Border::Border(const Partition& partition, const PeriodicCell& cell, int rank, double widest_reach)
    : cell_(cell), inner_(partition.box(rank, cell)) {
  for (int other = 0; other < partition.ranks(); ++other) {
    const Bounds box = partition.box(other, cell);
    if (other != rank && are_within(cell, inner_, box, widest_reach)) neighbours_.emplace_back(other, box);
  }
  const Vec3 margin{widest_reach, widest_reach, widest_reach};
  inner_ = {inner_.low + margin, inner_.high - margin};
}

bool Border::are_within(const PeriodicCell& cell, const Bounds& a, const Bounds& b, double reach) {
  Vec3 gap{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double above = b.low[axis] - a.high[axis], below = a.low[axis] - b.high[axis];
    const auto shifted_by = [&](double shift) { return max(0.0, max(above + shift, below - shift)); };
    gap[axis] = min(shifted_by(0), min(shifted_by(cell.period[axis]), shifted_by(-cell.period[axis])));
  }
  return length_squared(gap) <= square(reach);
}

}  // namespace trundle::mpi
