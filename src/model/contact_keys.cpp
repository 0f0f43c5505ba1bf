#include "model/contact_keys.hpp"

#include <functional>

#include "laws/friction_limits.hpp"

namespace trundle {

const std::vector<std::string> kNormalLawNames{"hertz", "linear", "formula"};
const std::vector<std::string> kDampingLawNames{"constant", "classic", "hunt-crossley", "hunt-crossley-1975"};

namespace {

double harmonic_mean(double a, double b) { return a + b > 0 ? 2 * a * b / (a + b) : 0; }

}  // namespace

double solid_rolling_friction(const ContactKeys::Rolling& rolling) {
  return rolling.is_resistance
             ? laws::rolling_friction_from_resistance(rolling.value, laws::kSolidInertiaRatio)
             : rolling.value;
}

ContactKeys mix_contact_keys(const ContactKeys& own, const ContactKeys& a, const ContactKeys& b,
                             std::string& fault) {
  ContactKeys mixed = own;
  const auto mix = [&]<class T>(std::optional<T> ContactKeys::* key, const auto& of_both) {
    const std::optional<T>&first = a.*key, &second = b.*key;
    if (!(own.*key))
      mixed.*key = first && second ? std::optional<T>(of_both(*first, *second)) : first ? first : second;
  };
  const auto must_agree = [&](const char* what) {
    return [&fault, what](const auto& first, const auto& second) {
      if (first != second) fault = std::string("they name different laws for '") + what + "'";
      return first;
    };
  };
  mix(&ContactKeys::normal, must_agree("normal"));
  if (!own.normal) {
    mix(&ContactKeys::normal_force, [&](const NormalFormula& first, const NormalFormula& second) {
      must_agree("normal_force")(first.text(), second.text());
      return first;
    });
  }
  mix(&ContactKeys::damping, must_agree("damping"));
  mix(&ContactKeys::stiffness, harmonic_mean);
  for (const auto key : {&ContactKeys::restitution, &ContactKeys::friction, &ContactKeys::tangential_damping,
                         &ContactKeys::slip_damping, &ContactKeys::twisting_friction, &ContactKeys::cohesion,
                         &ContactKeys::bounce_threshold}) {
    mix(key, min<double>);
  }
  mix(&ContactKeys::softened_stiffness, min<double>);
  mix(&ContactKeys::separate_twisting, std::logical_or<>());
  mix(&ContactKeys::rolling, [](const auto& first, const auto& second) {
    return solid_rolling_friction(first) >= solid_rolling_friction(second) ? first : second;
  });
  mix(&ContactKeys::patch, [&](const ContactKeys::Patch& first, const ContactKeys::Patch& second) {
    if (first.is_fixed != second.is_fixed) fault = "one has 'patch_radius' and the other 'surface_radius'";
    const double radius =
        first.is_fixed ? max(first.radius, second.radius) : harmonic_mean(first.radius, second.radius);
    return ContactKeys::Patch{radius, first.is_fixed};
  });
  if (mixed.normal == NormalLaw::kLinear && !mixed.stiffness) fault = "the linear law needs a 'stiffness'";
  if (!mixed.normal && mixed.stiffness) fault = "a 'stiffness' is set, which needs normal = \"linear\"";
  if (mixed.cohesion.value_or(0) > 0 && mixed.normal.value_or(NormalLaw::kHertz) != NormalLaw::kHertz)
    fault = "'cohesion' needs normal = \"hertz\", and no 'normal_force'";
  return mixed;
}

}  // namespace trundle
