// How well materials are mixed: M = (s0^2 - s^2) / (s0^2 - sr^2) (Lacey, 1954). s^2 is the variance among
// samples of a material's share by number, s0^2 its value if each sample were pure, and sr^2 that which is to
// be expected if the grains were dealt out at random. The variances of all materials are added.
#pragma once

#include <span>

#include "model/materials.hpp"

namespace trundle {

struct MaterialPoint {
  Vec3 position;
  MaterialIndex material;
};

/// 0 if the materials lie apart, and about 1 if they are mixed at random. Also 0 for one material, or for too
/// few points to give two samples. Reorders the points.
double lacey_index(std::span<MaterialPoint> points);

}  // namespace trundle
