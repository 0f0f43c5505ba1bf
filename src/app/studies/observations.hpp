// What a fit should match, as one row of numbers.
#pragma once

#include "app/studies/axis.hpp"
#include "app/studies/cases.hpp"
#include "app/studies/least_squares.hpp"

namespace trundle::studies {

/// One column of one name in a track, or one target.
struct Series {
  Axis axis;
  std::size_t first = 0, count = 0;  ///< Among the numbers.
  Numbers times;                     ///< Ascending. Empty for a target.
  double uncertainty = 0;            ///< 0 if it is not known.
  std::size_t group = 0;             ///< The columns of tracks that have one unit share a weight.
  double size = 1;                   ///< Of the group's numbers, or of their spread in a track.

  [[nodiscard]] std::span<const double> in(const Numbers& all) const { return {&all[first], count}; }
};

double mean_square(std::span<const double> numbers);

class Observations {
 public:
  /// Reads the tracks, and refuses what the scene has no column for.
  Observations(const FitData& data, const Catalogue& catalogue);

  [[nodiscard]] const Numbers& values() const { return values_; }
  [[nodiscard]] const std::vector<Series>& series() const { return series_; }
  /// They give a run's numbers in the same order.
  [[nodiscard]] const Readings& readings() const { return readings_; }

  /// For each number, one over what it may be off by. At first that is a guess from its size.
  [[nodiscard]] Numbers first_weights() const;
  /// From what is left of the misfit, and from the scatter of runs, which may be empty.
  [[nodiscard]] Numbers weights_for(const Numbers& misfit, const Numbers& scatter) const;
  /// The correlation of each misfit in the tracks with the next: near 0 if only random errors are left.
  /// Nothing if the tracks are too short to tell.
  [[nodiscard]] std::optional<double> persistence(const Numbers& weighted_misfit) const;

 private:
  void add_track(const std::filesystem::path& file, const Catalogue& catalogue);
  void add_target(const FitTarget& target, const Catalogue& catalogue);
  void find_sizes();
  /// For each series, the mean square of its group's numbers.
  [[nodiscard]] Numbers by_group(const Numbers& numbers) const;

  Numbers values_;
  std::vector<Series> series_;
  Readings readings_;
};

}  // namespace trundle::studies
