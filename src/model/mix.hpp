#pragma once

#include <span>
#include <vector>

#include "core/math/scalar.hpp"
#include "model/materials.hpp"
#include "model/sizes.hpp"

namespace trundle {

inline double sphere_volume(double radius) { return 4.0 / 3 * kPi * radius * radius * radius; }

/// The grains of one material in a Mix.
struct Ingredient {
  Sizes sizes;
  MaterialIndex material;
  double density;    ///< A grain's mass over the volume of the sphere that holds it.
  double share = 1;  ///< Of the mass. Above 0; those of a mix add up to 1.

  [[nodiscard]] double mass_of(double radius) const { return density * sphere_volume(radius); }
  [[nodiscard]] double mean_mass() const { return density * sizes.mean_volume(); }
};

/// What a region is filled with, or a source gives. Most have one ingredient.
struct Mix {
  std::vector<Ingredient> ingredients;

  /// Of the radii.
  [[nodiscard]] double least() const;
  [[nodiscard]] double most() const;
  /// The heaviest grain's.
  [[nodiscard]] double most_mass() const;
  /// Of a grain.
  [[nodiscard]] double mean_mass() const;
  [[nodiscard]] double mean_volume() const { return mean_mass() * specific_volume(); }
  /// Of the spheres that hold a kilogram.
  [[nodiscard]] double specific_volume() const;
};

/// A grain that has yet to be placed.
struct Draw {
  double radius = 0;
  std::uint16_t ingredient = 0;
};

std::vector<double> radii_of(std::span<const Draw> draws);

}  // namespace trundle
