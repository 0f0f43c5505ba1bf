#include "app/proofs/prove.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/location.hpp"
#include "core/suggest.hpp"

namespace trundle::proofs {

std::vector<Law> laws_named(std::span<const std::string> names) {
  std::vector<Law> laws = all_laws();
  if (names.empty()) return laws;
  std::vector<std::string> known(laws.size());
  std::ranges::transform(laws, known.begin(), &Law::name);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw InputError(fmt::format("there is no law {}; {}", quoted_text(name), suggestion(name, known)));
  }
  std::erase_if(laws, [&](const Law& law) { return std::ranges::count(names, law.name) == 0; });
  return laws;
}

std::vector<Outcome> prove(const Law& law, const std::vector<std::string>& settings) {
  std::vector<Outcome> outcomes;
  const auto run = [&](const char* kind, const Proof& proof) {
    Outcome& outcome = outcomes.emplace_back(Outcome{law.name, kind, proof.claim});
    Lab lab(settings);
    try {
      outcome.evidence = proof.gather(lab);
    } catch (const RunError& error) {
      outcome.failure = error.what();
    }
  };
  run("curve", law.curve);
  run("order", law.order);
  run("invariant", law.invariant);
  run("limit", law.limit);
  return outcomes;
}

std::string describe(const Outcome& outcome) {
  const Evidence& evidence = outcome.evidence;
  const std::string head = fmt::format("  {:<6}{:<11}{}\n{:19}", outcome.holds() ? "ok" : "FAILS",
                                       outcome.kind, outcome.claim, "");
  if (!outcome.failure.empty()) return head + outcome.failure + '\n';
  if (evidence.test == Evidence::Test::kOrder) {
    return head + fmt::format("order: measured {:.2f}, expected {} (within {})\n", evidence.measured,
                              evidence.expected, evidence.tolerance);
  }
  const std::string unit = evidence.y.unit.empty() ? "" : ' ' + evidence.y.unit;
  return head + fmt::format("{}: measured {:.7g}{}, expected {}{:.7g}{} (off by {:.2g}, may be {:.2g})\n",
                            evidence.y.label, evidence.measured, unit,
                            evidence.test == Evidence::Test::kAtMost ? "at most " : "", evidence.expected,
                            unit, evidence.error(), evidence.tolerance);
}

}  // namespace trundle::proofs
