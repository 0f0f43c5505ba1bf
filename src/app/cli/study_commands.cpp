#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/stopping.hpp"

namespace trundle::cli {
namespace {

StudyOptions options_of(const SceneArguments& scene, const StudyArguments& arguments, const char* kind,
                        ProgressBar& bar) {
  const RunArguments& run = arguments.run;
  const std::string name = std::filesystem::path(scene.file).stem().string() + "-" + kind;
  hold_signals();
  return {run.folder.empty() ? std::filesystem::path("results") / name : std::filesystem::path(run.folder),
          run.threads,
          run.resume,
          run.overwrite ? EarlierResults::kOverwrite : EarlierResults::kKeep,
          arguments.most_runs,
          [&run, &bar](const StudyProgress& progress) {
            if (!run.quiet) bar.show(progress);
            return !must_stop(run.time_limit);
          }};
}

int tell_of_interruption(const StudyArguments& arguments, const StudyOptions& options) {
  if (!arguments.run.quiet) {
    fmt::print("{}. The runs so far are in {}\nTo go on, give the same command again\n", early_stop().words,
               options.folder.string());
  }
  return early_stop().status;
}

// One line for all the rows that have something to say.
template <class Say>
void warn_of_rows(const std::vector<SweepRow>& rows, const char* what, const Say& say) {
  const auto speaks = [&](const SweepRow& row) { return !say(row).empty(); };
  const auto first = std::ranges::find_if(rows, speaks);
  if (first == rows.end()) return;
  fmt::print(stderr, "warning: {} of {} runs {}; the first, in row {}: {}\n",
             std::ranges::count_if(rows, speaks), rows.size(), what, first - rows.begin() + 1, say(*first));
}

}  // namespace

int sweep_command(const SceneArguments& scene, const StudyArguments& arguments) {
  std::vector<SweptKey> keys(arguments.keys.size());
  std::ranges::transform(arguments.keys, keys.begin(), SweptKey::parse);
  ProgressBar bar;
  const StudyOptions options = options_of(scene, arguments, "sweep", bar);
  const std::vector<StudyMeasure> measures(arguments.measures.begin(), arguments.measures.end());
  const SweepResult result = sweep(load_scene(scene), keys, measures, options);
  bar.clear();
  if (!result.is_complete) return tell_of_interruption(arguments, options);
  warn_of_rows(result.rows, "failed", [](const SweepRow& row) { return row.error; });
  warn_of_rows(result.rows, "have warnings",
               [](const SweepRow& row) { return row.warnings.empty() ? "" : row.warnings[0]; });
  if (arguments.run.quiet) return kDone;
  fmt::print("Done: {} runs in {}{}. Results are in {}\n", result.rows.size(), duration_text(bar.seconds()),
             result.reused > 0 ? fmt::format(", of which {} were there already", result.reused) : "",
             options.folder.string());
  return kDone;
}

int fit_command(const SceneArguments& scene, const StudyArguments& arguments) {
  std::vector<FittedKey> keys;
  std::ranges::transform(arguments.keys, std::back_inserter(keys), FittedKey::parse);
  FitData data;
  for (const std::string& text : arguments.data) {
    std::error_code no_file;
    if (text.find('=') == std::string::npos || std::filesystem::exists(text, no_file)) {
      data.tracks.emplace_back(text);
    } else {
      data.targets.push_back(FitTarget::parse(text));
    }
  }
  ProgressBar bar;
  const StudyOptions options = options_of(scene, arguments, "fit", bar);
  const FitResult result = fit(load_scene(scene), keys, data, options);
  bar.clear();
  if (result.values.empty()) return tell_of_interruption(arguments, options);
  for (const std::string& warning : result.warnings) fmt::print(stderr, "warning: {}\n", warning);
  if (arguments.run.quiet) return kDone;
  std::string settings;
  for (const FittedValue& value : result.values) {
    fmt::print("{} = {}\n", value.key, value.reading);
    const char* quote = value.text.find_first_of(" \"[*()") == std::string::npos ? "" : "'";
    const std::string setting = fmt::format(" --set {0}{1}{0}", quote, value.text);
    if (settings.find(setting) == std::string::npos) settings += setting;
  }
  fmt::print("The residual is {:.3g}{}, in SI. To run this fit, add{}\n", result.residual,
             result.noise > 0 ? fmt::format(" and runs scatter by {:.3g}", result.noise) : "", settings);
  fmt::print("Done: {} runs in {}. Results are in {}\n", result.runs, duration_text(bar.seconds()),
             options.folder.string());
  return kDone;
}

}  // namespace trundle::cli
