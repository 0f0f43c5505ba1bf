#include "app/cli/commands.hpp"

#include <fmt/format.h>

#include "app/cli/launch.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/stopping.hpp"
#include "trundle/trundle.hpp"

namespace trundle::cli {
namespace {

void print_rest(const Simulation& simulation) {
  constexpr std::size_t kMostListed = 16;
  if (simulation.bodies().size() > kMostListed) return;
  for (const BodyId id : simulation.bodies()) {
    const BodyState body = simulation.body(id);
    if (body.rest_since.value_or(0) == 0) continue;
    fmt::print("{} came to rest at t = {:.4g} s, at [{:.4g}, {:.4g}, {:.4g}] m\n", body.name,
               *body.rest_since, body.position[0], body.position[1], body.position[2]);
  }
}

}  // namespace

Scene load_scene(const SceneArguments& arguments) {
  Scene scene = Scene::load(arguments.file, arguments.skip_unsupported);
  for (const std::string& setting : arguments.settings) scene.assign(setting);
  return scene;
}

int run_command(const SceneArguments& scene, const RunArguments& arguments) {
  Simulation simulation(load_scene(scene), arguments.threads,
                        arguments.device == "cuda" ? Device::kCuda : Device::kCpu);
  const std::filesystem::path folder = arguments.folder.empty()
                                           ? "results" / std::filesystem::path(scene.file).stem()
                                           : std::filesystem::path(arguments.folder);
  ProgressBar bar;
  std::size_t warned = 0;
  const auto warn = [&] {
    for (const std::vector<std::string> warnings = simulation.warnings(); warned < warnings.size();
         ++warned) {
      bar.clear();
      fmt::print(stderr, "warning: {}\n", warnings[warned]);
    }
  };
  warn();
  hold_signals();
  const ProgressCallback on_progress = [&](const Progress& progress) {
    warn();
    if (!arguments.quiet) bar.show(progress);
    return !must_stop(arguments.time_limit);
  };
  const EarlierResults earlier = arguments.overwrite ? EarlierResults::kOverwrite : EarlierResults::kKeep;
  const bool finished = arguments.resume ? simulation.resume(folder, on_progress)
                                         : simulation.run(folder, on_progress, earlier);
  bar.clear();
  warn();
  if (!arguments.quiet) {
    print_rest(simulation);
    fmt::print("{} at t = {:.6g} s, after {} steps in {}. Results are in {}\n",
               finished ? "Done" : early_stop().words, simulation.time(), simulation.steps(),
               duration_text(bar.seconds()), folder.string());
    if (!finished && std::filesystem::exists(folder / "checkpoint")) fmt::print("To go on, add --resume\n");
    fmt::print("{}", describe_ranks());
  }
  return finished ? kDone : early_stop().status;
}

int check_command(const SceneArguments& scene) {
  fmt::print("{}", load_scene(scene).check());
  return kDone;
}

int convert_command(const SceneArguments& arguments) {
  const Scene scene = load_scene(arguments);
  for (const std::string& warning : scene.warnings()) fmt::print(stderr, "warning: {}\n", warning);
  fmt::print("{}", scene.toml());
  return kDone;
}

int example_command(const std::string& name) {
  std::string list;
  for (const Example& example : examples()) {
    if (example.name == name) {
      fmt::print("{}", example.toml);
      return kDone;
    }
    list += fmt::format("  {:<12}{}\n", example.name, example.summary);
  }
  if (!name.empty())
    throw InputError(fmt::format("there is no example '{}'. These there are:\n{}", name, list));
  fmt::print("{}\nTo try one: trundle example NAME > NAME.toml && trundle run NAME.toml\n", list);
  return kDone;
}

}  // namespace trundle::cli
