#include "app/studies/trials.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "app/studies/limits.hpp"

namespace trundle::studies {
namespace {

// Points that differ by rounding alone are one run.
Numbers on_grid(Numbers point) {
  for (double& place : point) place = std::round(std::clamp(place, 0.0, 1.0) * 0x1p30) / 0x1p30;
  return point;
}

}  // namespace

std::vector<const Trial*> Trials::at(const Matrix& points) {
  Matrix fresh;
  for (const Numbers& point : points) {
    const Numbers key = on_grid(point);
    if (!by_point_.contains(key) && std::ranges::count(fresh, key) == 0 && fresh.size() < left())
      fresh.push_back(key);
  }
  Matrix misfits = fresh.empty() ? Matrix() : run_(fresh);
  for (std::size_t k = 0; k < fresh.size(); ++k)
    by_point_[fresh[k]] = &all_.emplace_back(Trial{fresh[k], std::move(misfits[k])});
  std::vector<const Trial*> trials;
  for (const Numbers& point : points) {
    const auto found = by_point_.find(on_grid(point));
    trials.push_back(found != by_point_.end() ? found->second : &not_run_);
  }
  return trials;
}

std::vector<const Trial*> Trials::ranked() const {
  std::multimap<double, const Trial*> by_cost;
  for (const Trial& trial : all_) {
    if (!trial.has_failed()) by_cost.emplace(cost(trial), &trial);
  }
  std::vector<const Trial*> trials;
  for (const auto& entry : by_cost) trials.push_back(entry.second);
  return trials;
}

Numbers Trials::weighted(Numbers numbers) const {
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] *= weights_[k];
  return numbers;
}

Matrix Trials::weighted(Matrix columns) const {
  for (Numbers& column : columns) column = weighted(std::move(column));
  return columns;
}

double Trials::length(const Numbers& numbers) const {
  const Numbers scaled = weighted(numbers);
  return std::sqrt(std::inner_product(scaled.begin(), scaled.end(), scaled.begin(), 0.0));
}

double Trials::cost(const Trial& trial) const { return trial.has_failed() ? HUGE_VAL : length(trial.misfit); }

Numbers added(Numbers a, double factor, const Numbers& b) {
  for (std::size_t k = 0; k < a.size(); ++k) a[k] += factor * b[k];
  return a;
}

Numbers spread_point(std::size_t index, std::size_t keys) {
  constexpr std::array<std::size_t, kMostFittedKeys> kBases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  Numbers point(keys);
  for (std::size_t k = 0; k < keys; ++k) {
    const std::size_t base = kBases.at(k);
    // The digits are scrambled, or the first points of the large bases would all lie on one line.
    const std::size_t factor = base * 5 / 8;
    double worth = 1;
    for (std::size_t rest = index; rest > 0; rest /= base) {
      worth /= static_cast<double>(base);
      point[k] += worth * static_cast<double>(rest % base * factor % base);
    }
  }
  return point;
}

Numbers nudged(Numbers point, std::size_t index) {
  for (double& place : point) place += (place < 0.5 ? 1e-5 : -1e-5) * static_cast<double>(index);
  return point;
}

}  // namespace trundle::studies
