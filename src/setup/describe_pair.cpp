#include "setup/describe_pair.hpp"

#include <fmt/format.h>

#include <set>

#include "model/contact_keys.hpp"

namespace trundle {

std::vector<std::pair<MaterialIndex, MaterialIndex>> pairs_that_meet(const Statistics& statistics) {
  std::set<std::pair<MaterialIndex, MaterialIndex>> seen;
  std::vector<std::pair<MaterialIndex, MaterialIndex>> pairs;
  for (const MaterialPair& met : statistics.pairs) {
    if (seen.insert(std::minmax(met.sphere, met.other)).second) pairs.emplace_back(met.sphere, met.other);
  }
  return pairs;
}

std::string material_title(const Materials& materials, MaterialIndex index) {
  if (index == materials.of_walkers()) return "a walker";
  return index == Materials::kRigid   ? "a rigid surface"
         : index == Materials::kPlain ? "no material"
                                      : materials[index].name;
}

std::vector<PairRow> pair_rows(const Materials& materials, MaterialIndex a, MaterialIndex b) {
  const PairLaw& pair = materials.pair(a, b);
  const ContactKeys& keys = pair.keys;
  std::vector<PairRow> rows;
  const auto row = [&](const char* key, std::string value, bool is_default = false) {
    rows.push_back({key, std::move(value), is_default});
  };
  const auto number = [&](const char* key, const std::optional<double>& given, double value,
                          Dimension dimension = {}) {
    row(key, si_text(given.value_or(value), dimension), !given);
  };
  row("normal", kNormalLawNames[static_cast<std::size_t>(keys.normal.value_or(NormalLaw::kHertz))],
      !keys.normal);
  if (!pair.features.linear)
    row("modulus E*", si_text(pair.modulus, dim::kPressure), !materials[a].young && !materials[b].young);
  if (pair.features.formula) row("normal_force", keys.normal_force->text());
  if (pair.features.linear) number("stiffness", keys.stiffness, 0, dim::kStiffness);
  if (keys.softened_stiffness) row("softened_stiffness", si_text(*keys.softened_stiffness, dim::kStiffness));
  row("damping", kDampingLawNames[static_cast<std::size_t>(keys.damping.value_or(DampingLaw::kConstant))],
      !keys.damping);
  number("restitution", keys.restitution, pair.restitution());
  if (keys.bounce_threshold) number("bounce_threshold", keys.bounce_threshold, 0, dim::kSpeed);
  number("friction", keys.friction, pair.law.friction);
  number("tangential_damping", keys.tangential_damping, 1);
  number("slip_damping", keys.slip_damping, 0, dim::kNone / dim::kSpeed);
  const ContactKeys::Rolling rolling = keys.rolling.value_or(ContactKeys::Rolling{});
  row(rolling.is_resistance ? "rolling_resistance" : "rolling_friction",
      si_text(rolling.value, dim::kNone) + (rolling.value == 0 ? ", so nothing stops a rolling ball" : ""),
      !keys.rolling);
  number("twisting_friction", keys.twisting_friction, pair.law.twisting_friction);
  if (keys.separate_twisting) row("separate_twisting", *keys.separate_twisting ? "true" : "false");
  if (keys.cohesion) row("cohesion", fmt::format("{:.4g} J/m^2", *keys.cohesion));
  if (keys.patch) {
    row(keys.patch->is_fixed ? "patch_radius" : "surface_radius", si_text(keys.patch->radius, dim::kLength));
  } else {
    row("patch", "Hertz's", true);
  }
  return rows;
}

}  // namespace trundle
