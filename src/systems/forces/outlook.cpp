#include "systems/forces/outlook.hpp"

#include <optional>

#include "language/variation.hpp"

namespace trundle {
namespace {

lang::Variation variation_between(const AppliedForce& force, const Course& course, double begin, double end) {
  const AppliedForce::Inputs first = course.at(begin), last = course.at(end);
  std::array<lang::Range, AppliedForce::kSlots> ranges;
  for (std::size_t slot = 0; slot < ranges.size(); ++slot)
    ranges[slot] = {min(first[slot], last[slot]), max(first[slot], last[slot])};
  return lang::variation_over(force.formula, ranges);
}

// The last instant before the formula first goes another way. Ranges can be too wide to rule that out where
// it never does, as between two sides that are equal, so the tries are limited.
std::optional<double> first_switch(const AppliedForce& force, const Course& course, double end,
                                   double brief) {
  constexpr int kMostTries = 400;
  double begin = course.now(), width = end - begin;
  for (int tries = 0; tries < kMostTries && begin < end; ++tries) {
    const double next = min(begin + width, end);
    if (variation_between(force, course, begin, next).may_switch) {
      if (width > brief) {
        width /= 2;
        continue;
      }
      if (variation_between(force, course, begin, begin).ways !=
          variation_between(force, course, next, next).ways)
        return begin;
    }
    begin = next;
    width *= 2;
  }
  return std::nullopt;
}

}  // namespace

AppliedForce::Inputs Course::at(double time) const {
  AppliedForce::Inputs later = inputs;
  const double ahead = time - now();
  const Vec3 way = ahead * (velocity + (0.5 * ahead) * acceleration);
  for (std::size_t axis = 0; axis < 3; ++axis) later[AppliedForce::kPosition + axis] += way[axis];
  later[AppliedForce::kTime] = time;
  return later;
}

bool narrow_to_window(const AppliedForce& force, double now, Outlook& outlook) {
  const double edge = now < force.from ? force.from : force.until;
  if (now < edge && edge <= outlook.until) outlook = {edge, true};
  return force.from <= now && now < force.until;
}

void narrow_to_formula(const AppliedForce& force, const Course& course, double scale, Outlook& outlook) {
  const double now = course.now(), brief = instant(now, scale);
  while (outlook.until > now) {
    const lang::Variation variation = variation_between(force, course, now, outlook.until);
    const double span = outlook.until - now;
    if (variation.change > 1 && span > 1000 * brief) {
      outlook = {now + span * max(0.125, 0.9 / variation.change)};
      continue;
    }
    outlook.is_singular = outlook.is_singular || variation.change > 1;
    if (!variation.may_switch) return;
    if (const auto time = first_switch(force, course, outlook.until, brief)) outlook = {*time, true};
    return;
  }
}

}  // namespace trundle
