#include "app/studies/standard_errors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trundle::studies {
namespace {

// A key's inflation is the factor by which its variance is larger for the other keys being unknown too.
// Beyond the first limit, what tells it from them is no larger than the errors of the derivatives.
constexpr double kHopelessInflation = 4e4, kStrongInflation = 10;

double dot_of(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Of each weighted number: as given, or else from the misfit of its own series if that is long enough, or
// else from that of all.
Numbers data_variances(const Numbers& misfit, const Trials& trials, const Observations& data,
                       std::size_t keys) {
  constexpr std::size_t kLongEnough = 10;
  const auto count = static_cast<double>(misfit.size());
  const double widening = count / std::max(1.0, count - static_cast<double>(keys));
  const Numbers weights = trials.weighted(Numbers(misfit.size(), 1.0));
  Numbers variances;
  for (const Series& series : data.series()) {
    const double given = series.uncertainty * weights[series.first];
    const double left = mean_square(series.count >= kLongEnough ? series.in(misfit) : std::span(misfit));
    variances.insert(variances.end(), series.count, given > 0 ? given * given : widening * left);
  }
  return variances;
}

// The inverse of the products of columns of length 1 or 0. Its diagonal holds the inflations.
Matrix inverse_products(const Matrix& columns) {
  constexpr double kRidge = 1e-12;  // Keeps it finite.
  Matrix products(columns.size()), identity(columns.size(), Numbers(columns.size()));
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const Numbers& other : columns) products[j].push_back(dot_of(columns[j], other));
    products[j][j] = 1 + kRidge;
    identity[j][j] = 1;
  }
  return solve_linear(products, identity);
}

}  // namespace

StandardErrors standard_errors(const Solution& solution, const Trials& trials, const Observations& data) {
  const std::size_t keys = solution.slopes.size();
  const Numbers misfit = trials.weighted(solution.best->misfit), zeros(misfit.size());
  const Numbers variances = data_variances(misfit, trials, data, keys);
  const Matrix deviations = trials.weighted(solution.deviations);
  Matrix columns = trials.weighted(solution.slopes);
  Numbers lengths;
  for (Numbers& column : columns) {
    const double length = lengths.emplace_back(std::sqrt(dot_of(column, column)));
    if (length > 0) column = added(zeros, 1 / length, column);
  }
  const Matrix inverse = inverse_products(columns);

  StandardErrors result;
  for (std::size_t key = 0; key < keys; ++key) {
    Numbers gain = zeros;
    for (std::size_t other = 0; other < keys; ++other)
      gain = added(gain, inverse[key][other], columns[other]);
    double variance = 0;
    for (std::size_t k = 0; k < gain.size(); ++k) variance += gain[k] * gain[k] * variances[k];
    for (const Numbers& deviation : deviations)
      variance += std::pow(dot_of(gain, deviation), 2) / static_cast<double>(deviations.size());
    const double inflation = inverse[key][key];
    const bool is_known = lengths[key] > 0 && inflation < kHopelessInflation;
    const double error = result.errors.emplace_back(is_known ? std::sqrt(variance) / lengths[key] : HUGE_VAL);
    if (inflation > kStrongInflation && error > 0.1) result.entangled.push_back(key);
  }
  // Its partner may only seem well known, for having the wider bounds.
  if (result.entangled.size() == 1) {
    Numbers inflations;
    for (std::size_t key = 0; key < keys; ++key)
      inflations.push_back(key == result.entangled[0] ? 0 : inverse[key][key]);
    result.entangled.push_back(std::ranges::max_element(inflations) - inflations.begin());
    std::ranges::sort(result.entangled);
  }
  return result;
}

}  // namespace trundle::studies
