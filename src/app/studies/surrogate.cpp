#include "app/studies/surrogate.hpp"

#include <cmath>

namespace trundle::studies {

std::optional<Surrogate> Surrogate::through(std::span<const Trial* const> runs, const Numbers& centre,
                                            const Trials& trials) {
  if (runs.size() < centre.size() + 3) return std::nullopt;
  Surrogate straight(runs, centre, false);
  if (runs.size() < 2 * centre.size() + 5) return straight;
  // A bend that is only chance would spoil the slope.
  Surrogate bent(runs, centre, true);
  return trials.length(bent.scatter_) < 0.9 * trials.length(straight.scatter_) ? bent : straight;
}

Surrogate::Surrogate(std::span<const Trial* const> runs, Numbers centre, bool bends)
    : centre_(std::move(centre)), bends_(bends), scatter_(runs[0]->misfit.size()) {
  const Numbers& first = runs[0]->misfit;
  Matrix design(terms_at(centre_).size()), changes(first.size());
  for (const Trial* run : runs) {
    const Numbers terms = terms_at(run->point);
    for (std::size_t term = 0; term < terms.size(); ++term) design[term].push_back(terms[term]);
    // Against the first, so that a number which never changes has no slope at all.
    for (std::size_t k = 0; k < first.size(); ++k) changes[k].push_back(run->misfit[k] - first[k]);
  }
  coefficients_.resize(design.size());
  for (const Numbers& solved : solve_linear(design, changes)) {
    for (std::size_t term = 0; term < solved.size(); ++term) coefficients_[term].push_back(solved[term]);
  }
  coefficients_[0] = added(coefficients_[0], 1, first);

  // The regression has taken up some of the scatter, and is itself off by some.
  const auto count = static_cast<double>(runs.size());
  const double widening = std::sqrt((count + 1) / (count - static_cast<double>(design.size())));
  for (const Trial* run : runs) {
    Numbers& deviation = deviations_.emplace_back(added(run->misfit, -1, misfit_at(run->point)));
    for (std::size_t k = 0; k < deviation.size(); ++k) {
      deviation[k] *= widening;
      scatter_[k] = std::hypot(scatter_[k], deviation[k] / std::sqrt(count));
    }
  }
}

Numbers Surrogate::terms_at(const Numbers& point) const {
  const Numbers offsets = added(point, -1, centre_);
  Numbers terms{1};
  terms.insert(terms.end(), offsets.begin(), offsets.end());
  for (std::size_t key = 0; bends_ && key < offsets.size(); ++key)
    terms.push_back(offsets[key] * offsets[key]);
  return terms;
}

Numbers Surrogate::misfit_at(const Numbers& point) const {
  const Numbers terms = terms_at(point);
  Numbers misfit(scatter_.size());
  for (std::size_t term = 0; term < terms.size(); ++term)
    misfit = added(std::move(misfit), terms[term], coefficients_[term]);
  return misfit;
}

Matrix Surrogate::slopes_at(const Numbers& point) const {
  Matrix slopes;
  for (std::size_t key = 0; key < point.size(); ++key) {
    Numbers& slope = slopes.emplace_back(coefficients_[1 + key]);
    if (bends_) slope = added(slope, 2 * (point[key] - centre_[key]), coefficients_[1 + point.size() + key]);
  }
  return slopes;
}

}  // namespace trundle::studies
