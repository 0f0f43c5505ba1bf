#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/launch.hpp"
#include "app/cli/stopping.hpp"
#include "trundle/trundle.hpp"

namespace trundle::cli {
namespace {

void add_scene_options(CLI::App& command, SceneArguments& scene) {
  command.add_option("SCENE", scene.file, "The scene file: TOML, Gazebo's SDF or URDF")->required();
  command.add_option("--set", scene.settings, "Change a key, as in --set world.duration=2")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--skip-unsupported", scene.skip_unsupported,
                   "Leave out SDF or URDF models and parts that cannot be simulated, with a warning");
}

void add_time_limit(CLI::App& command, RunArguments& run) {
  command
      .add_option_function<std::string>(
          "--time-limit", [&run](const std::string& text) { run.time_limit = read_time_limit(text); },
          "Stop after this much clock time, such as \"2 h\", so that it can be resumed")
      ->type_name("TIME");
}

CLI::App& add_prove_command(CLI::App& app, ProveArguments& arguments) {
  CLI::App& prove = *app.add_subcommand("prove", "Run every law's proofs on this build");
  prove.add_option("LAW", arguments.laws, "Prove only these laws");
  prove.add_option("-o,--output", arguments.folder, "A folder for proofs.html and proofs.json")
      ->type_name("DIR");
  prove.add_option("--set", arguments.settings, "Change a key in every proof's scene, to see what notices")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  return prove;
}

CLI::App& add_view_command(CLI::App& app, SceneArguments& scene, ViewArguments& arguments) {
  CLI::App& view =
      *app.add_subcommand("view", "Watch and change a scene live in a browser, or replay results");
  add_scene_options(view, scene);
  view.get_option("SCENE")->required(false)->description("A scene file or a results folder (an empty world)");
  view.add_option("--port", arguments.port, "The port, on this machine only (any that is free)")
      ->check(CLI::Range(1, 65535));
  view.add_option("--threads", arguments.threads, "How many threads to use (all cores)")
      ->check(CLI::Range(1, 1024));
  return view;
}

void add_study_options(CLI::App& command, SceneArguments& scene, RunArguments& run) {
  add_scene_options(command, scene);
  command
      .add_option("-o,--output", run.folder,
                  fmt::format("The folder for the results (results/NAME-{})", command.get_name()))
      ->type_name("DIR");
  command.add_option("--threads", run.threads, "How many threads to use (all cores); it changes no result")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--resume", run.resume,
                   "Refuse a folder that holds another study. The same one always goes on where it stopped");
  command.add_flag("--overwrite", run.overwrite, "Start anew, and replace any earlier results")
      ->excludes("--resume");
  add_time_limit(command, run);
  command.add_flag("--quiet", run.quiet, "Print only warnings and errors");
}

void add_repeated(CLI::App& command, const char* name, const char* form, std::vector<std::string>& values,
                  const char* help) {
  command.add_option(name, values, help)->type_name(form)->allow_extra_args(false)->required();
}

CLI::App& add_sweep_command(CLI::App& app, SceneArguments& scene, StudyArguments& arguments) {
  CLI::App& sweep =
      *app.add_subcommand("sweep", "Run a scene for many values of its keys, and tabulate them");
  add_repeated(sweep, "--vary", "KEY=VALUES", arguments.keys,
               "A key with LOW:HIGH:COUNT, or with a list A,B");
  add_repeated(sweep, "--measure", "NAME.COLUMN", arguments.measures,
               "The last value of a body, joint, surface, outlet or probe, as in cue.x");
  add_study_options(sweep, scene, arguments.run);
  return sweep;
}

CLI::App& add_fit_command(CLI::App& app, SceneArguments& scene, StudyArguments& arguments) {
  CLI::App& fit = *app.add_subcommand("fit", "Find the values of keys that match measurements");
  add_repeated(fit, "--vary", "KEY=LOW:HIGH", arguments.keys, "A key to find, and its bounds");
  add_repeated(fit, "--to", "FILE|TARGET", arguments.data,
               "A measured track, or a last value as in heap.slope=28deg");
  fit.add_option("--runs", arguments.most_runs, "The most runs (for each key 30 if runs scatter, else 400)")
      ->check(CLI::Range(1, 100'000));
  add_study_options(fit, scene, arguments.run);
  return fit;
}

int dispatch(int argc, char** argv) {
  CLI::App app("Trundle simulates things that roll, spin, collide and come to rest.", "trundle");
  app.set_version_flag("--version", "trundle " + version());
  app.require_subcommand(0, 1);
  SceneArguments scene;
  RunArguments arguments;
  std::string example_name;

  CLI::App& run = *app.add_subcommand("run", "Run a scene and write its results");
  add_scene_options(run, scene);
  run.add_option("-o,--output", arguments.folder, "The folder for the results (results/NAME)")
      ->type_name("DIR");
  run.add_option("--threads", arguments.threads, "How many threads to use (all cores); it changes no result")
      ->check(CLI::Range(1, 1024));
  run.add_option("--device", arguments.device, "Where the grains are moved (cpu)")
      ->check(CLI::IsMember({"cpu", "cuda"}));
  run.add_flag("--resume", arguments.resume, "Go on from the folder's checkpoint, or extend a finished run");
  run.add_flag("--overwrite", arguments.overwrite,
               "Replace earlier results that would otherwise be moved to a numbered folder")
      ->excludes("--resume");
  add_time_limit(run, arguments);
  run.add_flag("--quiet", arguments.quiet, "Print only warnings and errors");
  StudyArguments study;
  const CLI::App& sweep = add_sweep_command(app, scene, study);
  const CLI::App& fit = add_fit_command(app, scene, study);
  CLI::App& check =
      *app.add_subcommand("check", "Show what would run: the step, the pair table, defaults, warnings");
  add_scene_options(check, scene);
  CLI::App& convert = *app.add_subcommand("convert", "Print a Gazebo world, or any scene, as TOML");
  add_scene_options(convert, scene);
  CLI::App& example = *app.add_subcommand("example", "List the built-in scenes, or print one");
  example.add_option("NAME", example_name, "The scene to print");
  ViewArguments viewing;
  const CLI::App& view = add_view_command(app, scene, viewing);
  ProveArguments proofs;
  const CLI::App& prove = add_prove_command(app, proofs);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  if (run.parsed()) return run_command(scene, arguments);
  if (sweep.parsed()) return sweep_command(scene, study);
  if (fit.parsed()) return fit_command(scene, study);
  if (check.parsed()) return check_command(scene);
  if (convert.parsed()) return convert_command(scene);
  if (view.parsed()) return view_command(scene, viewing);
  if (prove.parsed()) return prove_command(proofs);
  if (example.parsed()) return example_command(example_name);
  fmt::print(stderr, "{}", app.help());
  return kBadInput;
}

int dispatch_and_report(int argc, char** argv) {
  const auto fail = [](const char* message, int status) {
    fmt::print(stderr, "error: {}\n", message);
    return status;
  };
  try {
    const int status = dispatch(argc, argv);
    const bool is_cut = status == kDone && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0);
    return is_cut ? fail("cannot write to the standard output", kRunFailed) : status;
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kRunFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kRunFailed);
  }
}

}  // namespace
}  // namespace trundle::cli

int main(int argc, char** argv) {
  return trundle::cli::launch(argc, argv, [&] { return trundle::cli::dispatch_and_report(argc, argv); });
}
