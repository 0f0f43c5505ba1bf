#include <fmt/format.h>

#include "model/contact_keys.hpp"
#include "setup/read_formula.hpp"
#include "setup/readers.hpp"

namespace trundle {
namespace {

const std::vector<std::string> kContactKeyNames{"normal",
                                                "normal_force",
                                                "stiffness",
                                                "restitution",
                                                "bounce_threshold",
                                                "damping",
                                                "friction",
                                                "tangential_damping",
                                                "slip_damping",
                                                "rolling_friction",
                                                "rolling_resistance",
                                                "twisting_friction",
                                                "patch_radius",
                                                "surface_radius",
                                                "cohesion",
                                                "separate_twisting",
                                                "softened_stiffness"};

// Reads one of two keys that say the same thing in different ways, as {value, is the second}.
template <class Either>
std::optional<Either> read_either(const Table& table, const char* first, const char* second,
                                  Dimension dimension) {
  if (const auto value = table.number_if(first, dimension, Range::kNotNegative)) {
    table.forbid({second}, std::string("give either this or '") + first + "', not both");
    return Either{*value, false};
  }
  const auto value = table.number_if(second, dimension, Range::kNotNegative);
  return value ? std::optional(Either{*value, true}) : std::nullopt;
}

NormalFormula read_normal_formula(const Field& field, const lang::Library& library) {
  using lang::Type;
  return {field.text(), field.origin(),
          read_formula(field,
                       {{"depth", Type::scalar(dim::kLength)},
                        {"rate", Type::scalar(dim::kSpeed)},
                        {"radius", Type::scalar(dim::kLength)},
                        {"modulus", Type::scalar(dim::kPressure)}},
                       Type::scalar(dim::kForce), library)};
}

ContactKeys read_contact_keys(const Table& table, const lang::Library& library) {
  const auto coefficient = [&](const char* key) {
    return table.number_if(key, dim::kNone, Range::kNotNegative);
  };
  ContactKeys keys{
      .stiffness = table.number_if("stiffness", dim::kStiffness, Range::kPositive),
      .restitution = table.number_if("restitution", dim::kNone, Range::kZeroToOne),
      .friction = coefficient("friction"),
      .tangential_damping = coefficient("tangential_damping"),
      .slip_damping = table.number_if("slip_damping", dim::kNone / dim::kSpeed, Range::kNotNegative),
      .twisting_friction = coefficient("twisting_friction"),
      .cohesion = table.number_if("cohesion", dim::kStiffness, Range::kNotNegative),
      .bounce_threshold = table.number_if("bounce_threshold", dim::kSpeed, Range::kNotNegative),
      .rolling =
          read_either<ContactKeys::Rolling>(table, "rolling_friction", "rolling_resistance", dim::kNone),
      .patch = read_either<ContactKeys::Patch>(table, "surface_radius", "patch_radius", dim::kLength)};
  keys.softened_stiffness = table.number_if("softened_stiffness", dim::kStiffness, Range::kPositive);
  if (table.find("separate_twisting")) keys.separate_twisting = table.flag_or("separate_twisting", false);
  if (const auto field = table.find("normal"))
    keys.normal = static_cast<NormalLaw>(field->choice({kNormalLawNames[0], kNormalLawNames[1]}, "law"));
  if (const auto field = table.find("damping")) {
    keys.damping = static_cast<DampingLaw>(field->choice(kDampingLawNames, "law"));
  }
  if (const auto field = table.find("normal_force")) {
    if (keys.normal) field->refuse("takes the place of the law named by 'normal'; give only one");
    keys.normal = NormalLaw::kFormula;
    keys.normal_force = read_normal_formula(*field, library);
  }
  if (keys.normal && keys.normal != NormalLaw::kLinear)
    table.forbid({"stiffness", "softened_stiffness"}, "is for normal = \"linear\" only");
  return keys;
}

Material read_material(const Field& field, const lang::Library& library) {
  std::vector<std::string> keys{"density", "young", "poisson"};
  keys.insert(keys.end(), kContactKeyNames.begin(), kContactKeyNames.end());
  const Table table = field.table(keys);
  if (field.name().empty()) field.refuse("a material's name cannot be empty");
  Material material{.name = field.name(),
                    .origin = field.origin(),
                    .young = table.number_if("young", dim::kPressure, Range::kPositive),
                    .poisson = table.number_if("poisson", dim::kNone),
                    .contact = read_contact_keys(table, library)};
  material.density = table.number_if("density", dim::kDensity, Range::kPositive).value_or(material.density);
  if (material.poisson && !(*material.poisson > -1 && *material.poisson <= 0.5)) {
    table.get("poisson").refuse(
        fmt::format("must be above -1 and at most 0.5, but is {}", *material.poisson));
  }
  return material;
}

}  // namespace

Materials read_materials(const Table& scene, const lang::Library& library) {
  std::vector<Material> named;
  for (const Field& field : scene.entries_of("material")) {
    if (named.size() == Materials::kMost)
      field.refuse(fmt::format("a scene may have at most {} materials", Materials::kMost));
    named.push_back(read_material(field, library));
  }
  Materials::PairKeys own_keys;
  for (const Field& first : scene.entries_of("contact")) {
    for (const Field& second : first.entries()) {
      if (!second.is_table())
        second.refuse("must be in a table that names two materials, as in [contact.A.B]");
      const MaterialIndex a = index_of_material(named, first.name(), second.origin()),
                          b = index_of_material(named, second.name(), second.origin());
      if (!own_keys.emplace(std::minmax(a, b), read_contact_keys(second.table(kContactKeyNames), library))
               .second) {
        second.refuse("this pair already has a table, with the names the other way round");
      }
    }
  }
  return {std::move(named), std::move(own_keys)};
}

MaterialIndex material_of(const Table& table, const Materials& materials, MaterialIndex otherwise) {
  const std::optional<Field> field = table.find("material");
  return field ? materials.named(field->text(), field->origin()) : otherwise;
}

}  // namespace trundle
