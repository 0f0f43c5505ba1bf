#include "setup/read_flow.hpp"

namespace trundle {
namespace {

// An ingredient takes from the table what it does not give itself.
Ingredient read_ingredient(const Table& own, const Table& table, const Model& model, InputFiles& files,
                           std::optional<std::uint32_t> clump_shape) {
  const MaterialIndex material =
      material_of(own, model.materials, material_of(table, model.materials, Materials::kPlain));
  const Field radius = (own.find("radius") || !table.find("radius") ? own : table).get("radius");
  Ingredient ingredient{read_sizes(radius, files), material, model.materials[material].density};
  if (clump_shape) ingredient.density *= model.clump_shapes[*clump_shape].volume / sphere_volume(1);
  if (!(ingredient.mass_of(ingredient.sizes.least()) > 1e-50 &&
        ingredient.mass_of(ingredient.sizes.most()) < 1e50))
    radius.refuse("gives grains a mass below 1e-50 kg or above 1e50 kg");
  return ingredient;
}

}  // namespace

Mix read_mix(const Table& table, const Model& model, InputFiles& files,
             std::optional<std::uint32_t> clump_shape) {
  constexpr std::size_t kMostIngredients = 256;
  const std::optional<Field> list = table.find("mix");
  if (!list) return {{read_ingredient(table, table, model, files, clump_shape)}};
  const std::vector<Field> items = list->list();
  if (items.size() > kMostIngredients) list->refuse("may have at most 256 ingredients");
  Mix mix;
  double whole = 0;
  for (const Field& item : items) {
    const Table own = item.table({"material", "radius", "share"});
    Ingredient ingredient = read_ingredient(own, table, model, files, clump_shape);
    whole += ingredient.share = own.get("share").number(dim::kNone, Range::kNotNegative);
    if (ingredient.share > 0) mix.ingredients.push_back(std::move(ingredient));
  }
  if (mix.ingredients.empty()) list->refuse("needs an ingredient whose 'share' is above 0");
  for (Ingredient& ingredient : mix.ingredients) ingredient.share /= whole;
  return mix;
}

}  // namespace trundle
