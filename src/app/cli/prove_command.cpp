#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/commands.hpp"
#include "app/proofs/prove.hpp"

namespace trundle::cli {

int prove_command(const ProveArguments& arguments) {
  std::vector<proofs::Outcome> outcomes;
  for (const proofs::Law& law : proofs::laws_named(arguments.laws)) {
    fmt::print("{}\n", law.name);
    std::fflush(stdout);
    for (proofs::Outcome& outcome : proofs::prove(law, arguments.settings)) {
      fmt::print("{}", proofs::describe(outcome));
      outcomes.push_back(std::move(outcome));
    }
  }
  const auto held = std::ranges::count_if(outcomes, &proofs::Outcome::holds);
  fmt::print("\n{} of {} proofs hold\n", held, outcomes.size());
  if (!arguments.folder.empty()) proofs::write_report(arguments.folder, outcomes, arguments.settings);
  return held == std::ssize(outcomes) ? kDone : kRunFailed;
}

}  // namespace trundle::cli
