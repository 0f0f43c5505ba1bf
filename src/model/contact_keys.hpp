#pragma once

#include "model/materials.hpp"

namespace trundle {

inline constexpr double kDefaultRestitution = 0.5;
inline constexpr double kDefaultFriction = 0.5;

extern const std::vector<std::string> kNormalLawNames;
extern const std::vector<std::string> kDampingLawNames;

/// The keys for a pair of materials: `own`, from their [contact] table, and else the two materials' mixed.
/// Sets `fault` if they cannot be mixed.
ContactKeys mix_contact_keys(const ContactKeys& own, const ContactKeys& a, const ContactKeys& b,
                             std::string& fault);

/// As the rolling friction of a solid sphere.
double solid_rolling_friction(const ContactKeys::Rolling& rolling);

}  // namespace trundle
