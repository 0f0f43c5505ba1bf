#include "setup/read_forces.hpp"
#include "setup/readers.hpp"

namespace trundle {
namespace {

lang::Constant read_constant(const Field& field) {
  if (!field.is_list()) return lang::Constant::scalar(field.constant(field.dimension()), field.dimension());
  // The first part that has a unit speaks for all, as in [0, 0, "2 m/s"].
  const std::vector<Field> parts = field.list(3);
  const auto with_unit = std::ranges::find_if(parts, &Field::is_text);
  const Dimension dimension = with_unit == parts.end() ? dim::kNone : with_unit->dimension();
  return lang::Constant::vector(
      {parts[0].constant(dimension), parts[1].constant(dimension), parts[2].constant(dimension)}, dimension);
}

}  // namespace

lang::Library read_library(const Table& scene, InputFiles& files) {
  lang::Library library;
  if (const std::optional<Field> world = scene.find("world"); world && world->is_table()) {
    if (const std::optional<Field> laws = Table(*world).find("laws")) {
      for (const Field& file : laws->list())
        library.load_file(files.resolve(file).string(), file.origin().where);
    }
  }
  if (const std::optional<Field> constants = scene.find("constants")) {
    for (const Field& field : constants->entries())
      library.define(field.name(), read_constant(field), field.origin().where);
  }
  if (library.find_constant("gravity") == nullptr && library.find_law("gravity") == nullptr) {
    const auto [x, y, z] = read_world(scene).gravity;
    library.define("gravity", lang::Constant::vector({x, y, z}, dim::kAcceleration));
  }
  return library;
}

}  // namespace trundle
