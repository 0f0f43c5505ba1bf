#pragma once

#include "collision/body_points.hpp"

namespace trundle {

/// Sorts a solid's points into patches of one `part` each, gives each point its weight, and removes those
/// that do not press.
///
/// A corner of a patch's outline weighs the angle by which the outline turns there, over a right angle, and
/// at most 1. Turning adds up, so a face counts as four contacts however many corners it has, nothing jumps
/// when a corner splits in two, and a seam counts for nothing. A bump that stands out of the outline's plane
/// weighs 1. A patch counts as one contact at least, and points that are much nearer together than `size`,
/// the contact radius, count as one.
void weigh_points(double size, std::uint16_t BodyPoint::* part, BodyPoints& points);

}  // namespace trundle
