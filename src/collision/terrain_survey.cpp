#include "collision/terrain_survey.hpp"

#include <array>
#include <vector>

namespace trundle {
namespace {

// The search for the tightest hollow starts from the best sample in each of this many blocks along a side.
constexpr std::size_t kBlocks = 8;

struct Sample {
  Vec3 place{};
  Relief relief{};
  double curvature = -kInfinity;
};

// The line between two samples.
struct Span {
  Sample from, to;

  // How far the change of slope, and the mean slope, are from what the derivatives at the ends predict. On
  // smooth ground this vanishes with the length; across a crease or a cliff it does not.
  [[nodiscard]] double surprise(double scale) const {
    const Relief &a = from.relief, &b = to.relief;
    const Vec3 half = 0.5 * (to.place - from.place);
    return abs(b.x - a.x - (a.xx + b.xx) * half.x - (a.xy + b.xy) * half.y) +
           abs(b.y - a.y - (a.xy + b.xy) * half.x - (a.yy + b.yy) * half.y) +
           abs(b.height - a.height - (a.x + b.x) * half.x - (a.y + b.y) * half.y) / scale;
  }
};

class Surveyor {
 public:
  Surveyor(const ReliefFunction& relief, const Extent& extent) : relief_(relief), extent_(extent) {}

  TerrainSurvey run(std::size_t cells_x, std::size_t cells_y) {
    cell_ = {extent_.size().x / cells_x, extent_.size().y / cells_y, 0};
    std::vector<Sample> row(cells_x + 1);
    for (std::size_t j = 0; j <= cells_y; ++j) {
      for (std::size_t i = 0; i <= cells_x; ++i) {
        const Sample here =
            look(extent_.at(static_cast<double>(i) / cells_x, static_cast<double>(j) / cells_y));
        if (survey_.undefined_at) return survey_;
        Sample& best = tightest_[j * kBlocks / (cells_y + 1) * kBlocks + i * kBlocks / (cells_x + 1)];
        if (here.curvature > best.curvature) best = here;
        if (i > 0) compare({row[i - 1], here});
        if (j > 0) compare({row[i], here});
        row[i] = here;
      }
    }
    for (const Sample& start : tightest_) descend_into_hollow(start);
    close_in_on_crease();
    return survey_;
  }

 private:
  Sample look(const Vec3& place) {
    const Relief relief = relief_(place.x, place.y);
    const double curvature = relief.tightest_curvature();
    if (!std::isfinite(relief.height + curvature)) survey_.undefined_at = place;
    survey_.bounds.include(Vec3{place.x, place.y, relief.height});
    survey_.steepest_slope = max(survey_.steepest_slope, sqrt(square(relief.x) + square(relief.y)));
    return {place, relief, curvature};
  }

  [[nodiscard]] double surprise(const Span& span) const { return span.surprise(cell_.x + cell_.y); }

  void compare(const Span& span) {
    if (const double own = surprise(span); own > most_surprise_) {
      most_surprise_ = own;
      most_surprising_ = span;
    }
  }

  // A compass search, which needs no third derivatives.
  void descend_into_hollow(Sample best) {
    double reach = 0.5;
    for (int round = 0; round < 100 && reach > 1e-4; ++round) {
      const Sample start = best;
      for (const Vec3& way :
           {Vec3{cell_.x, 0, 0}, Vec3{-cell_.x, 0, 0}, Vec3{0, cell_.y, 0}, Vec3{0, -cell_.y, 0}}) {
        const Sample next = look(extent_.clamp(start.place + reach * way));
        if (next.curvature > best.curvature) best = next;
      }
      if (best.place == start.place) reach /= 2;
    }
    if (best.curvature > 1 / survey_.hollow.radius) survey_.hollow = {1 / best.curvature, best.place};
  }

  void close_in_on_crease() {
    Span span = most_surprising_;
    for (int round = 0; round < 30; ++round) {
      const Sample middle = look(0.5 * (span.from.place + span.to.place));
      const Span first{span.from, middle}, second{middle, span.to};
      span = surprise(first) > surprise(second) ? first : second;
    }
    if (surprise(span) > 1e-6) survey_.crease_at = span.from.place;
  }

  const ReliefFunction& relief_;
  Extent extent_;
  Vec3 cell_{};
  TerrainSurvey survey_;
  std::array<Sample, kBlocks * kBlocks> tightest_;
  Span most_surprising_;
  double most_surprise_ = -1;
};

}  // namespace

TerrainSurvey survey_terrain(const ReliefFunction& relief, const Extent& extent, std::size_t cells_x,
                             std::size_t cells_y) {
  return Surveyor(relief, extent).run(cells_x, cells_y);
}

}  // namespace trundle
