#pragma once

#include <optional>
#include <span>

#include "app/studies/trials.hpp"

namespace trundle::studies {

/// A smooth stand-in for runs that scatter: their regression on each key, and on its square if that helps.
class Surrogate {
 public:
  /// Nothing if the runs are too few. None of them has failed.
  static std::optional<Surrogate> through(std::span<const Trial* const> runs, const Numbers& centre,
                                          const Trials& trials);

  [[nodiscard]] Numbers misfit_at(const Numbers& point) const;
  [[nodiscard]] Matrix slopes_at(const Numbers& point) const;
  /// Of each run from it.
  [[nodiscard]] const Matrix& deviations() const { return deviations_; }
  /// Their root mean square.
  [[nodiscard]] const Numbers& scatter() const { return scatter_; }

 private:
  Surrogate(std::span<const Trial* const> runs, Numbers centre, bool bends);

  /// 1, each key's offset from the centre, and if it bends, the squares of those.
  [[nodiscard]] Numbers terms_at(const Numbers& point) const;

  Numbers centre_;
  bool bends_;
  Matrix coefficients_;  // Of each term.
  Matrix deviations_;
  Numbers scatter_;
};

}  // namespace trundle::studies
