#include "model/materials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collision/bounds.hpp"
#include "core/suggest.hpp"
#include "laws/restitution.hpp"
#include "model/contact_keys.hpp"

namespace trundle {
namespace {

// 1/E* and 1/G*, or one side's share of them.
struct Compliance {
  double normal = 0, shear = 0;
};

Compliance compliance_of(const Material& own, const Material& other) {
  const double young = own.young.value_or(other.young.value_or(1e9));
  const double poisson = own.poisson.value_or(other.poisson.value_or(0.3));
  return {(1 - poisson * poisson) / young, 2 * (2 - poisson) * (1 + poisson) / young};
}

void set_springs(PairLaw& pair, const Compliance& compliance) {
  pair.modulus = 1 / compliance.normal;
  pair.features.linear = pair.keys.normal == NormalLaw::kLinear;
  pair.features.formula = pair.keys.normal == NormalLaw::kFormula && pair.keys.normal_force;
  pair.law.cohesion = pair.keys.cohesion.value_or(0);
  pair.features.cohesion = pair.law.cohesion > 0;
  pair.features.hertz = !pair.features.linear && !pair.features.formula;
  pair.law.exponent = pair.features.formula ? pair.keys.normal_force->exponent(pair.modulus)
                      : pair.features.hertz ? 1.5
                                            : 1;
  pair.law.stiffness = pair.features.hertz ? 4.0 / 3 * pair.modulus : pair.keys.stiffness.value_or(1);
  pair.law.shear_stiffness =
      pair.features.hertz ? 8 / compliance.shear : laws::kLinearShearRatio * pair.law.stiffness;
}

void set_dashpots(PairLaw& pair) {
  laws::ContactLaw<double>& law = pair.law;
  const double restitution = max(pair.restitution(), laws::kLeastRestitution);
  const DampingLaw damping = pair.keys.damping.value_or(DampingLaw::kConstant);
  if (damping == DampingLaw::kConstant || damping == DampingLaw::kClassic) {
    const bool pulls = damping == DampingLaw::kClassic;
    pair.damping_ratio =
        pulls ? laws::pulling_damping_ratio(restitution) : laws::clamped_damping_ratio(restitution);
    law.damping = laws::dashpot_coefficient(pair.damping_ratio, law.exponent);
    law.least_force = pulls ? -kInfinity : 0;
  } else {
    law.damping = damping == DampingLaw::kHuntCrossley ? laws::hunt_crossley_coefficient(restitution)
                                                       : laws::hunt_crossley_1975_coefficient(restitution);
    law.is_hunt_crossley = 1;
    pair.features.hunt_crossley = pair.features.approach_speed = true;
  }
  const double shear_ratio =
      pair.features.hertz ? law.shear_stiffness / (law.exponent * law.stiffness) : laws::kLinearShearRatio;
  law.shear_damping = pair.keys.tangential_damping.value_or(1) * sqrt(shear_ratio);
  law.slip_damping = pair.keys.slip_damping.value_or(0);
  pair.features.slip_damping = law.slip_damping > 0;
}

void set_bounce_threshold(PairLaw& pair) {
  pair.law.bounce_threshold = pair.keys.bounce_threshold.value_or(0);
  if (pair.law.bounce_threshold == 0) return;
  pair.features.approach_speed = true;
  pair.damping_ratio = laws::clamped_damping_ratio(laws::kLeastRestitution);
  pair.law.dead_damping = laws::dashpot_coefficient(pair.damping_ratio, pair.law.exponent);
}

void set_friction(PairLaw& pair) {
  laws::ContactLaw<double>& law = pair.law;
  law.friction = pair.keys.friction.value_or(kDefaultFriction);
  law.rolling_friction = pair.keys.rolling ? solid_rolling_friction(*pair.keys.rolling) : 0;
  law.twisting_friction = pair.keys.twisting_friction.value_or(law.friction);
  if (const auto& patch = pair.keys.patch) {
    (patch->is_fixed ? law.patch_radius : law.surface_radius) = patch->radius;
    if (patch->radius == 0) law.twisting_friction = 0;
    pair.features.own_patch = true;
  }
  pair.features.rolling = law.rolling_friction > 0;
  pair.features.twisting = law.twisting_friction > 0;
}

std::string fault_message(const Material& a, const Material& b, const std::string& cause) {
  if (a.name.empty() || &a == &b) return b.origin.message(cause);
  return b.origin.message(fmt::format("cannot touch material {}: {}; settle it in [contact.{}.{}]",
                                      quoted_text(a.name), cause, a.name, b.name));
}

// `a` comes first in the list, so it is the one that may be rigid.
PairLaw make_pair_law(const Material& a, bool a_is_rigid, const Material& b, const ContactKeys& own) {
  PairLaw pair;
  pair.keys = mix_contact_keys(own, a.contact, b.contact, pair.fault);
  if (!pair.fault.empty()) pair.fault = fault_message(a, b, pair.fault);
  const Compliance first = a_is_rigid ? Compliance{} : compliance_of(a, b), second = compliance_of(b, a);
  set_springs(pair, {first.normal + second.normal, first.shear + second.shear});
  set_dashpots(pair);
  set_bounce_threshold(pair);
  set_friction(pair);
  return pair;
}

}  // namespace

double PairLaw::restitution() const {
  return keys.restitution.value_or(
      features.formula && keys.normal_force->has_own_damping() ? 1 : kDefaultRestitution);
}

double PairLaw::depth_under(double radius, double load, double most) const {
  return load > 0 ? bisect(0, most, [&](double depth) { return spring(radius, depth).force > load; }) : 0;
}

double PairLaw::depth_storing(double radius, double stored, double most) const {
  return stored > 0 ? bisect(0, most, [&](double depth) { return energy(radius, depth) > stored; }) : 0;
}

Materials::Materials(std::vector<Material> named, PairKeys own_keys) : materials_(kPlain + 1) {
  std::ranges::move(named, std::back_inserter(materials_));
  // People are soft and slip past each other, whatever they touch.
  materials_.emplace_back();
  for (MaterialIndex other = 0; other < size(); ++other) {
    own_keys[{other, of_walkers()}] = {.normal = NormalLaw::kLinear, .stiffness = 1e5, .friction = 0};
  }
  pairs_.resize(size() * size());
  for (MaterialIndex b = 0; b < size(); ++b) {
    for (MaterialIndex a = 0; a <= b; ++a) {
      const auto own = own_keys.find({a, b});
      pairs_[a * size() + b] = pairs_[b * size() + a] = make_pair_law(
          materials_[a], a == kRigid, materials_[b], own == own_keys.end() ? ContactKeys{} : own->second);
    }
  }
  const auto is_softened = [](const PairLaw& pair) {
    return pair.features.linear && pair.keys.softened_stiffness.value_or(kInfinity) < pair.law.stiffness;
  };
  if (std::ranges::any_of(pairs_, is_softened)) true_pairs_ = pairs_;
  for (PairLaw& pair : pairs_) {
    if (!is_softened(pair)) continue;
    pair.law.stiffness = *pair.keys.softened_stiffness;
    pair.law.shear_stiffness = laws::kLinearShearRatio * pair.law.stiffness;
  }
}

MaterialIndex Materials::named(const std::string& name, const Origin& origin) const {
  return index_of_material(std::span(materials_).first(of_walkers()).subspan(kPlain + 1), name, origin);
}

bool Materials::have_cohesion() const {
  return std::ranges::any_of(pairs_, [](const PairLaw& pair) { return pair.features.cohesion; });
}

MaterialIndex index_of_material(std::span<const Material> named, const std::string& name,
                                const Origin& origin) {
  std::vector<std::string> names;
  for (const Material& material : named) {
    if (material.name == name) return static_cast<MaterialIndex>(Materials::kPlain + 1 + names.size());
    names.push_back(material.name);
  }
  origin.refuse(
      fmt::format("unknown material {}; {}", quoted_text(name),
                  names.empty() ? "the scene has no [material.NAME] table" : suggestion(name, names)));
}

}  // namespace trundle
