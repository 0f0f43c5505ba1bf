#include "setup/readers.hpp"
#include "setup/solver_limits.hpp"

namespace trundle {
namespace {

constexpr double kLongestWaitForRest = 60;

PeriodicCell read_cell(const Field& field) {
  PeriodicCell cell;
  for (const Field& entry : field.table({"x", "y", "z"}).entries()) {
    const auto axis = static_cast<std::size_t>(entry.name()[0] - 'x');
    const std::vector<Field> ends = entry.list(2);
    cell.low[axis] = ends[0].number(dim::kLength);
    cell.period[axis] = ends[1].number(dim::kLength) - cell.low[axis];
    if (cell.period[axis] <= 0) entry.refuse("must be [low, high], with high above low");
  }
  return cell;
}

void read_world_table(const Field& field, World& world) {
  const Table table = field.table({"duration", "gravity", "step", "until", "periodic", "seed", "precision",
                                   "laws", "solver", "tolerance"});
  world.origin = table.origin();
  world.duration = table.number_if("duration", dim::kTime, Range::kNotNegative);
  world.gravity = table.vector_or("gravity", dim::kAcceleration, world.gravity);
  if (const auto step = table.find("step")) {
    world.step = step->number(dim::kTime, Range::kPositive);
    world.step_origin = step->origin();
  }
  if (const auto until = table.find("until")) world.until_rest = until->choice({"rest"}) == 0;
  world.is_open_ended = world.until_rest && !world.duration;
  if (world.is_open_ended) world.duration = kLongestWaitForRest;
  if (const auto periodic = table.find("periodic")) {
    world.cell = read_cell(*periodic);
    world.cell_origin = periodic->origin();
  }
  if (const auto seed = table.find("seed")) world.seed = seed->whole_number(std::uint64_t{1} << 53);
  if (const auto precision = table.find("precision")) {
    world.is_precision_given = true;
    world.precision = static_cast<Precision>(precision->choice({"double", "mixed"}));
  }
}

}  // namespace

World read_world(const Table& scene) {
  World world{.origin = {scene.origin().where, "world"}};
  if (const std::optional<Field> field = scene.find("world")) read_world_table(*field, world);
  choose_solver(scene, world);
  return world;
}

OutputPlan read_output(const Table& scene) {
  OutputPlan output;
  const std::optional<Field> field = scene.find("output");
  if (!field) return output;
  const Table table = field->table({"every", "frames", "contacts", "checkpoint_every", "sample_steps"});
  output.every = table.number_if("every", dim::kTime, Range::kPositive);
  if (const auto frames = table.find("frames")) output.frames = frames->whole_number(10'000);
  output.checkpoint_every = table.number_if("checkpoint_every", dim::kTime, Range::kNotNegative);
  output.contacts = table.flag_or("contacts", false);
  if (const auto steps = table.find("sample_steps")) {
    output.sample_steps = steps->whole_number(1'000'000);
    if (output.sample_steps == 0) steps->refuse("must be at least 1");
  }
  return output;
}

}  // namespace trundle
