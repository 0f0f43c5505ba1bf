#include "model/mix.hpp"

#include <algorithm>

namespace trundle {

double Mix::least() const {
  double radius = most();
  for (const Ingredient& own : ingredients) radius = min(radius, own.sizes.least());
  return radius;
}

double Mix::most() const {
  double radius = 0;
  for (const Ingredient& own : ingredients) radius = max(radius, own.sizes.most());
  return radius;
}

double Mix::most_mass() const {
  double mass = 0;
  for (const Ingredient& own : ingredients) mass = max(mass, own.mass_of(own.sizes.most()));
  return mass;
}

double Mix::mean_mass() const {
  double count = 0;
  for (const Ingredient& own : ingredients) count += own.share / own.mean_mass();
  return 1 / count;
}

double Mix::specific_volume() const {
  double volume = 0;
  for (const Ingredient& own : ingredients) volume += own.share / own.density;
  return volume;
}

std::vector<double> radii_of(std::span<const Draw> draws) {
  std::vector<double> radii(draws.size());
  std::ranges::transform(draws, radii.begin(), &Draw::radius);
  return radii;
}

}  // namespace trundle
